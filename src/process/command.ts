import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../workflow/errors';
import type { CommandRun } from '../workflow/events';
import { READ_EVERY_MS, startStopwatch } from './awake-time';
import { userEnv } from './environment';
import { Excerpt } from './excerpt';
import { sandboxComplaint, shellComplaint, signalBehind, spawnShell, startFailure } from './shell';
import { DRAIN_MS, endTagged, leaderOf } from './tree';

export interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** A sandbox's command line, which the shell's own is appended to. */
  wrapper?: string[];
  timeoutMs: number;
  /** A prefix of the tag that the command gets, by which a later runner can end it. */
  tag: string;
  signal?: AbortSignal;
  /** Gets all that the command prints, of which the result keeps only an excerpt. */
  onOutput?: (chunk: Buffer) => void;
}

type Ending = Pick<CommandRun, 'exitCode' | 'error'>;

/** Runs a proof or setup command through the shell and leaves no process behind. An abort throws its reason. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandRun> {
  const { cwd, signal } = options;
  signal?.throwIfAborted();
  const tag = `${options.tag}#${randomUUID()}`;
  const since = Date.now();
  const awakeMs = startStopwatch();
  let child: ChildProcess;
  try {
    child = spawnShell(
      command,
      { cwd, env: userEnv(options.env, tag), stdio: ['ignore', 'pipe', 'pipe'] },
      options.wrapper,
    );
  } catch (error) {
    return { command, ...notStarted(error, cwd), output: '', ms: 0 };
  }
  const output = collectOutput(child, options);
  const ending = await endingOf(child, options, awakeMs);
  const ms = Math.round(awakeMs());
  await endTagged(tag, leaderOf(child, since));
  const { text, complaint } = await output.finish();
  signal?.throwIfAborted();
  const error = ending.error ?? hiddenError(ending.exitCode, complaint ?? sandboxComplaint(text));
  return { command, exitCode: ending.exitCode, ...(error && { error }), output: text, ms };
}

function endingOf(
  child: ChildProcess,
  { cwd, timeoutMs, signal }: CommandOptions,
  awakeMs: () => number,
): Promise<Ending> {
  return new Promise((resolve) => {
    const settle = (ending: Ending) => {
      clearInterval(timer);
      signal?.removeEventListener('abort', abort);
      resolve(ending);
    };
    const abort = () => settle({ exitCode: null });
    const checkTime = () => {
      if (awakeMs() >= timeoutMs) settle({ exitCode: null, error: `timed out after ${timeoutMs / 1000} s` });
    };
    const timer = setInterval(checkTime, Math.min(READ_EVERY_MS, timeoutMs / 5));
    signal?.addEventListener('abort', abort);
    child.on('error', (error) => settle(notStarted(error, cwd)));
    child.on('exit', (exitCode, killer) => settle({ exitCode, error: killer ? `killed by ${killer}` : undefined }));
  });
}

function notStarted(error: unknown, cwd: string): Ending {
  const cause = fs.existsSync(cwd) ? messageOf(error) : `the folder ${cwd} does not exist`;
  return { exitCode: null, error: `could not start: ${cause}` };
}

/** An exit code that is no verdict on the project. */
function hiddenError(exitCode: number | null, complaint: string | undefined): string | undefined {
  if (complaint) return `could not run (${complaint})`;
  const killer = signalBehind(exitCode);
  return killer ? `killed by ${killer}` : startFailure(exitCode);
}

function collectOutput(child: ChildProcess, { onOutput }: CommandOptions) {
  const excerpt = new Excerpt();
  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
  let complaint: string | undefined;
  for (const stream of [child.stdout, child.stderr]) {
    // The shell writes a complaint in pieces, which may arrive apart.
    let before = '';
    stream?.on('data', (chunk: Buffer) => {
      excerpt.add(chunk);
      onOutput?.(chunk);
      const text = before + chunk.toString();
      complaint ??= shellComplaint(text);
      before = text.slice(-300);
    });
  }
  return {
    async finish() {
      await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      return { text: excerpt.text(), complaint };
    },
  };
}
