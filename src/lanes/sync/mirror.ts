import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../../workflow/errors';
import {
  borrowBytes,
  hashBytes,
  hashChunks,
  isDenied,
  isGone,
  lstatIfPresent,
  setTime,
  SMALL_FILE,
  stampOf,
  streamFile,
} from '../disk/files';
import type { Entry, Inventory } from '../snapshot/inventory';
import type { Pace } from '../disk/pace';
import { ancestorsOf, parentOf } from '../disk/paths';
import type { PathRewriter } from '../copies/path-rewriter';
import { mayBeOutput, scan, type Found, type Scan, type Site } from './scan';
import { walk } from '../disk/walk';
import { createFile, forceAncestors, removeTree } from '../disk/writing';

const MOST_PASSES = 4;
/** The system's copy cannot be stopped half-way, so larger files are streamed unless they can be cloned. */
const LONGEST_COPY = 256 * SMALL_FILE;

/** Limits a run to some paths and all under them, except `spared`. */
export interface Selection {
  paths: Set<string>;
  spared: Set<string>;
}

/**
 * Makes a lane equal to the real folder, and keeps its inventory up to date. A file stays only while both its stamps
 * match the inventory, so a run that was cut short, or an old inventory, costs copies and nothing else.
 *
 * Ignored files keep their mtime, and all others are newer: a build tool then never trusts an output that was made
 * elsewhere or from other sources.
 */
export class Mirror {
  skipped = new Map<string, string>();
  private readonly above: Set<string>;
  private now = Date.now();

  constructor(
    private readonly real: Site,
    private readonly lane: string,
    private readonly toLane: PathRewriter,
    private readonly inventory: Inventory,
    private readonly pace: Pace,
    private readonly selection?: Selection,
  ) {
    this.above = new Set([...(selection?.paths ?? [])].flatMap(ancestorsOf));
  }

  async run(): Promise<void> {
    for (const path of this.selection?.paths ?? []) forceAncestors(this.lane, path);
    await this.dropAltered();
    // The user may be writing. Only a pass that finds nothing new shows that the files belong together.
    for (let pass = 1; pass <= MOST_PASSES; pass++) {
      const found = await scan(this.real, this.inventory, this.pace, { includes: (path) => this.visits(path) });
      const copied = await this.follow(found);
      const unsettled = pass === 1 ? copied : copied.filter((path) => !found.found.get(path)?.ignored);
      if (unsettled.length === 0) return;
      if (pass === MOST_PASSES) for (const path of unsettled) this.skipped.set(path, 'changed while it was copied');
    }
  }

  private owns(path: string): boolean {
    if (!this.selection) return true;
    const { paths, spared } = this.selection;
    return !spared.has(path) && (paths.has(path) || ancestorsOf(path).some((folder) => paths.has(folder)));
  }

  private visits(path: string): boolean {
    return this.above.has(path) || this.owns(path);
  }

  /** Removes from the lane and the inventory whatever the two disagree on. */
  private async dropAltered(): Promise<void> {
    const { entries } = this.inventory;
    const intact = new Set<Entry>();
    const altered: string[] = [];
    const check = (path: string, stats: fs.Stats) => {
      if (path === '' || !this.owns(path)) return true;
      const entry = entries.get(path);
      if (!entry?.source || entry.stamp !== stampOf(stats)) return void altered.push(path);
      intact.add(entry);
      return true;
    };
    const includes = (path: string) => this.visits(path);
    const unreadable = (path: string) => altered.push(path);
    await walk(this.lane, '', true, { includes, folder: check, leaf: check, unreadable }, this.pace);
    for (const path of altered) await removeTree(`${this.lane}/${path}`, this.pace);
    if (intact.size === entries.size) return;
    for (const [path, entry] of entries) if (!intact.has(entry) && this.owns(path)) entries.delete(path);
    this.inventory.isSaved = false;
  }

  /** Brings the lane in line with a scan, and returns the paths that had changed. */
  private async follow({ found, rules, skipped }: Scan): Promise<string[]> {
    const { entries } = this.inventory;
    const changes: string[] = [];
    const copiedAgain = new Set<string>();
    const removedFolders = new Set<string>();
    for (const [path, entry] of entries) {
      const source = found.get(path);
      const isSame = source?.kind === entry.kind && source.ignored === entry.ignored;
      const wentWithFolder = removedFolders.size > 0 && removedFolders.has(parentOf(path));
      if ((isSame && source.stamp === entry.source && !wentWithFolder) || !this.owns(path)) continue;
      if (isSame && source.stamp === -entry.source) copiedAgain.add(path);
      if (!source) changes.push(path);
      if (!wentWithFolder) await removeTree(`${this.lane}/${path}`, this.pace);
      if (entry.kind === 'folder') removedFolders.add(path);
      entries.delete(path);
      this.inventory.isSaved = false;
      if (this.pace.isDue) await this.pace.rest();
    }
    await this.outdateOutputs(found);

    this.skipped = skipped;
    for (const [path, source] of found) {
      if (entries.has(path) || !this.owns(path)) continue;
      try {
        const isLarge = source.kind === 'file' && source.size > SMALL_FILE;
        entries.set(path, (isLarge ? undefined : this.copy(path, source)) ?? (await this.copyLarge(path, source)));
        this.inventory.isSaved = false;
        if (!copiedAgain.has(path)) changes.push(path);
      } catch (error) {
        if (isDenied(error)) skipped.set(path, 'cannot be read');
        else if (isGone(error) || hasCode(error, 'EISDIR', 'ELOOP', 'EINVAL', 'ENXIO', 'EAGAIN')) changes.push(path);
        else if (hasCode(error, 'EEXIST')) skipped.set(path, 'its name differs from another only by case');
        else throw error;
      }
      if (this.pace.isDue) await this.pace.rest();
    }
    if (!this.selection && !isDeepStrictEqual(rules, this.inventory.rules)) {
      this.inventory.rules = rules;
      this.inventory.isSaved = false;
    }
    return changes;
  }

  /** Gives all sources one new time if some output is not older than they are. */
  private async outdateOutputs(found: Scan['found']): Promise<void> {
    const present = Date.now();
    let newest = 0;
    for (const [path, source] of found) {
      if (source.mtimeMs <= newest || !mayBeOutput(path, source)) continue;
      // A time in the future is not copied, or no source could be newer.
      if (source.mtimeMs <= present + 1) newest = source.mtimeMs;
      else if (!this.inventory.entries.has(path)) newest = source.mtimeMs = present;
    }
    this.now = Math.max(this.now, Math.ceil(newest) + 1);
    if (newest < this.inventory.sourceTime) return;
    this.inventory.isSaved = false;
    for (const [path, entry] of this.inventory.entries) {
      if (entry.kind !== 'file' || entry.ignored || this.selection?.spared.has(path)) continue;
      const file = `${this.lane}/${path}`;
      const stats = lstatIfPresent(file);
      if (!stats || stampOf(stats) !== entry.stamp) continue;
      setTime(file, this.now);
      entry.stamp = stampOf(fs.lstatSync(file));
      if (this.pace.isDue) await this.pace.rest();
    }
    this.inventory.sourceTime = this.now;
  }

  /** Undefined for a file that has grown large since the scan. */
  private copy(path: string, source: Found): Entry | undefined {
    const [from, to] = [`${this.real.root}/${path}`, `${this.lane}/${path}`];
    if (source.kind === 'folder') {
      fs.mkdirSync(to, source.mode | 0o700);
      return entryFor(source, '', fs.lstatSync(to));
    }
    if (source.kind === 'link') {
      const target = fs.readlinkSync(from);
      createLink(this.toLane.file(target), to, from);
      return entryFor(source, target, fs.lstatSync(to));
    }
    const bytes = borrowBytes(from);
    if (!bytes) return undefined;
    const stats = createFile(to, source.ignored ? this.toLane.bytes(bytes) : bytes, source.mode, this.timeFor(source));
    return entryFor(source, hashBytes(bytes), stats);
  }

  private async copyLarge(path: string, source: Found): Promise<Entry> {
    const [from, to] = [`${this.real.root}/${path}`, `${this.lane}/${path}`];
    const { signal } = this.pace;
    const { COPYFILE_EXCL, COPYFILE_FICLONE, COPYFILE_FICLONE_FORCE } = fs.constants;
    if (source.size <= LONGEST_COPY) await fs.promises.copyFile(from, to, COPYFILE_EXCL | COPYFILE_FICLONE);
    else {
      await fs.promises
        .copyFile(from, to, COPYFILE_EXCL | COPYFILE_FICLONE_FORCE)
        .catch(() => pipeline(streamFile(from, signal), fs.createWriteStream(to, { flags: 'wx' })));
    }
    const hash = source.ignored ? '' : await hashChunks(streamFile(to, signal));
    fs.chmodSync(to, source.mode);
    setTime(to, this.timeFor(source));
    return entryFor(source, hash, fs.lstatSync(to));
  }

  private timeFor(source: Found): number {
    return source.ignored ? source.mtimeMs : this.now;
  }
}

function entryFor({ kind, mode, ignored, stamp, recent }: Found, value: string, copy: fs.Stats): Entry {
  return { kind, mode, ignored, value, stamp: stampOf(copy), source: recent ? -stamp : stamp };
}

/** Windows lets any user make a junction, but not a symbolic link, and must be told what a link leads to. */
function createLink(target: string, file: string, original: string): void {
  const toFolder = process.platform === 'win32' && fs.statSync(original, { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, file, toFolder ? 'junction' : 'file');
}
