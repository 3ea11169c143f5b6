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

/** Makes a new or renamed entry of a folder survive a power cut. Windows cannot flush a folder. */
export function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

/** Changes whenever a file is written or replaced. */
export function fileStamp(file: string): string | undefined {
  const stats = unlessMissing(() => fs.statSync(file));
  return stats && [stats.ino, stats.size, stats.ctimeMs].join();
}
