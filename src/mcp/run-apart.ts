import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { ownNodeEnv } from '../process/environment';
import type { Engine } from '../runner/engine';
import { Refusal, messageOf } from '../workflow/errors';

/**
 * Starts a background run through a process that ends at once, so that the runner is no descendant of this one.
 * Copilot ends all descendants of an MCP server when it exits, detached ones too.
 */
export async function runApart({ dist, env }: Engine, input: { id: string; unit?: string }): Promise<void> {
  const args = [path.join(dist, 'baton.js'), 'act', 'run'];
  const starting = promisify(execFile)(process.execPath, args, { env: ownNodeEnv(env), windowsHide: true });
  starting.child.stdin?.end(JSON.stringify({ ...input, background: true }));
  await starting.catch((error: { stderr?: string }) => {
    throw new Refusal(error.stderr?.trim() || messageOf(error));
  });
}
