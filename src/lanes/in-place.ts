import fs from 'node:fs';
import nodePath from 'node:path';
import { invertPatch, type Patch } from '../workflow/patch';
import { Baseline, refuseScopeBeyondLinks } from './baseline';
import { Capture } from './capture';
import { compare } from './compare';
import { Pace } from './pace';
import { depthOf } from './paths';
import { rebaseWhatApplies } from './rebase';
import type { Site } from './scan';
import { ScopeFilter } from './scope-filter';
import { Tree } from './tree';
import type { Changes, Work, Workspace } from './workspace';
import { readRecord, writeRecord } from './writing';

/** The real folder as a workspace. It is only ever read. */
export class InPlace implements Workspace {
  readonly path: string;
  private readonly baseline: Baseline;
  private readonly carriedFile: string;

  constructor(
    private readonly site: Site,
    folder: string,
  ) {
    this.path = site.root;
    this.baseline = new Baseline(new Tree(site), folder);
    this.carriedFile = nodePath.join(folder, 'carried.json');
  }

  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return { ...base, PWD: this.path };
  }

  async begin({ scope, content, signal }: Work, earlier: Patch = []): Promise<void> {
    const pace = new Pace(signal);
    refuseScopeBeyondLinks(this.path, scope);
    const filter = new ScopeFilter(scope, this.site.foldCase);
    const manifest = await this.baseline.survey(pace, { needs: (path, ignored) => filter.reaches(path, ignored) });
    // What could still be undone of the earlier work is what is still there.
    const carried = invertPatch(await rebaseWhatApplies(this.path, invertPatch(earlier), content));
    if (carried.length > 0) await writeRecord(this.carriedFile, carried);
    else fs.rmSync(this.carriedFile, { force: true });
    // There is no other copy to fall back on, so files outside the scope are kept too, and so is a file like `.env`.
    await this.baseline.record(
      manifest,
      (path, { ignored, value }) =>
        !ignored || filter.holds(path, ignored) || (value !== '' && ignored === depthOf(path)),
      pace,
    );
  }

  async capture({ scope, content, signal }: Work): Promise<Changes> {
    const pace = new Pace(signal);
    const filter = new ScopeFilter(scope, this.site.foldCase);
    const differences = await compare(this.site, await this.baseline.load(pace), filter, pace);
    const carried = readRecord(this.carriedFile) as Patch | undefined;
    return new Capture(this.baseline, this.path, filter, content, pace).changes(differences, carried);
  }
}
