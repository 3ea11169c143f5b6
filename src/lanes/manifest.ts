import fs from 'node:fs';
import nodePath from 'node:path';
import { flush } from '../store/files';
import { lstatIfPresent, stampOf, streamFile, type Kind } from './files';
import type { FolderRules, IgnoredAt } from './ignore-rules';
import type { Pace } from './pace';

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
}

/** What a workspace held when it was last synced or surveyed. Folders come before their entries. */
export interface Manifest {
  entries: Map<string, Entry>;
  rules: Map<string, FolderRules>;
  /** Paths that were there but could not be listed, so nothing under them may pass for new. */
  unseen: string[];
  /** No file that is not ignored has an earlier mtime. */
  sourceTime: number;
  /** Cleared by any change, also by a sync that is stopped half-way. */
  isSaved: boolean;
}

export const emptyManifest = (): Manifest => ({
  entries: new Map(),
  rules: new Map(),
  unseen: [],
  sourceTime: 0,
  isSaved: false,
});

type Row = [path: string, kind: Kind, mode: number, ignored: IgnoredAt, value: string, stamp: number, source: number];
type Line = Row[] | { rules: [string, FolderRules][]; unseen: string[]; sourceTime: number };
const ROWS_PER_LINE = 2000;

/** A manifest on disk, in lines short enough to read and write between turns of the event loop. */
export class ManifestFile {
  private cached?: { manifest: Manifest; stamp: number; flushed: boolean };

  constructor(private readonly file: string) {}

  /** Undefined if there is none, or a power cut has torn it. */
  async load(pace: Pace): Promise<Manifest | undefined> {
    const stats = lstatIfPresent(this.file);
    if (!stats) return undefined;
    if (this.cached?.stamp === stampOf(stats)) return this.cached.manifest;
    const entries = new Map<string, Entry>();
    let rest = Buffer.alloc(0);
    for await (const chunk of streamFile(this.file, pace.signal)) {
      rest = Buffer.concat([rest, chunk]);
      for (let end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        const line = parseLine(rest.toString('utf8', 0, end));
        rest = rest.subarray(end + 1);
        if (!line) return undefined;
        if (!Array.isArray(line)) {
          const manifest = { ...line, entries, rules: new Map(line.rules), isSaved: true };
          this.cached = { manifest, stamp: stampOf(stats), flushed: false };
          return manifest;
        }
        for (const [path, kind, mode, ignored, value, stamp, source] of line) {
          entries.set(path, { kind, mode, ignored, value, stamp, source });
        }
      }
    }
    return undefined;
  }

  async save(manifest: Manifest, pace: Pace): Promise<void> {
    if (manifest.isSaved) return;
    fs.mkdirSync(nodePath.dirname(this.file), { recursive: true, mode: 0o700 });
    const fd = fs.openSync(`${this.file}.tmp`, 'w');
    const write = (line: Line) => fs.writeFileSync(fd, `${JSON.stringify(line)}\n`);
    try {
      const rows: Row[] = [];
      for (const [path, { kind, mode, ignored, value, stamp, source }] of manifest.entries) {
        if (rows.push([path, kind, mode, ignored, value, stamp, source]) < ROWS_PER_LINE) continue;
        write(rows.splice(0));
        if (pace.isDue) await pace.rest();
      }
      write(rows);
      write({ rules: [...manifest.rules], unseen: manifest.unseen, sourceTime: manifest.sourceTime });
    } finally {
      fs.closeSync(fd);
    }
    fs.renameSync(`${this.file}.tmp`, this.file);
    manifest.isSaved = true;
    this.cached = { manifest, stamp: stampOf(fs.lstatSync(this.file)), flushed: false };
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
