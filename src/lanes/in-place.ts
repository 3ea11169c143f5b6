import fs from 'node:fs';
import nodePath from 'node:path';
import { retryWhileLocked } from '../store/files';
import { invertPatch, type Patch } from '../workflow/patch';
import { Capture } from './capture/capture';
import { compare } from './capture/compare';
import { Pace } from './disk/pace';
import { depthOf } from './disk/paths';
import { readRecord, writeRecord } from './disk/writing';
import { ScopeFilter } from './ignore/scope-filter';
import { rebaseWhatApplies } from './merge/rebase';
import { Snapshot, refuseScopeBeyondLinks } from './snapshot/snapshot';
import { WorkspaceReader } from './snapshot/workspace-reader';
import type { Site } from './sync/scan';
import type { Changes, Work, Workspace } from './workspace';

/** The real folder as a workspace. It is only ever read. */
export class InPlace implements Workspace {
  readonly path: string;
  readonly seenAt: string;
  readonly isSealed = false;
  private readonly snapshot: Snapshot;
  private readonly carriedFile: string;

  constructor(
    private readonly site: Site,
    folder: string,
  ) {
    this.path = site.root;
    this.seenAt = site.root;
    this.snapshot = new Snapshot(new WorkspaceReader(site), folder);
    this.carriedFile = nodePath.join(folder, 'carried.json');
  }

  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return { ...base, PWD: this.path };
  }

  fileOf(path: string): string {
    return `${this.path}/${path}`;
  }

  wrapper(): Promise<string[]> {
    return Promise.resolve([]);
  }

  copyBusyFolders(): Promise<boolean> {
    return Promise.resolve(false);
  }

  async begin({ scope, content, signal }: Work, earlier: Patch = []): Promise<void> {
    const pace = new Pace(signal);
    refuseScopeBeyondLinks(this.path, scope);
    const filter = new ScopeFilter(scope, this.site.foldCase);
    const inventory = await this.snapshot.survey(pace, { needs: (path, ignored) => filter.reaches(path, ignored) });
    // What could still be undone of the earlier work is what is still there.
    const carried = invertPatch(await rebaseWhatApplies(this.path, invertPatch(earlier), content));
    if (carried.length > 0) await writeRecord(this.carriedFile, carried);
    else retryWhileLocked(() => fs.rmSync(this.carriedFile, { force: true }));
    // There is no other copy to fall back on, so files outside the scope are kept too, and so is a file like `.env`.
    await this.snapshot.record(
      inventory,
      (path, { ignored, value }) =>
        !ignored || filter.holds(path, ignored) || (value !== '' && ignored === depthOf(path)),
      pace,
    );
  }

  async capture({ scope, content, signal }: Work): Promise<Changes> {
    const pace = new Pace(signal);
    const filter = new ScopeFilter(scope, this.site.foldCase);
    const differences = await compare(this.site, await this.snapshot.load(pace), filter, pace);
    const carried = readRecord(this.carriedFile) as Patch | undefined;
    return new Capture(this.snapshot, filter, content, pace).changes(differences, carried);
  }
}
