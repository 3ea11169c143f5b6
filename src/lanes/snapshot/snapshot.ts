import fs from 'node:fs';
import nodePath from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flushFolder } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import { scopeRoot, type Scope } from '../../workflow/scope';
import { isDenied, isGone, lstatIfPresent, SMALL_FILE } from '../disk/files';
import type { Pace } from '../disk/pace';
import { isGitData, pathWithin, resolveExisting } from '../disk/paths';
import { firstNonFolder } from '../disk/writing';
import { scan, type Found, type ScanOptions } from '../sync/scan';
import { emptyInventory, InventoryFile, type Entry, type Inventory } from './inventory';
import { Originals } from './originals';
import type { WorkspaceReader } from './workspace-reader';

/** A workspace's state at the agent's start: what each file was, and the bytes of those that may need merging. */
export class Snapshot {
  readonly inventoryFile: InventoryFile;
  readonly originals: Originals;

  constructor(
    readonly reader: WorkspaceReader,
    readonly folder: string,
  ) {
    // A run that was killed under an earlier release left its files under these names.
    this.inventoryFile = new InventoryFile(nodePath.join(folder, 'manifest'));
    this.originals = new Originals(nodePath.join(folder, 'bases'));
  }

  async load(pace: Pace): Promise<Inventory> {
    const inventory = await this.inventoryFile.load(pace);
    if (inventory) return inventory;
    throw new Refusal(`The record of what ${this.reader.root} held at the start is gone. Retry the unit.`);
  }

  /** Makes an inventory of the workspace as it is, reading only the files whose stamp is new. */
  async survey(pace: Pace, options?: ScanOptions): Promise<Inventory> {
    const previous = (await this.inventoryFile.load(pace)) ?? emptyInventory();
    const { found, rules, skipped, settledAt } = await scan(this.reader, previous, pace, options);
    if (settledAt > Date.now()) await sleep(settledAt - Date.now());
    const entries = new Map<string, Entry>();
    const unlisted = [...skipped.keys()];
    for (const [path, now] of found) {
      const known = previous.entries.get(path);
      try {
        entries.set(
          path,
          known?.stamp === now.stamp && known.ignored === now.ignored ? known : await this.read(path, now, pace),
        );
      } catch (error) {
        if (isDenied(error)) unlisted.push(path);
        else if (!isGone(error)) throw error;
      }
      if (pace.isDue) await pace.rest();
    }
    return { ...previous, entries, rules, unlisted, isSaved: false };
  }

  /** Keeps the bytes of the chosen files, and flushes all that a capture will need. */
  async record(inventory: Inventory, keeps: (path: string, entry: Entry) => boolean, pace: Pace) {
    const wanted = new Map<string, string>();
    for (const [path, entry] of inventory.entries) {
      if (pace.isDue) await pace.rest();
      if (entry.kind !== 'file' || !keeps(path, entry)) continue;
      if (entry.value === '') {
        entry.value = await this.reader.hash(path, pace.signal);
        inventory.isSaved = false;
      }
      wanted.set(entry.value, path);
    }
    await this.inventoryFile.save(inventory, pace);
    const read = (path: string) => {
      try {
        return this.reader.chunks(path, pace.signal);
      } catch (error) {
        if (isGone(error)) return undefined;
        throw error;
      }
    };
    await this.originals.keep(wanted, read, pace);
    await Promise.all([this.inventoryFile.flush(), flushFolder(this.folder)]);
  }

  /** Waits for the file system's clock to move on, after which any write in a lane changes a stamp. */
  async waitForClockTick(): Promise<void> {
    const probe = nodePath.join(this.folder, 'clock');
    const read = () => {
      fs.appendFileSync(probe, '');
      fs.utimesSync(probe, 0, Math.random() * 1e6);
      return fs.lstatSync(probe).ctimeMs;
    };
    const [start, deadline] = [read(), Date.now() + 2000];
    while (read() === start && Date.now() < deadline) await sleep(1);
  }

  private async read(path: string, { kind, mode, ignored, stamp, size }: Found, pace: Pace): Promise<Entry> {
    const isHashed = kind === 'file' && !(ignored && (size > SMALL_FILE || isGitData(path)));
    const value =
      kind === 'link' ? this.reader.target(path) : isHashed ? await this.reader.hash(path, pace.signal) : '';
    return { kind, mode, ignored, value, stamp, source: 0 };
  }
}

/** An agent that wrote through such a link would change files that Baton neither sees nor can restore. */
export function refuseScopeBeyondLinks(root: string, scope: Scope): void {
  for (const entry of scope) {
    const start = scopeRoot(entry);
    const link = firstNonFolder(root, start === entry ? entry : `${start}/*`);
    if (!link || !lstatIfPresent(`${root}/${link}`)) continue;
    if (pathWithin(root, resolveExisting(`${root}/${link}`)) !== undefined) continue;
    throw new Refusal(`The scope "${entry}" goes through ${link}, a link that leaves the project. Change the scope.`);
  }
}
