import fs from 'node:fs';
import nodePath from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { flushFolder, retryWhileLocked } from '../../store/files';
import { hasCode, Refusal } from '../../workflow/errors';
import { isDenied, lstatIfPresent, modeOf } from './files';
import type { Pace } from './pace';
import { ancestorsOf } from './paths';

const SEPARATOR = Buffer.from(nodePath.sep);

/** Another user's file, as a container leaves, or one that a program holds open on Windows. */
export class CannotRemove extends Refusal {}

/** Removes whatever is there. It follows no link, opens locked folders, and copes with names that are not UTF-8. */
export function removeTree(file: string, pace: Pace): Promise<void> {
  return remove(file, pace, (stuck) => {
    throw new CannotRemove(`${stuck.toString()} cannot be removed. Close what uses it, or remove it yourself.`);
  });
}

/** Like `removeTree`, but leaves what cannot be removed and goes on. */
export function removeWhatCanBe(file: string, pace: Pace): Promise<void> {
  return remove(file, pace, () => {});
}

async function remove(file: string | Buffer, pace: Pace, onStuck: (file: string | Buffer) => void): Promise<void> {
  try {
    const stats = lstatIfPresent(file);
    if (!stats) return;
    if (!stats.isDirectory()) return retryWhileLocked(() => fs.unlinkSync(file));
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(file, 0o700);
    for (const name of fs.readdirSync(file, { encoding: 'buffer' })) {
      if (pace.isDue) await pace.rest();
      await remove(Buffer.concat([Buffer.from(file), SEPARATOR, name]), pace, onStuck);
    }
    retryWhileLocked(() => fs.rmdirSync(file));
  } catch (error) {
    if (!isDenied(error) && !hasCode(error, 'ENOTEMPTY')) throw error;
    onStuck(file);
  }
}

/** Makes this a real folder that can be written to, in place of any link or file. */
export function forceFolder(file: string): void {
  const stats = lstatIfPresent(file);
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(file, modeOf(stats) | 0o700);
    return;
  }
  if (stats) retryWhileLocked(() => fs.unlinkSync(file));
  fs.mkdirSync(file);
}

export function forceAncestors(root: string, path: string): void {
  for (const folder of ancestorsOf(path)) forceFolder(`${root}/${folder}`);
}

/** The outermost ancestor of a path that is missing or not a real folder. */
export function firstNonFolder(root: string, path: string): string | undefined {
  return ancestorsOf(path).find((folder) => !lstatIfPresent(`${root}/${folder}`)?.isDirectory());
}

/** Creates a file that must not exist yet, so that nothing is written through a link. */
export function createFile(file: string, bytes: Uint8Array, mode: number, mtimeMs: number): fs.Stats {
  const fd = fs.openSync(file, 'wx', mode);
  try {
    fs.writeFileSync(fd, bytes);
    fs.futimesSync(fd, mtimeMs / 1000, mtimeMs / 1000);
    const stats = fs.fstatSync(fd);
    if (modeOf(stats) === mode) return stats;
    fs.fchmodSync(fd, mode);
    return fs.fstatSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Replaces one of Baton's own records, atomically and durably. */
export async function writeRecord(file: string, value: unknown): Promise<void> {
  fs.mkdirSync(nodePath.dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, JSON.stringify(value));
  await flushFolder(nodePath.dirname(file));
}

export function readRecord(file: string): unknown {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}
