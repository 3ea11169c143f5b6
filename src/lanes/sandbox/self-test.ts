// Containers, security modules and old kernels each break a sandbox in their own way, so Baton tries it first.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import nodePath from 'node:path';
import type { Seal } from '../../workflow/sandbox';
import { Pace } from '../disk/pace';
import { resolveExisting } from '../disk/paths';
import { removeTree } from '../disk/writing';
import { bubblewrap } from './bubblewrap';
import { Layers } from './layers';
import { overlayCheck } from './outside';
import { seatbelt } from './seatbelt';

const TIME_LIMIT_MS = 20_000;
const COMMAND = { for: 'command', network: false } as const;
/** Run in the lane. Its argument is a file outside, where the write must fail or be thrown away. */
const SCRIPT = 'echo > inside || exit; { echo > "$1"; } 2>/dev/null; exit 0';

/** What is wrong with a seal around this project, if anything. `store` is where its lanes will lie. */
export function sealProblem(seal: Seal, root: string, store: string, env: NodeJS.ProcessEnv) {
  return problemOf(store, env, (folder, lane) => {
    const layers = new Layers(nodePath.join(folder, 'layers'));
    const sealed = { root, lane, layers, mounts: new Map(), enclosing: [], store };
    const wrapper = bubblewrap(seal, sealed, COMMAND, env);
    if (!seal.overlays || !overlayCheck()(root)) return wrapper;
    // Not every file system can lie under an overlay, so the project's own is tried.
    const trial = [...layers.overlay(root).slice(0, -1), '/dev/shm'];
    return [...wrapper.slice(0, -1), ...trial, '--'];
  });
}

export function seatbeltProblem(store: string, env: NodeJS.ProcessEnv) {
  return problemOf(store, env, (folder, lane) => seatbelt(folder, lane, COMMAND, env));
}

async function problemOf(
  store: string,
  env: NodeJS.ProcessEnv,
  wrapperFor: (folder: string, lane: string) => string[],
): Promise<string | undefined> {
  fs.mkdirSync(store, { recursive: true, mode: 0o700 });
  const folder = resolveExisting(fs.mkdtempSync(nodePath.join(store, 'self-test-')));
  try {
    const lane = nodePath.join(folder, 'lane');
    const outside = nodePath.join(folder, 'outside');
    fs.mkdirSync(lane);
    const failure = await failureOf([...wrapperFor(folder, lane), '/bin/sh', '-c', SCRIPT, 'sh', outside], lane, env);
    if (failure !== undefined) return failure;
    if (!fs.existsSync(nodePath.join(lane, 'inside'))) return 'a write in the lane was lost';
    return fs.existsSync(outside) ? 'a write outside the lane was kept' : undefined;
  } finally {
    await removeTree(folder, new Pace());
  }
}

function failureOf([program = '', ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
  return new Promise<string | undefined>((resolve) => {
    execFile(program, args, { cwd, env, timeout: TIME_LIMIT_MS }, (error, _stdout, stderr) => {
      resolve(error ? stderr.trim().split('\n')[0] || `it could not run (${error.code ?? error.signal})` : undefined);
    });
  });
}
