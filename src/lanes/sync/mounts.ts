// Which ignored folders a sealed lane mounts. A mounted folder cannot itself be removed or renamed, as build scripts do
// to `dist`, so those that are quick to copy are copied.
import escape from 'escape-string-regexp';
import fs from 'node:fs';
import nodePath from 'node:path';
import { orElse } from '../../workflow/errors';
import { lstatIfPresent, SMALL_FILE } from '../disk/files';
import { isGitData, nameOf } from '../disk/paths';
import { readRecord, writeRecord } from '../disk/writing';
import { overlayCheck } from '../sandbox/outside';
import type { Mounts } from '../snapshot/inventory';

const MOST_COPIED = { entries: 500, bytes: 16 * SMALL_FILE };
/** Git only adds to these. The rest of `.git` is copied, so that a lane keeps its branch when the user switches. */
const GIT_STORES = /\/(objects|lfs)$/;

/** Asked about each outermost ignored folder, and about each folder of Git's data. */
export function mountChooser(root: string, before: Mounts, copied: ReadonlySet<string>): (path: string) => boolean {
  const canOverlay = overlayCheck();
  return (path) => {
    if (copied.has(path) || (isGitData(path) && !GIT_STORES.test(path))) return false;
    return (before.get(path) === 'overlay' || isLarge(`${root}/${path}`)) && canOverlay(`${root}/${path}`);
  };
}

function isLarge(top: string): boolean {
  const size = { entries: 0, bytes: 0 };
  const folders = [top];
  for (const folder of folders) {
    for (const name of orElse(() => fs.readdirSync(folder), [])) {
      const stats = orElse(() => lstatIfPresent(`${folder}/${name}`), undefined);
      if (stats?.isDirectory()) folders.push(`${folder}/${name}`);
      size.entries++;
      size.bytes += stats?.size ?? 0;
      if (size.entries > MOST_COPIED.entries || size.bytes > MOST_COPIED.bytes) return true;
    }
  }
  return false;
}

/** The mounted folders that a command has tried to remove or rename, going by its output. */
export function busyMounts(mounts: Mounts, output: string): string[] {
  const complaints = output.split('\n').filter((line) => /EBUSY|resource busy|os error 16/i.test(line));
  if (complaints.length === 0) return [];
  // A path that goes on below the folder, as in a stack trace, does not count.
  const namedIn = (text: string) =>
    [...mounts.keys()].filter((path) =>
      new RegExp(String.raw`\b${escape(nameOf(path).replace(/^\./, ''))}/?(?![\w/.@-])`).test(text),
    );
  const named = namedIn(complaints.join('\n'));
  // Some tools name the folder a line or two above the system's message.
  return (named.length > 0 ? named : namedIn(output)).filter((path) => !isGitData(path));
}

/** Large folders that the project's commands remove whole, and that its lanes therefore copy. */
export class CopiedFolders {
  private readonly file: string;

  constructor(projectFolder: string) {
    this.file = nodePath.join(projectFolder, 'copied-folders.json');
  }

  read(): Set<string> {
    return new Set(readRecord(this.file) as string[] | undefined);
  }

  add(paths: string[]): Promise<void> {
    return writeRecord(this.file, [...new Set([...this.read(), ...paths])]);
  }
}
