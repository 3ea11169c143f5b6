import fs from 'node:fs';
import nodePath from 'node:path';
import { removeIfEmpty } from '../../store/files';
import type { Patch } from '../../workflow/patch';
import { lstatIfPresent, modeOf } from '../disk/files';
import { ancestorsOf, isAtOrUnder, parentOf } from '../disk/paths';
import { firstNonFolder, readRecord, writeRecord } from '../disk/writing';

interface Stored {
  empty: string[];
  modes: [string, number][];
}

/**
 * A patch holds only files: folders come with their first and go with their last. This remembers what that would
 * lose, so that an undo is exact: which folders the user had empty, and modes that differ from a new folder's.
 */
export class FolderMemory {
  private readonly file: string;
  private readonly empty: Set<string>;
  private readonly modes: Map<string, number>;

  constructor(
    private readonly root: string,
    projectFolder: string,
  ) {
    this.file = nodePath.join(projectFolder, 'folders.json');
    const stored = readRecord(this.file) as Stored | undefined;
    this.empty = new Set(stored?.empty);
    this.modes = new Map(stored?.modes);
  }

  /** Looks at the folders that a patch is about to fill, empty or replace. */
  async study(patch: Patch): Promise<void> {
    const known = JSON.stringify(this.stored());
    const filled = new Set<string>();
    const emptied = new Set<string>();
    for (const { path, before, after } of patch) {
      if (!after) for (const folder of ancestorsOf(path)) emptied.add(folder);
      if (before) continue;
      const missing = firstNonFolder(this.root, path);
      filled.add(parentOf(missing ?? path));
      // The user may have removed a folder that was once theirs.
      if (!lstatIfPresent(`${this.root}/${missing ?? path}`)) this.forgetEmpty(missing ?? path);
      else if (missing === undefined) this.studyReplaced(path);
    }
    for (const folder of filled) if (folder !== '' && this.namesIn(folder).length === 0) this.empty.add(folder);
    for (const folder of emptied) this.studyMode(folder);
    if (JSON.stringify(this.stored()) !== known) await writeRecord(this.file, this.stored());
  }

  /** Creates the folders above a path. */
  makeAncestors(path: string): void {
    for (const folder of ancestorsOf(path)) {
      const file = `${this.root}/${folder}`;
      if (lstatIfPresent(file)) continue;
      fs.mkdirSync(file);
      const mode = this.modes.get(folder);
      if (mode !== undefined) fs.chmodSync(file, mode);
    }
  }

  /** After a file has gone: brings back the empty folders that it replaced, or removes those that it leaves empty. */
  tidyAfter(path: string): void {
    for (const folder of this.empty) if (isAtOrUnder(folder, path)) this.makeAncestors(`${folder}/*`);
    for (const folder of ancestorsOf(path).reverse()) {
      const file = `${this.root}/${folder}`;
      if (this.empty.has(folder) || (!removeIfEmpty(file) && lstatIfPresent(file))) return;
    }
  }

  private studyReplaced(path: string): void {
    if (!lstatIfPresent(`${this.root}/${path}`)?.isDirectory()) return;
    this.studyMode(path);
    const names = this.namesIn(path);
    if (names.length === 0) this.empty.add(path);
    for (const name of names) this.studyReplaced(`${path}/${name}`);
  }

  private studyMode(folder: string): void {
    const stats = lstatIfPresent(`${this.root}/${folder}`);
    if (!stats?.isDirectory()) return;
    if (modeOf(stats) === 0o755) this.modes.delete(folder);
    else this.modes.set(folder, modeOf(stats));
  }

  private forgetEmpty(removed: string): void {
    for (const folder of this.empty) if (isAtOrUnder(folder, removed)) this.empty.delete(folder);
  }

  private namesIn(folder: string): string[] {
    return fs.readdirSync(`${this.root}/${folder}`);
  }

  private stored(): Stored {
    return { empty: [...this.empty], modes: [...this.modes] };
  }
}
