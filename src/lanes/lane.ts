import fs from 'node:fs';
import nodePath from 'node:path';
import type { ContentStore } from '../store/content';
import type { Patch } from '../workflow/patch';
import { Snapshot, refuseScopeBeyondLinks } from './snapshot/snapshot';
import { Capture } from './capture/capture';
import { compare, type Difference } from './capture/compare';
import { laneEnvironment } from './copies/environment';
import { lstatIfPresent, modeOf, setTime } from './disk/files';
import { forcePatch } from './sync/force-patch';
import { emptyInventory, type Inventory } from './snapshot/inventory';
import { Mirror } from './sync/mirror';
import { Pace } from './disk/pace';
import { pathProblem, rebaseWhatApplies } from './merge/rebase';
import { PathRewriter } from './copies/path-rewriter';
import type { Site } from './sync/scan';
import { ScopeFilter } from './ignore/scope-filter';
import { WorkspaceReader } from './snapshot/workspace-reader';
import type { Changes, Work, Workspace } from './workspace';
import { createFile, firstNonFolder, forceAncestors, forceFolder, removeTree } from './disk/writing';

/** No language or data format accepts this, and a shell stops at it. */
const SPOILED = Buffer.from(')]} Baton spoiled this file to see whether the proof reads it. \u0001 "\n');

/** A private copy of the project. */
export class Lane implements Workspace {
  /** It has the project's own name, which tools use as a default, in a folder that holds nothing else of value. */
  readonly path: string;
  private readonly cargoTarget: string;
  private readonly toLane: PathRewriter;
  private readonly snapshot: Snapshot;
  /** The saved inventory describes the lane: nothing has been done here since the sync. */
  private isFresh = false;
  /** What the last capture found, which spares `prepareProof` a walk. */
  private captured?: Difference[];
  /** All that the lane should hold beyond its inventory. Unknown while an agent's own edits are in it. */
  private applied?: Patch;

  constructor(
    private readonly real: Site,
    private readonly home: string,
    records: string,
  ) {
    const name = nodePath.basename(real.root) || 'project';
    this.path = nodePath.join(home, name);
    this.cargoTarget = nodePath.join(home, `${name}.cargo`);
    this.toLane = new PathRewriter(real.root, this.path, real.excluded && nodePath.join(real.root, real.excluded));
    const reader = new WorkspaceReader(
      { root: this.path, foldCase: real.foldCase },
      new PathRewriter(this.path, real.root),
    );
    this.snapshot = new Snapshot(reader, records);
  }

  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return laneEnvironment(base, this.path, this.toLane, this.cargoTarget);
  }

  /** Makes the lane equal to the real folder now. Each skipped entry is "path (reason)". */
  async sync(signal?: AbortSignal): Promise<{ skipped: string[] }> {
    const pace = new Pace(signal);
    this.enter(undefined);
    await this.resetHome(pace);
    const inventory = (await this.snapshot.inventoryFile.load(pace)) ?? emptyInventory();
    if (inventory.unlisted.splice(0).length > 0) inventory.isSaved = false;
    const mirror = new Mirror(this.real, this.path, this.toLane, inventory, pace);
    await mirror.run();
    await this.snapshot.inventoryFile.save(inventory, pace);
    await this.snapshot.waitForClockTick();
    this.enter([]);
    this.isFresh = true;
    return { skipped: [...mirror.skipped].map(([path, reason]) => `${path} (${reason})`).sort() };
  }

  /** Like `sync`, right after one, to clear what a command left. If it left nothing, the real folder is not read again. */
  async reset(signal?: AbortSignal): Promise<void> {
    const pace = new Pace(signal);
    await this.resetHome(pace);
    const left = await compare(this.snapshot.reader, await this.snapshot.load(pace), new ScopeFilter([], false), pace);
    if (!this.isFresh || left.length > 0) await this.sync(signal);
  }

  async begin({ scope, content, signal }: Work, earlier: Patch = []): Promise<void> {
    const pace = new Pace(signal);
    const { isFresh } = this;
    this.enter(undefined);
    refuseScopeBeyondLinks(this.real.root, scope);
    const filter = new ScopeFilter(scope, this.real.foldCase);
    const inventory = await (isFresh ? this.snapshot.load(pace) : this.snapshot.survey(pace));
    await this.snapshot.record(inventory, (path, { ignored }) => filter.holds(path, ignored), pace);
    await this.force(await rebaseWhatApplies(this.real.root, earlier, content), content, inventory, pace);
  }

  async capture({ scope, content, signal }: Work): Promise<Changes> {
    const pace = new Pace(signal);
    const filter = new ScopeFilter(scope, this.real.foldCase);
    this.enter(undefined);
    const differences = await compare(this.snapshot.reader, await this.snapshot.load(pace), filter, pace);
    const changes = await new Capture(this.snapshot, this.real.root, filter, content, pace).changes(differences);
    this.captured = differences;
    return changes;
  }

  /** Leaves nothing of the agent's work but its patch, so that the proof sees exactly what would land. */
  async prepareProof({ patch }: Changes, { content, signal }: Work): Promise<void> {
    await this.rebuild(patch, true, content, new Pace(signal), this.captured);
  }

  /** Forces each `after` state in, on top of what was applied before, and clears away what commands have left. */
  async apply(patch: Patch, content: ContentStore, signal?: AbortSignal): Promise<void> {
    const paths = new Set(patch.map(({ path }) => path));
    const earlier = (this.applied ?? []).filter(({ path }) => !paths.has(path));
    await this.rebuild([...earlier, ...patch], this.applied !== undefined, content, new Pace(signal));
  }

  /** Breaks these files. A proof that still holds does not read them. */
  async spoil(paths: string[]): Promise<void> {
    const pace = new Pace();
    this.enter(this.applied);
    for (const path of paths) {
      if (pace.isDue) await pace.rest();
      if (pathProblem(path) || firstNonFolder(this.path, path) !== undefined) continue;
      const file = `${this.path}/${path}`;
      const stats = lstatIfPresent(file);
      if (!stats?.isFile()) continue;
      fs.unlinkSync(file);
      createFile(file, SPOILED, modeOf(stats), Date.now() + 1);
    }
  }

  private enter(applied: Patch | undefined): void {
    this.isFresh = false;
    this.captured = undefined;
    this.applied = applied;
  }

  /** Undoes every difference from the inventory, or only those in ignored files, and then writes a patch. */
  private async rebuild(patch: Patch, undoAll: boolean, content: ContentStore, pace: Pace, known?: Difference[]) {
    this.enter(undefined);
    await this.resetHome(pace);
    const inventory = await this.snapshot.load(pace);
    const differences = known ?? (await compare(this.snapshot.reader, inventory, new ScopeFilter([], false), pace));
    const spared = new Set(patch.map(({ path }) => path));
    const restored = new Set<string>();
    const touched: string[] = [];

    for (const { path, was, now, ignored } of differences) {
      if (pace.isDue) await pace.rest();
      if (!undoAll && !ignored) continue;
      const file = `${this.path}/${path}`;
      if (!was || (spared.has(path) && was.kind !== 'folder')) {
        if (now && firstNonFolder(this.path, path) === undefined) await removeTree(file, pace);
      } else if (was.ignored) {
        // All of an ignored folder comes from one moment, or `.git` could name objects that it lacks.
        restored.add(path.split('/').slice(0, was.ignored).join('/'));
      } else if (was.kind === 'folder') {
        forceAncestors(this.path, path);
        forceFolder(file);
      } else if (now?.kind === 'file' && now.mode === was.mode && (await this.hashOf(path, pace)) === was.value) {
        touched.push(file);
      } else restored.add(path);
    }

    if (restored.size > 0) {
      await new Mirror(this.real, this.path, this.toLane, inventory, pace, { paths: restored, spared }).run();
    }
    for (const file of touched) setTime(file, inventory.sourceTime);
    await this.force(patch, content, inventory, pace);
    this.applied = undoAll ? patch : undefined;
  }

  private hashOf(path: string, pace: Pace): Promise<string> {
    return this.snapshot.reader.hash(path, 0, pace.signal);
  }

  /** Patched files are the newest of all, so that even an output which is not ignored is built again. */
  private force(patch: Patch, content: ContentStore, { sourceTime }: Inventory, pace: Pace): Promise<void> {
    return forcePatch(this.snapshot.reader, this.toLane, patch, content, Math.max(Date.now(), sourceTime) + 1, pace);
  }

  /** Restores the lane's own folder, which an agent may have removed or replaced, and clears what lies beside it. */
  private async resetHome(pace: Pace): Promise<void> {
    fs.mkdirSync(nodePath.dirname(this.home), { recursive: true, mode: 0o700 });
    forceFolder(this.home);
    forceFolder(this.path);
    for (const name of fs.readdirSync(this.home)) {
      if (name !== nodePath.basename(this.path)) await removeTree(nodePath.join(this.home, name), pace);
    }
  }
}
