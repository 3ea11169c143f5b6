import fs from 'node:fs';
import nodePath from 'node:path';
import { flush } from '../../store/files';
import { lstatIfPresent, stampOf, streamFile, type Kind } from '../disk/files';
import type { Pace } from '../disk/pace';
import type { FolderRules, IgnoredAt } from '../ignore/rules';

export interface Entry {
  kind: Kind;
  mode: number;
  ignored: IgnoredAt;
  /** A file's hash or a link's target, as the project has it. Empty for a folder and a large ignored file. */
  value: string;
  /** Of the file in the workspace. */
  stamp: number;
  /** Of the real file that it was copied from: negative if that was too recent to trust, 0 if it is no copy. */
  source: number;
  /** Kept in memory only, by `RollCall`. */
  lastRollCall?: number;
}

export type Mount = 'overlay' | 'read_only';
/** Ignored paths that a sealed lane has no copy of. Its programs see the real ones there. */
export type Mounts = Map<string, Mount>;

/** What a workspace held when it was last synced or surveyed. Folders come before their entries. */
export interface Inventory {
  /** Of the lane that it was made for. */
  kind: string;
  entries: Map<string, Entry>;
  mounts: Mounts;
  rules: Map<string, FolderRules>;
  /** Paths that were there but are not listed, so nothing under them may pass for new. */
  unlisted: string[];
  /** No file that is not ignored has an earlier mtime. */
  sourceTime: number;
  /** Cleared by any change, also by a sync that is stopped half-way. */
  isSaved: boolean;
}

export const emptyInventory = (kind = 'copy'): Inventory => ({
  kind,
  mounts: new Map(),
  entries: new Map(),
  rules: new Map(),
  unlisted: [],
  sourceTime: 0,
  isSaved: false,
});

type Row = [path: string, kind: Kind, mode: number, ignored: IgnoredAt, value: string, stamp: number, source: number];
type Line =
  | Row[]
  | { rules: [string, FolderRules][]; unseen: string[]; sourceTime: number; kind?: string; mounts?: [string, Mount][] };
const ROWS_PER_LINE = 200;

/** An inventory on disk, in lines short enough to read and write between turns of the event loop. */
export class InventoryFile {
  private cached?: { inventory: Inventory; stamp: number; flushed: boolean };

  constructor(private readonly file: string) {}

  /** Undefined if there is none, or a power cut has torn it. */
  async load(pace: Pace): Promise<Inventory | undefined> {
    const stats = lstatIfPresent(this.file);
    if (!stats) return undefined;
    if (this.cached?.stamp === stampOf(stats)) return this.cached.inventory;
    const entries = new Map<string, Entry>();
    let rest = Buffer.alloc(0);
    for await (const chunk of streamFile(this.file, pace.signal)) {
      rest = Buffer.concat([rest, chunk]);
      for (let end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        const line = parseLine(rest.toString('utf8', 0, end));
        rest = rest.subarray(end + 1);
        if (!line) return undefined;
        if (!Array.isArray(line)) {
          const { unseen: unlisted, sourceTime, kind = 'copy' } = line;
          const inventory = {
            kind,
            entries,
            mounts: new Map(line.mounts),
            rules: new Map(line.rules),
            unlisted,
            sourceTime,
            isSaved: true,
          };
          this.cached = { inventory, stamp: stampOf(stats), flushed: false };
          return inventory;
        }
        for (const [path, kind, mode, ignored, value, stamp, source] of line) {
          entries.set(path, { kind, mode, ignored, value, stamp, source, lastRollCall: 0 });
        }
      }
    }
    return undefined;
  }

  async save(inventory: Inventory, pace: Pace): Promise<void> {
    if (inventory.isSaved) return;
    fs.mkdirSync(nodePath.dirname(this.file), { recursive: true, mode: 0o700 });
    // Written in place, a line at a time: `load` knows a file that was cut short by its missing last line.
    const fd = fs.openSync(this.file, 'w');
    const write = (line: Line) => fs.writeFileSync(fd, `${JSON.stringify(line)}\n`);
    try {
      const rows: Row[] = [];
      for (const [path, { kind, mode, ignored, value, stamp, source }] of inventory.entries) {
        if (rows.push([path, kind, mode, ignored, value, stamp, source]) < ROWS_PER_LINE) continue;
        write(rows.splice(0));
        if (pace.isDue) await pace.rest();
      }
      write(rows);
      const { kind, rules, mounts, unlisted, sourceTime } = inventory;
      write({ kind, rules: [...rules], mounts: [...mounts], unseen: unlisted, sourceTime });
    } finally {
      fs.closeSync(fd);
    }
    inventory.isSaved = true;
    this.cached = { inventory, stamp: stampOf(fs.lstatSync(this.file)), flushed: false };
  }

  async flush(): Promise<void> {
    if (this.cached?.flushed) return;
    await flush(this.file);
    if (this.cached) this.cached.flushed = true;
  }
}

function parseLine(text: string): Line | undefined {
  try {
    return JSON.parse(text) as Line;
  } catch {
    return undefined;
  }
}
