import { spawn } from 'node:child_process';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { ownNodeEnv } from '../process/environment';
import type { Engine } from '../runner/engine';
import { Refusal } from '../workflow/errors';
import type { Needs } from './action';

export function needsOwnProcess({ process }: Engine, why: Needs<unknown>['ownProcess']): boolean {
  return (why === 'blocks' && process === 'shared') || (why === 'starts_runner' && process === 'ends_descendants');
}

/** Has `baton act` perform an action. The engine's signal asks it to stop, and its reason is thrown once it has. */
export async function performInOwnProcess(
  { dist, env, signal }: Engine,
  name: string,
  input: unknown,
): Promise<unknown> {
  const args = [path.join(dist, 'baton.js'), 'act', name, '--json'];
  const child = spawn(process.execPath, args, { cwd: dist, env: ownNodeEnv(env), windowsHide: true });
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  signal?.addEventListener('abort', () => child.kill());
  // A process that ends before it has read its input is reported below.
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  const [answer, complaint, exitCode] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  if (exitCode === 0) return JSON.parse(answer);
  signal?.throwIfAborted();
  if (answer === '') throw new Error(`Baton's process ended without an answer. ${complaint}`);
  throw new Refusal((JSON.parse(answer) as { error: string }).error);
}
