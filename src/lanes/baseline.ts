import fs from 'node:fs';
import nodePath from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flushFolder } from '../store/files';
import { Refusal } from '../workflow/errors';
import { scopeRoot, type Scope } from '../workflow/scope';
import { BasePack } from './base-pack';
import { isDenied, isGone, lstatIfPresent, SMALL_FILE } from './files';
import { emptyManifest, ManifestFile, type Entry, type Manifest } from './manifest';
import type { Pace } from './pace';
import { isGitData, pathWithin, resolveExisting } from './paths';
import { scan, type Found, type ScanOptions } from './scan';
import type { Tree } from './tree';
import { firstNonFolder } from './writing';

/** A workspace's state at the agent's start: what each file was, and the bytes of those that may need merging. */
export class Baseline {
  readonly manifestFile: ManifestFile;
  readonly pack: BasePack;

  constructor(
    readonly tree: Tree,
    readonly folder: string,
  ) {
    this.manifestFile = new ManifestFile(nodePath.join(folder, 'manifest'));
    this.pack = new BasePack(nodePath.join(folder, 'bases'));
  }

  async load(pace: Pace): Promise<Manifest> {
    const manifest = await this.manifestFile.load(pace);
    if (manifest) return manifest;
    throw new Refusal(`The record of what ${this.tree.root} held at the start is gone. Retry the unit.`);
  }

  /** Makes a manifest of the workspace as it is, reading only the files whose stamp is new. */
  async survey(pace: Pace, options?: ScanOptions): Promise<Manifest> {
    const previous = (await this.manifestFile.load(pace)) ?? emptyManifest();
    const { found, rules, skipped, settledAt } = await scan(this.tree, previous, pace, options);
    if (settledAt > Date.now()) await sleep(settledAt - Date.now());
    const entries = new Map<string, Entry>();
    const unseen = [...skipped.keys()];
    for (const [path, now] of found) {
      const known = previous.entries.get(path);
      try {
        entries.set(
          path,
          known?.stamp === now.stamp && known.ignored === now.ignored ? known : await this.read(path, now, pace),
        );
      } catch (error) {
        if (isDenied(error)) unseen.push(path);
        else if (!isGone(error)) throw error;
      }
      if (pace.isDue) await pace.rest();
    }
    return { entries, rules, unseen, sourceTime: previous.sourceTime, isSaved: false };
  }

  /** Keeps the bytes of the chosen files, and flushes all that a capture will need. */
  async record(manifest: Manifest, keeps: (path: string, entry: Entry) => boolean, pace: Pace) {
    const wanted = new Map<string, string>();
    for (const [path, entry] of manifest.entries) {
      if (pace.isDue) await pace.rest();
      if (entry.kind !== 'file' || !keeps(path, entry)) continue;
      if (entry.value === '') {
        entry.value = await this.tree.hash(path, entry.ignored, pace.signal);
        manifest.isSaved = false;
      }
      wanted.set(entry.value, path);
    }
    await this.manifestFile.save(manifest, pace);
    const read = (path: string) => {
      try {
        return this.tree.chunks(path, manifest.entries.get(path)?.ignored ?? 0, pace.signal);
      } catch (error) {
        if (isGone(error)) return undefined;
        throw error;
      }
    };
    await this.pack.keep(wanted, read, pace);
    await Promise.all([this.manifestFile.flush(), flushFolder(this.folder)]);
  }

  /** Waits for the file system's clock to move on, after which any write in a lane changes a stamp. */
  async awaitTick(): Promise<void> {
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
      kind === 'link' ? this.tree.target(path) : isHashed ? await this.tree.hash(path, ignored, pace.signal) : '';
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
