import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { currentProcess, isAlive, type ProcessId } from '../process/identity';
import { hasCode } from '../workflow/errors';
import { namesIn, removeIfEmpty, retryWhileLocked } from './files';

// A lock is a folder with one entry, named after its holder. It is taken by renaming a ready-made folder into place,
// which fails while an entry is there. A dead holder is removed by that entry's name, so two processes that both
// find it dead cannot remove each other's lock.

export interface Lock {
  /** Does nothing once the lock is released or passed on. */
  release(): void;
  /** Makes another process the holder, with no moment at which the lock is free. */
  passTo(heir: ProcessId): void;
}

export function tryLock(folder: string): Lock | undefined {
  for (const entry of namesIn(folder)) {
    if (isAlive(holderNamed(entry))) return undefined;
    vacate(folder, entry);
  }
  const entry = entryFor(currentProcess());
  const offer = `${folder}.${randomUUID()}`;
  fs.mkdirSync(path.join(offer, entry), { recursive: true, mode: 0o700 });
  // Windows does not rename onto an empty folder.
  if (process.platform === 'win32') removeIfEmpty(folder);
  try {
    fs.renameSync(offer, folder);
    return held(folder, entry);
  } catch (error) {
    vacate(offer, entry);
    if (hasCode(error, 'ENOTEMPTY', process.platform === 'win32' ? 'EPERM' : 'EEXIST')) return undefined;
    throw error;
  }
}

/** Takes a lock that the process which started this one is passing to it. Nothing, if it went to another. */
export async function inheritLock(folder: string): Promise<Lock | undefined> {
  for (;;) {
    const mine = namesIn(folder).find((entry) => holderNamed(entry).pid === process.pid);
    if (mine) return held(folder, mine);
    // The parent may have died first, or may be passing the lock on at this very moment.
    const holder = lockHolder(folder)?.pid;
    if (holder !== process.ppid && holder !== process.pid) return tryLock(folder);
    await sleep(2);
  }
}

/** The live process that holds a lock, if any. */
export function lockHolder(folder: string): ProcessId | undefined {
  return namesIn(folder).map(holderNamed).find(isAlive);
}

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` under a lock. Callers in one process take turns in order, without polling. */
export function withLock<Result>(folder: string, work: () => Result | Promise<Result>): Promise<Result> {
  const turn = async () => {
    let lock = tryLock(folder);
    for (let pause = 1; !lock; pause = Math.min(pause * 2, 50)) {
      await sleep(pause);
      lock = tryLock(folder);
    }
    try {
      return await work();
    } finally {
      lock.release();
    }
  };
  const result = (queues.get(folder) ?? Promise.resolve()).then(turn, turn);
  queues.set(folder, result);
  return result;
}

function held(folder: string, entry: string): Lock {
  return {
    release: () => vacate(folder, entry),
    passTo: (heir) =>
      retryWhileLocked(() => fs.renameSync(path.join(folder, entry), path.join(folder, entryFor(heir)))),
  };
}

function entryFor({ pid, started }: ProcessId): string {
  return [pid, Buffer.from(started).toString('hex'), randomUUID()].join('_');
}

function holderNamed(entry: string): ProcessId {
  const [pid, started = ''] = entry.split('_');
  return { pid: Number(pid), started: Buffer.from(started, 'hex').toString() };
}

function vacate(folder: string, entry: string): void {
  removeIfEmpty(path.join(folder, entry));
  removeIfEmpty(folder);
}
