import { hasCode } from '../workflow/errors';
import { processTable } from './table';
import { NO_ANSWER, type Rows } from './tables/row';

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

/** The last word on each process whose pid exists: `dead` if the pid is another's now, or when it was believed alive. */
const findings = new Map<string, 'dead' | { aliveAt: number }>();
const keyOf = ({ pid, started }: ProcessId) => `${pid} ${started}`;

/** Whether `isAlive` waits for a slow process table. If not, a pid that exists counts as alive until the answer is in. */
type Patience = 'waits' | 'never_waits';
let patience: Patience = 'waits';

export function setPatience(chosen: Patience): void {
  patience = chosen;
}

/**
 * A zombie is dead. If the system gives no answer, a process whose pid exists counts as alive: a lock that stays taken
 * or an agent that is waited for does less harm than two runners on one workflow.
 */
export function isAlive(id: ProcessId): boolean {
  const key = keyOf(id);
  if (!pidExists(id.pid)) {
    findings.delete(key);
    return false;
  }
  if (processTable.trustMs === 0) return isAmong(processTable.lookUp(id.pid), id);
  if (id.pid === process.pid && id.started === currentProcess().started) return true;

  const finding = findings.get(key);
  if (finding === 'dead') return false;
  const aliveAt = finding?.aliveAt ?? processTable.aliveAt?.(id.started) ?? 0;
  if (Math.abs(Date.now() - aliveAt) < processTable.trustMs) {
    findings.set(key, { aliveAt });
    return true;
  }
  if (!finding && patience === 'waits') return recordFinding(id, processTable.lookUp(id.pid));
  // It is believed for one more period, so that it is asked about only once.
  findings.set(key, { aliveAt: Date.now() });
  void processTable.list(0).then((rows) => recordFinding(id, rows));
  return true;
}

/** Remembers what these rows say of a process, and returns whether it is alive. */
export function recordFinding(id: ProcessId, rows: Rows): boolean {
  const alive = isAmong(rows, id);
  if (processTable.trustMs > 0) findings.set(keyOf(id), alive ? { aliveAt: Date.now() } : 'dead');
  return alive;
}

function isAmong(rows: Rows, { pid, started }: ProcessId): boolean {
  return rows === NO_ANSWER || rows.some((row) => row.pid === pid && processTable.isSame(row, started));
}
