import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { currentProcess, isAlive, type ProcessId } from '../process/identity';
import { hasCode } from '../workflow/errors';
import { namesIn } from './files';

// A lock is a folder with one entry, named after its holder. It is taken by renaming a ready-made folder into place,
// which fails while an entry is there. A dead holder is removed by that entry's name, so two processes that both
// find it dead cannot remove each other's lock.

export type Release = () => void;

export function tryLock(folder: string): Release | undefined {
  for (const entry of namesIn(folder)) {
    if (isAlive(holderNamed(entry))) return undefined;
    vacate(folder, entry);
  }
  const { pid, started } = currentProcess();
  const nonce = randomUUID();
  const entry = [pid, Buffer.from(started).toString('hex'), nonce].join('_');
  const offer = `${folder}.${nonce}`;
  fs.mkdirSync(path.join(offer, entry), { recursive: true, mode: 0o700 });
  // Windows does not rename onto an empty folder.
  if (process.platform === 'win32') removeIfEmpty(folder);
  try {
    fs.renameSync(offer, folder);
    return () => vacate(folder, entry);
  } catch (error) {
    vacate(offer, entry);
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM')) return undefined;
    throw error;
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
    let release = tryLock(folder);
    for (let pause = 1; !release; pause = Math.min(pause * 2, 50)) {
      await sleep(pause);
      release = tryLock(folder);
    }
    try {
      return await work();
    } finally {
      release();
    }
  };
  const result = (queues.get(folder) ?? Promise.resolve()).then(turn, turn);
  queues.set(folder, result);
  return result;
}

function holderNamed(entry: string): ProcessId {
  const [pid, started = ''] = entry.split('_');
  return { pid: Number(pid), started: Buffer.from(started, 'hex').toString() };
}

function vacate(folder: string, entry: string): void {
  removeIfEmpty(path.join(folder, entry));
  removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'EEXIST')) throw error;
  }
}
