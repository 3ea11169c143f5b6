import crypto from 'node:crypto';
import fs from 'node:fs';
import { hasCode } from '../../workflow/errors';

/** Files up to this size are read whole, and searched for the project's path. Larger ones are streamed. */
export const SMALL_FILE = 1024 * 1024;

export type Kind = 'file' | 'link' | 'folder';

/** Undefined for a socket, pipe or device. */
export function kindOf(stats: fs.Stats): Kind | undefined {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : undefined;
}

export const modeOf = (stats: fs.Stats) => stats.mode & 0o777;
export const isGone = (error: unknown) => hasCode(error, 'ENOENT', 'ENOTDIR');
export const isDenied = (error: unknown) => hasCode(error, 'EACCES', 'EPERM', 'EBUSY');

export function lstatIfPresent(file: string | Buffer): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

const fields = new Float64Array(5);
const words = new Uint32Array(fields.buffer);

/**
 * A positive number that changes whenever a file does, even if its size and mtime are put back: no program can set
 * ctime. It is a number because a lane holds two for each file. A folder's stamp tells only its mode.
 */
export function stampOf(stats: fs.Stats): number {
  if (stats.isDirectory()) return stats.mode;
  fields[0] = stats.ctimeMs;
  fields[1] = stats.mtimeMs;
  fields[2] = stats.size;
  fields[3] = stats.ino;
  fields[4] = stats.mode;
  let [low, high] = [1, 2];
  for (const word of words) {
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ word, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

/** 0 if nothing is there, which is no file's stamp. */
export function stampAt(file: string): number {
  const stats = lstatIfPresent(file);
  return stats ? stampOf(stats) : 0;
}

/** Until when a further write could leave a file's times as they are: file system clocks move in ticks. */
export function tickEnd(stats: fs.Stats): number {
  return stats.ctimeMs + (stats.ctimeMs % 1000 === 0 ? 2000 : 20);
}

export function setTime(file: string, ms: number): void {
  fs.utimesSync(file, ms / 1000, ms / 1000);
}

/** Opens without following a link or waiting on a pipe that has taken the file's place. */
function openToRead(file: string): number {
  return fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
}

const scratch = Buffer.allocUnsafe(SMALL_FILE + 1);

/** A small file's bytes, valid until the next call; undefined for a larger file. */
export function borrowBytes(file: string): Buffer | undefined {
  return whileOpen(file, borrowFrom);
}

/** The same, with the stamp that the file had once they were read. */
export function borrowBytesAndStamp(file: string): { bytes?: Buffer; stamp: number } {
  return whileOpen(file, (fd) => ({ bytes: borrowFrom(fd), stamp: stampOf(fs.fstatSync(fd)) }));
}

function whileOpen<Result>(file: string, use: (fd: number) => Result): Result {
  const fd = openToRead(file);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function borrowFrom(fd: number): Buffer | undefined {
  for (let size = 0; size < scratch.length;) {
    const read = fs.readSync(fd, scratch, size, scratch.length - size, null);
    if (read === 0) return scratch.subarray(0, size);
    size += read;
  }
  return undefined;
}

export type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;

export async function* streamFile(file: string, signal?: AbortSignal): AsyncIterable<Buffer> {
  yield* fs.createReadStream(file, { fd: openToRead(file), highWaterMark: SMALL_FILE, signal });
}

/** A file's content, whatever its size. */
export function chunksOf(file: string, signal?: AbortSignal): Chunks {
  const bytes = borrowBytes(file);
  return bytes ? [Buffer.from(bytes)] : streamFile(file, signal);
}

export const hashBytes = (bytes: Uint8Array | string) => crypto.hash('sha256', bytes);

export async function hashChunks(chunks: Chunks): Promise<string> {
  const digest = crypto.createHash('sha256');
  for await (const chunk of chunks) digest.update(chunk);
  return digest.digest('hex');
}
