import fs from 'node:fs';
import nodePath from 'node:path';
import type { ContentStore } from '../store/content';
import type { Patch } from '../workflow/patch';
import type { Sandbox } from '../workflow/sandbox';
import { Capture } from './capture/capture';
import { compare, type Difference } from './capture/compare';
import { layerEdits } from './capture/layer-edits';
import { PathRewriter } from './copies/path-rewriter';
import { lstatIfPresent } from './disk/files';
import { Pace } from './disk/pace';
import { depthOf, isAtOrUnder } from './disk/paths';
import { CannotRemove } from './disk/writing';
import { createPrivateRepository, keepsDataElsewhere } from './git/private-repository';
import { findRepository } from './git/repository';
import { commitStartingState } from './git/starting-commit';
import { ScopeFilter } from './ignore/scope-filter';
import { laneKind, type LaneKind, type LanePlaces } from './kinds';
import { rebaseWhatApplies } from './merge/rebase';
import type { Access } from './sandbox/access';
import { Layers } from './sandbox/layers';
import { emptyInventory, type Inventory, type Mounts } from './snapshot/inventory';
import { refuseScopeBeyondLinks, Snapshot } from './snapshot/snapshot';
import { WorkspaceReader } from './snapshot/workspace-reader';
import { forcePatch } from './sync/force-patch';
import { clearHome, setAside } from './sync/home';
import { Mirror, type MirrorJob } from './sync/mirror';
import { busyMounts, type CopiedFolders } from './sync/mounts';
import { replaceFile } from './sync/replace-file';
import type { Site } from './sync/scan';
import { undoDifferences } from './sync/undo-differences';
import type { Changes, Work, Workspace } from './workspace';

const NO_SCOPE = new ScopeFilter([], false);

export interface LaneSetting {
  real: Site;
  /** The folder that holds the lane, and nothing else of value. */
  home: string;
  /** Where its snapshot is kept. */
  records: string;
  store: string;
  /** Asked at each sync, since the user may change it during a run. */
  sandbox: () => Promise<Sandbox>;
  copiedFolders: CopiedFolders;
}

/** What a lane holds. */
type Holding =
  /** Just what its inventory lists. */
  | { kind: 'synced' }
  /** That, this patch, and whatever commands have left. */
  | { kind: 'patched'; patch: Patch }
  /** An agent's work, in which a capture has found these differences. */
  | { kind: 'captured'; differences: Difference[] }
  | { kind: 'unknown' };

/** A private copy of the project. `kinds.ts` has what differs between a sealed one and a plain one. */
export class Lane implements Workspace {
  /** It has the project's own name, which tools use as a default. */
  readonly path: string;
  private readonly real: Site;
  private readonly places: LanePlaces;
  /** Set by the first sync. Until then a lane can only be captured, which is the same for both kinds. */
  private syncedAs?: LaneKind;
  private readonly layers: Layers;
  private readonly snapshot: Snapshot;
  private holding: Holding = { kind: 'unknown' };
  /** Those of the inventory that was last read. */
  private mounts: Mounts = new Map();

  constructor(private readonly setting: LaneSetting) {
    const { real, home, records, store } = setting;
    this.real = real;
    this.path = nodePath.join(home, nodePath.basename(real.root) || 'project');
    this.layers = new Layers(`${this.path}.layers`);
    this.places = { real, home, path: this.path, layers: this.layers, store };
    const site = { root: this.path, project: real.root, foldCase: real.foldCase };
    this.snapshot = new Snapshot(
      new WorkspaceReader(site, new PathRewriter(this.path, real.root), (path) => this.fileOf(path)),
      records,
    );
  }

  private get kind(): LaneKind {
    if (!this.syncedAs) throw new Error('A lane must be synced before anything runs in it.');
    return this.syncedAs;
  }

  get seenAt(): string {
    return this.kind.seenAt;
  }

  get isSealed(): boolean {
    return this.kind.name === 'sealed';
  }

  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return this.kind.env(base);
  }

  async wrapper(access: Access, env: NodeJS.ProcessEnv): Promise<string[]> {
    const { mounts } = await this.inventory(new Pace());
    return this.kind.wrapper(access, env, { mounts, repository: await findRepository(this.real.root) });
  }

  fileOf(path: string): string {
    for (const mount of this.mounts.keys()) {
      if (isAtOrUnder(path, mount)) return this.layers.written(`${this.real.root}/${mount}`) + path.slice(mount.length);
    }
    return `${this.path}/${path}`;
  }

  /** Makes the lane equal to the real folder now. Each skipped entry is "path (reason)". */
  async sync(signal?: AbortSignal): Promise<{ skipped: string[] }> {
    const pace = new Pace(signal);
    try {
      return await this.follow(pace);
    } catch (error) {
      if (!(error instanceof CannotRemove)) throw error;
      await setAside(this.setting.home, pace);
      return this.follow(pace);
    }
  }

  /** Like `sync`, right after one, to clear what a command left. If it left nothing, the real folder is not read again. */
  async reset(signal?: AbortSignal): Promise<void> {
    const pace = new Pace(signal);
    try {
      await clearHome(this.setting.home, this.path, pace);
      const left = await compare(this.snapshot.reader, await this.inventory(pace), NO_SCOPE, pace);
      if (this.holding.kind === 'synced' && left.length === 0) return;
    } catch (error) {
      if (!(error instanceof CannotRemove)) throw error;
    }
    await this.sync(signal);
  }

  async begin({ scope, content, signal }: Work, earlier: Patch = []): Promise<void> {
    const pace = new Pace(signal);
    const wasSynced = this.holding.kind === 'synced';
    this.holding = { kind: 'unknown' };
    refuseScopeBeyondLinks(this.real.root, scope);
    const filter = new ScopeFilter(scope, this.real.foldCase);
    const inventory = await (wasSynced ? this.inventory(pace) : this.snapshot.survey(pace));
    const inScope = [...inventory.mounts.keys()].filter((mount) => filter.reaches(mount, depthOf(mount)));
    await this.copyInPlaceOfMounts(inScope, inventory, pace);
    await this.snapshot.record(inventory, (path, { ignored }) => filter.holds(path, ignored), pace);

    const env = this.env(process.env);
    const wrapper = await this.wrapper({ for: 'agent' }, env);
    await commitStartingState({ path: this.path, seenAt: this.seenAt, env, wrapper, signal }, inventory, filter);
    await this.force(await rebaseWhatApplies(this.real.root, earlier, content), content, inventory, pace);
  }

  async capture({ scope, content, signal }: Work): Promise<Changes> {
    const pace = new Pace(signal);
    const filter = new ScopeFilter(scope, this.real.foldCase);
    this.holding = { kind: 'unknown' };
    const inventory = await this.inventory(pace);
    const differences = await compare(this.snapshot.reader, inventory, filter, pace);
    const inLayers = await layerEdits(this.real.root, inventory.mounts, this.layers, pace);
    const changes = await new Capture(this.snapshot, filter, content, pace).changes([...differences, ...inLayers]);
    this.holding = { kind: 'captured', differences };
    return changes;
  }

  /** Leaves nothing of the agent's work but its patch, so that the proof sees exactly what would land. */
  async prepareProof({ patch }: Changes, { content, signal }: Work): Promise<void> {
    await this.rebuild(patch, content, signal);
  }

  /** Forces each `after` state in, on top of what was applied since the sync, and clears what commands have left. */
  async apply(patch: Patch, content: ContentStore, signal?: AbortSignal): Promise<void> {
    const paths = new Set(patch.map(({ path }) => path));
    const earlier = this.holding.kind === 'patched' ? this.holding.patch : [];
    await this.rebuild([...earlier.filter(({ path }) => !paths.has(path)), ...patch], content, signal);
  }

  /** Gives existing files other contents while a job runs. It looks at no other file, and clears nothing. */
  async withFiles<Result>(files: Record<string, Buffer | string>, job: () => Promise<Result>): Promise<Result> {
    if (this.holding.kind === 'synced') this.holding = { kind: 'patched', patch: [] };
    const originals = new Map<string, Buffer>();
    try {
      for (const [path, bytes] of Object.entries(files)) {
        const original = await replaceFile(this.path, path, this.kind.paths.contentToLane(Buffer.from(bytes), path, 0));
        if (original) originals.set(path, original);
      }
      return await job();
    } finally {
      for (const [path, original] of originals) await replaceFile(this.path, path, original);
    }
  }

  async copyBusyFolders(output: string, signal?: AbortSignal): Promise<boolean> {
    const pace = new Pace(signal);
    const inventory = await this.inventory(pace);
    const busy = busyMounts(inventory.mounts, output);
    if (busy.length === 0) return false;
    await this.setting.copiedFolders.add(busy);
    // One that is too large to copy is left out, which suits a command that means to remove it.
    await this.copyInPlaceOfMounts(busy, inventory, pace, false);
    return true;
  }

  private async inventory(pace: Pace): Promise<Inventory> {
    const inventory = await this.snapshot.load(pace);
    this.mounts = inventory.mounts;
    return inventory;
  }

  private mirrorJob(inventory: Inventory, pace: Pace): MirrorJob {
    return { real: this.real, lane: this.path, kind: this.kind, inventory, pace };
  }

  private async follow(pace: Pace): Promise<{ skipped: string[] }> {
    this.holding = { kind: 'unknown' };
    this.syncedAs = laneKind(await this.setting.sandbox(), this.places);
    await clearHome(this.setting.home, this.path, pace);
    const saved = await this.snapshot.inventoryFile.load(pace);
    // The other kind has other paths in its files.
    const inventory = saved?.kind === this.kind.name ? saved : emptyInventory(this.kind.name);
    const mirror = new Mirror({ ...this.mirrorJob(inventory, pace), copied: this.setting.copiedFolders.read() });
    await mirror.run();
    if (await this.provideRepository()) {
      mirror.skipped.delete('.git');
      inventory.unlisted.push('.git');
      inventory.isSaved = false;
    }
    await this.snapshot.inventoryFile.save(inventory, pace);
    await this.snapshot.waitForClockTick();
    this.mounts = inventory.mounts;
    this.holding = { kind: 'synced' };
    return { skipped: [...mirror.skipped].map(([path, reason]) => `${path} (${reason})`).sort() };
  }

  /** Tells whether the lane needed a repository of its own making. */
  private async provideRepository(): Promise<boolean> {
    const repository = await findRepository(this.real.root);
    if (!repository || !keepsDataElsewhere(this.real.root, repository)) return false;
    if (lstatIfPresent(`${this.path}/.git`)) fs.rmSync(`${this.path}/.git`, { recursive: true, maxRetries: 3 });
    await createPrivateRepository(this.path, repository);
    return true;
  }

  private async copyInPlaceOfMounts(folders: string[], inventory: Inventory, pace: Pace, anySize = true) {
    if (folders.length === 0) return;
    for (const folder of folders) inventory.mounts.delete(folder);
    inventory.isSaved = false;
    await new Mirror({ ...this.mirrorJob(inventory, pace), only: { paths: new Set(folders), anySize } }).run();
    await this.snapshot.inventoryFile.save(inventory, pace);
    await this.snapshot.waitForClockTick();
  }

  /** Undoes every difference from the inventory, and then writes a patch. */
  private async rebuild(patch: Patch, content: ContentStore, signal?: AbortSignal): Promise<void> {
    // Another process made this lane, perhaps as the other kind.
    if (!this.syncedAs) await this.sync(signal);
    const pace = new Pace(signal);
    const known = this.holding.kind === 'captured' ? this.holding.differences : undefined;
    this.holding = { kind: 'unknown' };
    try {
      await clearHome(this.setting.home, this.path, pace);
      const inventory = await this.inventory(pace);
      const differences = known ?? (await compare(this.snapshot.reader, inventory, NO_SCOPE, pace));
      await undoDifferences(this.mirrorJob(inventory, pace), this.snapshot.reader, differences, patch);
      await this.provideRepository();
    } catch (error) {
      if (!(error instanceof CannotRemove)) throw error;
      await this.sync(signal);
    }
    await this.force(patch, content, await this.inventory(pace), pace);
    this.holding = { kind: 'patched', patch };
  }

  private async force(patch: Patch, content: ContentStore, inventory: Inventory, pace: Pace): Promise<void> {
    const patched = [...inventory.mounts.keys()].filter((mount) => patch.some(({ path }) => isAtOrUnder(path, mount)));
    await this.copyInPlaceOfMounts(patched, inventory, pace);
    // Patched files are the newest of all, so that even an output which is not ignored is built again.
    const mtimeMs = Math.max(Date.now(), inventory.sourceTime) + 1;
    await forcePatch(this.snapshot.reader, this.kind.paths, patch, content, mtimeMs, pace);
  }
}
