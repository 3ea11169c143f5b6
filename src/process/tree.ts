import type { ChildProcess } from 'node:child_process';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../workflow/errors';
import { encodeTag } from './environment';
import { isAlive, recordFinding } from './identity';
import { killGroup } from './shell';
import { processTable } from './table';
import { NO_ANSWER, type ProcessRow } from './tables/row';

export const GRACE_MS = 3000;
/** A process stuck in the kernel outlasts even SIGKILL, and must not hang its caller. */
const GIVE_UP_MS = GRACE_MS + 2000;
/** How long the pipes of a process that has ended may take to close. Only another process holds them longer. */
export const DRAIN_MS = 500;

/** The first process of a group. It is alive or has just ended: the pid of one that ended long ago may be reused. */
export type Leader = {
  pid: number;
  /** Epoch milliseconds, just before it was started. */
  since: number;
  ended: boolean;
} & ({ child: ChildProcess } | { started: string });

export function leaderOf(child: ChildProcess, since: number): Leader | undefined {
  if (child.pid === undefined) return undefined;
  return { pid: child.pid, since, ended: child.exitCode !== null || child.signalCode !== null, child };
}

/** Ends every process whose tag starts with `prefix`, with all that they started. It never ends the caller. */
export async function endTagged(prefix: string, leader?: Leader): Promise<void> {
  if (!processTable.showsTags && (!leader || (await leftNothing(leader)))) return;
  let began: number | undefined;
  let members: ProcessRow[] = [];
  // Each round lists first, since a parent's death hides its children, and then again for those born meanwhile.
  for (;;) {
    const rows = await processTable.list(leader?.since ?? 0);
    if (rows === NO_ANSWER) return endUnlisted(leader);
    members = findTree(rows, prefix, leader, members);
    began ??= performance.now();
    const elapsed = performance.now() - began;
    if (members.length === 0 || elapsed >= GIVE_UP_MS) return;
    for (const member of members) recordFinding(member, [member]);
    const forced = elapsed >= GRACE_MS;
    const signalled = members.filter(({ pid }) => signal(pid, forced ? 'SIGKILL' : 'SIGTERM'));
    if (signalled.length === 0 && members.every(isAlive)) return;
    await waitUntilGone(() => signalled.some(isAlive), began + (forced ? GIVE_UP_MS : GRACE_MS));
  }
}

async function waitUntilGone(isThere: () => boolean, deadline: number): Promise<void> {
  for (let pause = 1; isThere() && performance.now() < deadline; pause = Math.min(pause * 2, 25)) await sleep(pause);
}

/** A child's own children inherit its stdout. So if it has ended and that pipe closes, none of them is left. */
async function leftNothing(leader: Leader): Promise<boolean> {
  if (!leader.ended || !('child' in leader) || !leader.child.stdout) return false;
  const closed = finished(leader.child.stdout).then(
    () => true,
    () => false,
  );
  return Promise.race([closed, sleep(DRAIN_MS, false, { ref: false })]);
}

/** With no list of processes, only the leader's parent knows that its pid is not reused, and may kill it. Others wait. */
async function endUnlisted(leader: Leader | undefined): Promise<void> {
  if (!leader || leader.ended) return;
  if ('child' in leader) return killGroup(leader.child);
  await waitUntilGone(() => isAlive(leader), performance.now() + GIVE_UP_MS);
}

/** A living process with the pid of a leader that has ended is a stranger, and so is its group. */
function isStranger(row: ProcessRow, leader: Leader, known: ProcessRow[]): boolean {
  if (leader.ended || known.length > 0) return true;
  return 'started' in leader && !processTable.isSame(row, leader.started);
}

/** Those with the tag, in the leader's group or already known, and then the children and groups of all these. */
function findTree(all: ProcessRow[], prefix: string, leader: Leader | undefined, known: ProcessRow[]): ProcessRow[] {
  const rows = all.filter((row) => row.pid !== process.pid);
  const below = new Map<number, ProcessRow[]>();
  for (const row of rows) {
    for (const above of [row.parent, row.group]) {
      if (!below.get(above)?.push(row)) below.set(above, [row]);
    }
  }
  const reused = rows.some((row) => row.pid === leader?.pid && isStranger(row, leader, known));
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
