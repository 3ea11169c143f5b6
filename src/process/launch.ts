// The files through which a launcher and its followers talk. They outlast both.
import fs from 'node:fs';
import path from 'node:path';
import { hasCode } from '../workflow/errors';
import { READ_EVERY_MS, startStopwatch } from './awake-time';
import type { ProcessId } from './identity';

/** A program with its arguments, or a line for the shell. */
export type Invocation = { program: string; args: string[] } | { shell: string };

export interface Limits {
  stallMs: number;
  totalMs: number;
}

/** What to start. The environment may hold secrets, so it is inherited and never written here. */
export interface Launch extends Limits {
  invocation: Invocation;
  /** A sandbox's command line, which that of the invocation is appended to. */
  wrapper?: string[];
  cwd: string;
  tag: string;
}

export const ENDINGS = ['exited', 'killed', 'stalled', 'timed_out', 'flooded', 'stopped', 'never_started'] as const;

export interface Exit {
  how: (typeof ENDINGS)[number];
  exitCode: number | null;
  /** Why it never started. */
  error?: string;
}

export interface Records {
  launch: Launch;
  /** A follower that finds none writes `fenced`, and a launcher that comes later starts nothing. */
  launcher: ProcessId | 'fenced';
  agent: ProcessId & { since: number };
  exit: Exit;
}

export const recordFile = (folder: string, name: keyof Records) => path.join(folder, `${name}.json`);
export const stdinFile = (folder: string) => path.join(folder, 'brief.md');
export const stdoutFile = (folder: string) => path.join(folder, 'stdout.log');
export const stderrFile = (folder: string) => path.join(folder, 'stderr.log');

/** Writes a record whole, and only if there is none yet. The first writer wins, and is told so. */
export function putRecord<Name extends keyof Records>(folder: string, name: Name, record: Records[Name]): boolean {
  const file = recordFile(folder, name);
  const draft = `${file}.${process.pid}`;
  try {
    fs.writeFileSync(draft, JSON.stringify(record));
    fs.linkSync(draft, file);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  } finally {
    // On Windows a virus scanner may hold the new file for a moment. Node tries again only if `recursive` is set.
    fs.rmSync(draft, { force: true, recursive: true, maxRetries: 5 });
  }
}

/** An agent that prints without end would fill the disk long before its time is up. */
export const MOST_OUTPUT_GB = 2;

/** Returns a check to call every `checkEveryMs`. Time asleep or suspended counts toward no limit. */
export function watchLimits(folder: string, { stallMs, totalMs }: Limits) {
  const awakeMs = startStopwatch();
  let last = { bytes: 0, at: 0 };
  return (): { silentMs: number; bytes: number; reached?: Exit['how'] } => {
    const now = awakeMs();
    const bytes = sizeOf(stdoutFile(folder)) + sizeOf(stderrFile(folder));
    if (bytes !== last.bytes) last = { bytes, at: now };
    const seen = { silentMs: now - last.at, bytes };
    if (bytes > MOST_OUTPUT_GB * 2 ** 30) return { ...seen, reached: 'flooded' };
    if (seen.silentMs >= stallMs) return { ...seen, reached: 'stalled' };
    return now >= totalMs ? { ...seen, reached: 'timed_out' } : seen;
  };
}

export function checkEveryMs({ stallMs, totalMs }: Limits): number {
  return Math.min(READ_EVERY_MS, stallMs / 5, totalMs / 5);
}

function sizeOf(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
