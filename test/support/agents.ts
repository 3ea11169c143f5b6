import { buildSync } from 'esbuild';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { followAgent, startAgent } from '../../src/agents/run';
import { identify } from '../../src/process/identity';
import { scratch } from './scratch';
import { until } from './until';

let launcher;

/** Built from the source, so that these tests never run an old `dist`. */
function builtLauncher() {
  if (!launcher) {
    launcher = path.join(scratch(), 'launcher.js');
    const entryPoints = [path.resolve(__dirname, '../../src/process/launcher.ts')];
    buildSync({ entryPoints, outfile: launcher, bundle: true, platform: 'node' });
  }
  return launcher;
}

/** A writer's request, in a new lane. */
export function agentRequest(changes) {
  return {
    host: 'command',
    name: 'k3f9x-store',
    folder: path.join(scratch(), 'attempt 1'),
    launcher: builtLauncher(),
    cwd: scratch(),
    env: process.env,
    tag: randomUUID(),
    brief: 'Unit: store',
    resultSchema: {
      type: 'object',
      properties: { confidence: { type: 'number' } },
      required: ['confidence'],
      additionalProperties: false,
    },
    access: 'write',
    inRealFolder: false,
    commands: [],
    network: false,
    webSearch: false,
    stallMs: 60_000,
    totalMs: 60_000,
    ...changes,
  };
}

export function follow(request, signal = new AbortController().signal) {
  return followAgent(request, { signal, hasResult: (message) => message.includes('"confidence"') });
}

export async function runAgent(request) {
  await startAgent(request);
  return follow(request);
}

/** The process that writes its pid to this file, once it has. */
export async function processIn(folder, file) {
  const read = () => fs.existsSync(path.join(folder, file)) && fs.readFileSync(path.join(folder, file), 'utf8');
  return identify(Number(await until(read)));
}

/** A command that leaves behind one process for each way of getting away, and waits until all are there. */
export const ESCAPES = {
  files: {
    'escape.js': `
      const { spawn } = require('node:child_process');
      const fs = require('node:fs');
      const [name, stubborn] = process.argv.slice(2);
      const start = (child, options) =>
        spawn(process.execPath, [__filename, child, stubborn ?? ''], { stdio: 'inherit', ...options }).unref();
      if (name === 'all') {
        start('own-group', { detached: true });
        start('no-env', { env: {} });
        const names = ['own-group', 'no-env', 'neither'];
        const timer = setInterval(() => names.every(fs.existsSync) && clearInterval(timer), 10);
      } else {
        if (stubborn) process.on('SIGTERM', () => {});
        if (name === 'own-group') start('neither', { detached: true, env: {} });
        fs.writeFileSync(name + '.new', String(process.pid));
        fs.renameSync(name + '.new', name);
        setTimeout(() => {}, 60000);
      }`,
  },
  command: 'node escape.js all',
  stubbornCommand: 'node escape.js all stubborn',
  processes: (folder) => Promise.all(['own-group', 'no-env', 'neither'].map((file) => processIn(folder, file))),
};
