import nodePath from 'node:path';
import { NO_SANDBOX, type Sandbox } from '../workflow/sandbox';
import { foldsCase } from './disk/case-folding';
import { Pace } from './disk/pace';
import { pathWithin, resolveExisting } from './disk/paths';
import { removeWhatCanBe } from './disk/writing';
import { InPlace } from './in-place';
import { Lane } from './lane';
import { CopiedFolders } from './sync/mounts';
import type { Site } from './sync/scan';
import type { Workspace } from './workspace';

/** A user's folder, with the lanes and snapshots that Baton keeps of it. */
export class Project {
  private readonly lanes = new Map<number, Lane>();
  private realFolder?: Workspace;
  private probed?: boolean;

  constructor(
    /** A real path. */
    readonly root: string,
    /** This project's private folder in the store. */
    readonly folder: string,
    /** A folder that is never copied or compared: the store, which may lie inside the project. */
    private readonly exclude: string = folder,
    private readonly sandbox: () => Promise<Sandbox> = () => Promise.resolve(NO_SANDBOX),
  ) {}

  get foldsCase(): boolean {
    return (this.probed ??= foldsCase(this.root));
  }

  lane(index: number): Lane {
    const known = this.lanes.get(index);
    if (known) return known;
    const lane = new Lane({
      real: this.site(),
      home: this.own('lanes', String(index)),
      records: this.own('snapshots', String(index)),
      store: resolveExisting(this.exclude),
      sandbox: this.sandbox,
      copiedFolders: new CopiedFolders(this.folder),
    });
    this.lanes.set(index, lane);
    return lane;
  }

  inPlace(): Workspace {
    return (this.realFolder ??= new InPlace(this.site(), this.own('snapshots', 'in-place')));
  }

  /** A file that cannot be removed stays, and fails nothing. */
  async removeLanes(): Promise<void> {
    this.lanes.clear();
    this.realFolder = undefined;
    const pace = new Pace();
    // Snapshots first: one that outlived its lane would read as an agent's deleting everything.
    for (const name of ['snapshots', 'lanes']) await removeWhatCanBe(this.own(name), pace);
  }

  /** Tools record the real path of the folder that they run in, so a lane's path must be real too. */
  private own(...names: string[]): string {
    return nodePath.join(resolveExisting(this.folder), ...names);
  }

  private site(): Site {
    const within = (folder: string) => pathWithin(this.root, resolveExisting(folder)) || undefined;
    const excluded = within(this.exclude) ?? within(this.folder);
    return { root: this.root, project: this.root, foldCase: this.foldsCase, excluded };
  }
}
