import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../../workflow/errors';
import { isDenied, isGone, lstatIfPresent, setTime, stampOf } from '../disk/files';
import type { Pace } from '../disk/pace';
import { ancestorsOf, parentOf } from '../disk/paths';
import { walk } from '../disk/walk';
import { forceAncestors, removeTree } from '../disk/writing';
import type { LaneKind } from '../kinds';
import type { Inventory, Mounts } from '../snapshot/inventory';
import { RollCall } from '../snapshot/roll-call';
import { copyLarge, copySmall } from './copy-entry';
import { mountChooser } from './mounts';
import { mayBeOutput, scan, TOO_LARGE, type Found, type Scan, type ScanOptions, type Site } from './scan';

const MOST_PASSES = 4;

/** Limits a run to some paths and all under them, except `spared`. */
export interface Selection {
  paths: Set<string>;
  spared?: Set<string>;
  /** They are wanted however large they are. */
  anySize: boolean;
}

export interface MirrorJob {
  real: Site;
  lane: string;
  kind: LaneKind;
  inventory: Inventory;
  pace: Pace;
  /** With it, what is mounted stays as it is. */
  only?: Selection;
  /** Ignored folders that are not to be mounted. */
  copied?: ReadonlySet<string>;
}

/**
 * Makes a lane equal to the real folder, and keeps its inventory up to date. A file stays only while both its stamps
 * match the inventory, so a run that was cut short, or an old inventory, costs copies and nothing else.
 *
 * Ignored files keep their mtime. In a copy all others are newer: a build tool then never trusts an output that was made
 * at another path.
 */
export class Mirror {
  skipped = new Map<string, string>();
  private readonly inventory: Inventory;
  private readonly lane: string;
  private readonly pace: Pace;
  private readonly above: Set<string>;
  private now = Date.now();

  constructor(private readonly job: MirrorJob) {
    this.inventory = job.inventory;
    this.lane = job.lane;
    this.pace = job.pace;
    this.above = new Set([...(job.only?.paths ?? [])].flatMap(ancestorsOf));
  }

  async run(): Promise<void> {
    for (const path of this.job.only?.paths ?? []) forceAncestors(this.lane, path);
    await this.dropAltered();
    if (!this.job.only && this.inventory.unlisted.splice(0).length > 0) this.inventory.isSaved = false;
    // The user may be writing, and the lane must not mix old files with new ones. One pass is enough if nothing changed
    // during its scan or its copying. Otherwise passes are made until one finds nothing new.
    for (let pass = 1; pass <= MOST_PASSES; pass++) {
      const current = new RollCall();
      const seen = await scan(this.job.real, this.inventory, this.pace, { ...this.scanOptions(), current });
      const { changed, areAsScanned } = await this.follow(seen, current);
      if (!this.job.only) this.noteMounts(seen);
      if (seen.isOneMoment && areAsScanned) return;
      const unsettled = pass === 1 ? changed : changed.filter((path) => !seen.found.get(path)?.ignored);
      if (unsettled.length === 0) return;
      if (pass === MOST_PASSES) for (const path of unsettled) this.skipped.set(path, 'changed while it was copied');
    }
  }

  private scanOptions(): ScanOptions {
    const { real, kind, only, copied = new Set() } = this.job;
    const { mounts } = this.inventory;
    const options = { includes: (path: string) => this.visits(path), trueTimes: kind.trustsOutputs };
    if (only) return { ...options, mounts: (path) => mounts.has(path), needs: () => only.anySize };
    return kind.mounts.includes('overlay') ? { ...options, mounts: mountChooser(real.root, mounts, copied) } : options;
  }

  private noteMounts({ mounted, skipped }: Scan): void {
    const mounts: Mounts = new Map(mounted.map((path) => [path, 'overlay']));
    for (const [path, reason] of this.job.kind.mounts.includes('read_only') ? skipped : []) {
      if (reason !== TOO_LARGE || this.job.copied?.has(path)) continue;
      mounts.set(path, 'read_only');
      skipped.delete(path);
    }
    if (isDeepStrictEqual(mounts, this.inventory.mounts)) return;
    this.inventory.mounts = mounts;
    this.inventory.isSaved = false;
  }

  private owns(path: string): boolean {
    if (!this.job.only) return true;
    const { paths, spared } = this.job.only;
    return !spared?.has(path) && (paths.has(path) || ancestorsOf(path).some((folder) => paths.has(folder)));
  }

  private visits(path: string): boolean {
    return this.above.has(path) || this.owns(path);
  }

  /** Removes from the lane and the inventory whatever the two disagree on. */
  private async dropAltered(): Promise<void> {
    const { entries } = this.inventory;
    const intact = new RollCall();
    const altered: string[] = [];
    const check = (path: string, stats: fs.Stats) => {
      if (path === '' || !this.owns(path)) return true;
      const entry = entries.get(path);
      if (!entry?.source || entry.stamp !== stampOf(stats)) return void altered.push(path);
      intact.mark(entry);
      return true;
    };
    const includes = (path: string) => this.visits(path);
    const unreadable = (path: string) => altered.push(path);
    await walk(this.lane, '', true, { includes, folder: check, leaf: check, unreadable }, this.pace);
    for (const path of altered) await removeTree(`${this.lane}/${path}`, this.pace);
    if (intact.count === entries.size) return;
    for (const [path, entry] of entries) if (!intact.has(entry) && this.owns(path)) entries.delete(path);
    this.inventory.isSaved = false;
  }

  /** Brings the lane in line with a scan. It tells which paths had changed, and whether any changed again since. */
  private async follow({ found, rules, skipped }: Scan, current: RollCall) {
    const { real, kind } = this.job;
    const { entries } = this.inventory;
    const changed: string[] = [];
    let areAsScanned = true;
    const copiedAgain = new Set<string>();
    const removedFolders = new Set<string>();
    for (const [path, entry] of entries) {
      if (current.has(entry)) continue;
      const source = found.get(path);
      const isSame = source?.kind === entry.kind && source.ignored === entry.ignored;
      const wentWithFolder = removedFolders.size > 0 && removedFolders.has(parentOf(path));
      if ((isSame && source.stamp === entry.source && !wentWithFolder) || !this.owns(path)) continue;
      if (isSame && source.stamp === -entry.source) copiedAgain.add(path);
      if (!source) changed.push(path);
      if (!wentWithFolder) await removeTree(`${this.lane}/${path}`, this.pace);
      if (entry.kind === 'folder') removedFolders.add(path);
      entries.delete(path);
      this.inventory.isSaved = false;
      if (this.pace.isDue) await this.pace.rest();
    }
    if (!kind.trustsOutputs) await this.outdateOutputs(found);

    this.skipped = skipped;
    for (const [path, source] of found) {
      if (entries.has(path) || !this.owns(path)) continue;
      try {
        const [from, to] = [`${real.root}/${path}`, `${this.lane}/${path}`];
        const order = { path, source, from, to, mtimeMs: this.timeFor(source) };
        const { entry, isAsScanned } = copySmall(order, kind.paths) ?? (await copyLarge(order, this.pace.signal));
        entries.set(path, entry);
        areAsScanned &&= isAsScanned;
        this.inventory.isSaved = false;
        if (!copiedAgain.has(path)) changed.push(path);
      } catch (error) {
        if (isDenied(error)) skipped.set(path, 'cannot be read');
        else if (hasCode(error, 'EEXIST')) skipped.set(path, 'its name differs from another only by case');
        else if (isGone(error) || hasCode(error, 'EISDIR', 'ELOOP', 'EINVAL', 'ENXIO', 'EAGAIN')) {
          changed.push(path);
          areAsScanned = false;
        } else throw error;
      }
      if (this.pace.isDue) await this.pace.rest();
    }
    if (!this.job.only && !isDeepStrictEqual(rules, this.inventory.rules)) {
      this.inventory.rules = rules;
      this.inventory.isSaved = false;
    }
    return { changed, areAsScanned };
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
      if (entry.kind !== 'file' || entry.ignored || this.job.only?.spared?.has(path)) continue;
      const file = `${this.lane}/${path}`;
      const stats = lstatIfPresent(file);
      if (!stats || stampOf(stats) !== entry.stamp) continue;
      setTime(file, this.now);
      entry.stamp = stampOf(fs.lstatSync(file));
      if (this.pace.isDue) await this.pace.rest();
    }
    this.inventory.sourceTime = this.now;
  }

  private timeFor(source: Found): number {
    if (source.ignored) return source.mtimeMs;
    return this.job.kind.trustsOutputs ? Math.min(source.mtimeMs, Date.now()) : this.now;
  }
}
