import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../workflow/errors';
import { ownNodeEnv } from './environment';
import { identify, type ProcessId } from './identity';

export interface DetachedOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Its stdout and stderr are appended here. */
  logFile: string;
}

/** Starts one of Baton's own scripts so that it outlives the caller and does not keep it alive. */
export function startDetached(program: string, args: string[], options: DetachedOptions): ProcessId {
  return identify(spawnDetached(program, args, options).pid);
}

export function spawnDetached(program: string, args: string[], { cwd, env, logFile }: DetachedOptions) {
  fs.mkdirSync(path.dirname(logFile), { recursive: true });
  const log = fs.openSync(logFile, 'a', 0o600);
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd,
      env: ownNodeEnv(env),
      detached: true,
      stdio: ['ignore', log, log],
      windowsHide: true,
    });
  } finally {
    fs.closeSync(log);
  }
  // A failed start shows at once as a missing pid; the event only repeats it.
  child.on('error', () => {}).unref();
  if (child.pid === undefined) throw new Refusal(`Could not start ${program} in ${cwd}. Check that both exist.`);
  return { pid: child.pid, child };
}
