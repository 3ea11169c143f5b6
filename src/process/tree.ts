import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../workflow/errors';
import { encodeTag } from './environment';
import { isAlive } from './identity';
import { processTable, type ProcessRow } from './table';

export const GRACE_MS = 3000;
/** A process stuck in the kernel outlasts even SIGKILL, and must not hang its caller. */
const GIVE_UP_MS = GRACE_MS + 2000;

/** A group's leader that is alive or was a moment ago. An older pid may be a stranger's by now. */
export interface Leader {
  pid: number;
  /** Epoch milliseconds, just before it was started. */
  since: number;
  ended: boolean;
}

export function leaderOf(child: ChildProcess, since: number): Leader | undefined {
  if (child.pid === undefined) return undefined;
  return { pid: child.pid, since, ended: child.exitCode !== null || child.signalCode !== null };
}

/** Ends every process whose tag starts with `prefix`, with all that they started. It never ends the caller. */
export async function endTagged(prefix: string, leader?: Leader): Promise<void> {
  const began = performance.now();
  const elapsed = () => performance.now() - began;
  let members: ProcessRow[] = [];
  // Each round lists first, since a parent's death hides its children, and then again for those born meanwhile.
  while ((members = findTree(prefix, leader, members)).length > 0 && elapsed() < GIVE_UP_MS) {
    const forced = elapsed() >= GRACE_MS;
    const signalled = members.filter(({ pid }) => signal(pid, forced ? 'SIGKILL' : 'SIGTERM'));
    if (signalled.length === 0 && members.every(isAlive)) return;
    const limit = forced ? GIVE_UP_MS : GRACE_MS;
    for (let pause = 1; signalled.some(isAlive) && elapsed() < limit; pause = Math.min(pause * 2, 25)) {
      await sleep(pause);
    }
  }
}

/** Those with the tag, in the leader's group or already known, and then the children and groups of all these. */
function findTree(prefix: string, leader: Leader | undefined, known: ProcessRow[]): ProcessRow[] {
  const rows = processTable.list(leader?.since ?? 0).filter((row) => row.pid !== process.pid);
  const below = new Map<number, ProcessRow[]>();
  for (const row of rows) {
    for (const above of [row.parent, row.group]) {
      if (!below.get(above)?.push(row)) below.set(above, [row]);
    }
  }
  // A living process with the pid of a leader that has ended is a stranger, and so is its group.
  const reused = (leader?.ended || known.length > 0) && rows.some((row) => row.pid === leader?.pid);
  const group = reused ? undefined : leader?.pid;
  const encoded = encodeTag(prefix);
  const starts = new Map(known.map((row) => [row.pid, row.started]));
  const tree = new Set([
    ...rows.filter((row) => row.tag?.startsWith(encoded) || row.pid === group),
    ...rows.filter((row) => row.group === group || starts.get(row.pid) === row.started),
  ]);
  for (const member of tree) for (const row of below.get(member.pid) ?? []) tree.add(row);
  return [...tree];
}

function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'EPERM')) return false;
    throw error;
  }
}
