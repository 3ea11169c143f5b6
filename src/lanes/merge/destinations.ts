import fs from 'node:fs';
import type { FileState, Patch } from '../../workflow/patch';
import { chunksOf, hashChunks, lstatIfPresent, modeOf } from '../disk/files';
import { foldName } from '../disk/paths';
import { firstNonFolder } from '../disk/writing';

/** What is at a path. `blocker` names something there or above it that leaves no room for a file. */
export interface Destination {
  state: FileState | null;
  blocker?: string;
}

/** Reads what a folder has at a patch's paths, allowing for the room that the patch's own deletions make. */
export class Destinations {
  private readonly deleted: Set<string>;
  private readonly deletedByFoldedName: Map<string, string>;

  constructor(
    private readonly root: string,
    patch: Patch,
  ) {
    this.deleted = new Set(patch.filter(({ after }) => !after).map(({ path }) => path));
    this.deletedByFoldedName = new Map([...this.deleted].map((path) => [foldName(path), path]));
  }

  async at(path: string): Promise<Destination> {
    const above = firstNonFolder(this.root, path);
    if (above !== undefined) {
      const stats = lstatIfPresent(`${this.root}/${above}`);
      const isClear = !stats || this.deleted.has(above) || this.isOldSpelling(above, stats);
      return { state: null, blocker: isClear ? undefined : above };
    }
    const file = `${this.root}/${path}`;
    const stats = lstatIfPresent(file);
    if (!stats || this.isOldSpelling(path, stats)) return { state: null };
    if (stats.isSymbolicLink()) return { state: { kind: 'link', target: fs.readlinkSync(file) } };
    if (stats.isFile()) return { state: { kind: 'file', hash: await hashChunks(chunksOf(file)), mode: modeOf(stats) } };
    return { state: null, blocker: stats.isDirectory() && this.isEmptied(path) ? undefined : path };
  }

  /** Where case is folded, the new name of a case-only rename finds the file that is about to go. */
  private isOldSpelling(path: string, stats: fs.Stats): boolean {
    const old = this.deletedByFoldedName.get(foldName(path));
    if (old === undefined || this.deleted.has(path)) return false;
    return lstatIfPresent(`${this.root}/${old}`)?.ino === stats.ino;
  }

  private isEmptied(folder: string): boolean {
    return fs.readdirSync(`${this.root}/${folder}`, { withFileTypes: true }).every((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? this.isEmptied(path) : this.deleted.has(path);
    });
  }
}
