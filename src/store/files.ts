import fs from 'node:fs';
import { hasCode } from '../workflow/errors';

function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

/** The names in a folder; none if it does not exist yet. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

/** A UTF-8 file without its byte order mark, or nothing if there is no such file. */
export function readText(file: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(fs.readFileSync(file)));
}

export function isFolder(path: string): boolean {
  return unlessMissing(() => fs.statSync(path).isDirectory()) ?? false;
}

/** Changes whenever a file is written or replaced. */
export function fileStamp(file: string): string | undefined {
  const stats = unlessMissing(() => fs.statSync(file));
  return stats && [stats.ino, stats.size, stats.ctimeMs].join();
}

/** About two seconds in all. */
const LOCK_PAUSES_MS = [10, 20, 40, 80, 150, 300, 500, 900];

/**
 * Performs a rename or a removal. On Windows, that fails while another program has the file open, as a virus scanner
 * or an indexer does for a moment after each write. So it is tried again before its error is thrown.
 */
export function retryWhileLocked<Result>(change: () => Result, platform = process.platform): Result {
  for (const pauseMs of platform === 'win32' ? LOCK_PAUSES_MS : []) {
    try {
      return change();
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EBUSY', 'EACCES')) throw error;
      // Callers are in the middle of steps that nothing else may come between, so this waits without yielding.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  return change();
}

export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST', 'EBUSY', 'EACCES', 'EPERM')) return false;
    throw error;
  }
}

export async function flush(file: string, flags = 'r+'): Promise<void> {
  const handle = await fs.promises.open(file, flags);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes renames in a folder durable. Windows cannot flush a folder, nor can some network file systems. */
export async function flushFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  await flush(folder, 'r').catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EINVAL', 'ENOTSUP')) throw error;
  });
}
