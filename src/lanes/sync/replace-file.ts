import fs from 'node:fs';
import { lstatIfPresent, modeOf } from '../disk/files';
import { Pace } from '../disk/pace';
import { parentOf } from '../disk/paths';
import { createFile, firstNonFolder, removeTree } from '../disk/writing';
import { pathProblem } from '../merge/rebase';

/** Replaces a file in a lane so that build tools notice, and returns what it held. Anything but a file is left alone. */
export async function replaceFile(lane: string, path: string, bytes: Buffer): Promise<Buffer | undefined> {
  if (pathProblem(path) || firstNonFolder(lane, path) !== undefined) return undefined;
  const file = `${lane}/${path}`;
  const stats = lstatIfPresent(file);
  if (!stats?.isFile()) return undefined;
  const original = fs.readFileSync(file);
  const pace = new Pace();
  await removeTree(file, pace);
  createFile(file, bytes, modeOf(stats), Math.max(Date.now(), stats.mtimeMs) + 1);
  // Python trusts bytecode whose source has the same size and was written in the same second.
  await removeTree(`${lane}/${parentOf(path)}/__pycache__`, pace);
  return original;
}
