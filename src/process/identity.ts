import { hasCode } from '../workflow/errors';
import { processTable } from './table';

/** Names one process for good: pids are reused, but not with the same start. */
export interface ProcessId {
  pid: number;
  started: string;
}

/** A process that has already ended gets an id that is never alive. */
export function identify(pid: number): ProcessId {
  return { pid, started: processTable.startOf(pid) ?? 'ended' };
}

let current: ProcessId | undefined;

export function currentProcess(): ProcessId {
  return (current ??= identify(process.pid));
}

function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Off Linux a start time costs a child process, too much for a poll, so a match is trusted for a moment. */
const TRUST_MS = process.platform === 'linux' ? 0 : 2000;
const trusted = new Set<string>();

/** A zombie is dead. */
export function isAlive({ pid, started }: ProcessId): boolean {
  if (!pidExists(pid)) return false;
  const key = `${pid} ${started}`;
  if (trusted.has(key)) return true;
  if (processTable.startOf(pid) !== started) return false;
  if (TRUST_MS > 0) {
    trusted.add(key);
    setTimeout(() => trusted.delete(key), TRUST_MS).unref();
  }
  return true;
}
