// Copies one file, link or folder from the real folder into a lane.
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { PathMap } from '../copies/path-map';
import {
  borrowBytesAndStamp,
  hashBytes,
  hashChunks,
  setTime,
  SMALL_FILE,
  stampAt,
  stampOf,
  streamFile,
} from '../disk/files';
import { createFile } from '../disk/writing';
import type { Entry } from '../snapshot/inventory';
import type { Found } from './scan';

/** The system's copy cannot be stopped half-way, so larger files are streamed unless they can be cloned. */
const LONGEST_COPY = 256 * SMALL_FILE;

export interface CopyOrder {
  path: string;
  source: Found;
  from: string;
  to: string;
  /** The mtime to give the copy, if it is a file. */
  mtimeMs: number;
}

export interface Copied {
  entry: Entry;
  /** False if the original was written between the scan and the end of its copy. */
  isAsScanned: boolean;
}

/** Undefined for a file that needs `copyLarge`, which it may have grown to since the scan. */
export function copySmall({ path, source, from, to, mtimeMs }: CopyOrder, paths: PathMap): Copied | undefined {
  if (source.kind === 'folder') {
    fs.mkdirSync(to, source.mode | 0o700);
    return copied(source, source.stamp, '', fs.lstatSync(to));
  }
  if (source.kind === 'link') {
    const target = fs.readlinkSync(from);
    const stamp = stampAt(from);
    createLink(paths.linkToLane(target), to, from);
    return copied(source, stamp, target, fs.lstatSync(to));
  }
  if (source.size > SMALL_FILE) return undefined;
  const { bytes, stamp } = borrowBytesAndStamp(from);
  if (!bytes) return undefined;
  const stats = createFile(to, paths.contentToLane(bytes, path, source.ignored), source.mode, mtimeMs);
  return copied(source, stamp, hashBytes(bytes), stats);
}

export async function copyLarge({ source, from, to, mtimeMs }: CopyOrder, signal?: AbortSignal): Promise<Copied> {
  const { COPYFILE_EXCL, COPYFILE_FICLONE, COPYFILE_FICLONE_FORCE } = fs.constants;
  if (source.size <= LONGEST_COPY) await fs.promises.copyFile(from, to, COPYFILE_EXCL | COPYFILE_FICLONE);
  else {
    await fs.promises
      .copyFile(from, to, COPYFILE_EXCL | COPYFILE_FICLONE_FORCE)
      .catch(() => pipeline(streamFile(from, signal), fs.createWriteStream(to, { flags: 'wx' })));
  }
  const stamp = stampAt(from);
  const hash = source.ignored ? '' : await hashChunks(streamFile(to, signal));
  fs.chmodSync(to, source.mode);
  setTime(to, mtimeMs);
  return copied(source, stamp, hash, fs.lstatSync(to));
}

function copied(source: Found, stampAfterCopy: number, value: string, copy: fs.Stats): Copied {
  const { kind, mode, ignored, stamp, recent } = source;
  return {
    entry: { kind, mode, ignored, value, stamp: stampOf(copy), source: recent ? -stamp : stamp, lastRollCall: 0 },
    isAsScanned: stampAfterCopy === stamp,
  };
}

/** Windows lets any user make a junction, but not a symbolic link, and must be told what a link leads to. */
function createLink(target: string, file: string, original: string): void {
  const toFolder = process.platform === 'win32' && fs.statSync(original, { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, file, toFolder ? 'junction' : 'file');
}
