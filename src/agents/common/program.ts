// Finding and running a host's program, also from an editor that was started without the user's PATH.
import spawn from 'cross-spawn';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { pathKey, userEnv } from '../../process/environment';
import { OWN_GROUP } from '../../process/shell';
import { endTagged, leaderOf } from '../../process/tree';
import { messageOf } from '../../workflow/errors';

const ANSWER_MS = 30_000;

/** A program that was found, with the environment in which it runs, and a folder that belongs to no project. */
export interface Installation {
  program: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
}

export const homeOf = (env: NodeJS.ProcessEnv) => env.HOME ?? env.USERPROFILE ?? os.homedir();

/** Relative entries are left out, so that a project cannot supply the program. */
export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return (env[pathKey(env)] ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** Where installers put programs, and only the user's shell profile adds to PATH. */
export function usualFolders(env: NodeJS.ProcessEnv): string[] {
  const home = homeOf(env);
  const own = ['.local/bin', '.npm-global/bin', '.volta/bin', '.bun/bin'].map((folder) => path.join(home, folder));
  if (process.platform === 'win32') return [...own, path.join(env.APPDATA ?? home, 'npm')];
  const nvm = path.join(env.NVM_DIR ?? path.join(home, '.nvm'), 'versions', 'node');
  const versions = fs.existsSync(nvm) ? fs.readdirSync(nvm) : [];
  versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return [...own, ...versions.map((version) => path.join(nvm, version, 'bin')), '/opt/homebrew/bin', '/usr/local/bin'];
}

export function findIn(folders: string[], name: string): string | undefined {
  for (const folder of folders) {
    const found = which.sync(path.join(folder, name), { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** A program installed by npm is a script that looks for `node` on PATH. */
export function withNode(env: NodeJS.ProcessEnv, program: string): NodeJS.ProcessEnv {
  if (findIn(pathFolders(env), 'node')) return env;
  const node = findIn([path.dirname(program), ...usualFolders(env), path.dirname(process.execPath)], 'node');
  if (!node) return env;
  return { ...env, [pathKey(env)]: [...pathFolders(env), path.dirname(node)].join(path.delimiter) };
}

export interface Answer {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** For a program that serves until its stdin closes. */
export interface Dialogue {
  input: string;
  isOver(stdout: string): boolean;
}

/** Runs a short question to a program. It always settles, and leaves no process behind. */
export async function ask({ program, env, cwd }: Installation, args: string[], dialogue?: Dialogue): Promise<Answer> {
  const tag = `inspect#${randomUUID()}`;
  const since = Date.now();
  const child = spawn(program, args, { cwd, env: userEnv(env, tag), ...OWN_GROUP });
  const answer = { ok: false, stdout: '', stderr: '' };
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve) => {
    const settle = (ok: boolean, complaint = '') => {
      answer.ok ||= ok;
      answer.stderr += complaint;
      resolve();
    };
    timer = setTimeout(() => settle(false, `\nIt gave no answer in ${ANSWER_MS / 1000} s.`), ANSWER_MS);
    child.on('error', (error) => settle(false, messageOf(error))).on('close', (exitCode) => settle(exitCode === 0));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (answer.stderr += text));
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      answer.stdout += text;
      if (dialogue?.isOver(answer.stdout)) settle(true);
    });
    // A program that exits without reading has answered too.
    child.stdin?.on('error', () => {});
    if (dialogue) child.stdin?.write(dialogue.input);
    else child.stdin?.end();
  });
  clearTimeout(timer);
  await endTagged(tag, leaderOf(child, since));
  return answer;
}
