import { hash } from 'node:crypto';
import type { Patch } from '../../workflow/patch';

/** A name for one state of the project's source files. Equal names mean equal files. */
export type Tree = string;

interface Entry {
  attempt: number;
  patch: Patch;
}

/** What a patch will land on, if every patch ahead of it lands. */
export interface Forecast {
  ahead: Entry[];
  base: Tree;
  /** The base with the patch. */
  tree: Tree;
}

const withPatch = (tree: Tree, patch: Patch): Tree => hash('sha256', tree + JSON.stringify(patch));

/**
 * The patches that are being checked, in the order in which they will land. Each is checked on top of those ahead of
 * it, all at the same time. If one of them drops out, those behind it are checked again without it.
 */
export class LandingLine {
  private readonly entries: Entry[] = [];
  /** The real folder as last seen. A tree that Baton did not make is named by its stamp. */
  private folder = { stamp: '', tree: '' };
  private waiting: (() => void)[] = [];

  /** `readStamp` gives a value that changes whenever a source file in the real folder does. */
  constructor(private readonly readStamp: () => Promise<string>) {}

  async folderTree(): Promise<Tree> {
    const stamp = await this.readStamp();
    if (stamp !== this.folder.stamp) {
      this.folder = { stamp, tree: stamp };
      this.wake();
    }
    return this.folder.tree;
  }

  /** The stamp by which another process would know the tree that was last seen. */
  get folderStamp(): string {
    return this.folder.stamp;
  }

  async join(entry: Entry): Promise<void> {
    // Only the first in line lands, so the folder is still while nobody is in it.
    if (this.entries.length === 0) await this.folderTree();
    this.entries.push(entry);
  }

  forecast(attempt: number): Forecast {
    const base = this.baseOf(attempt);
    const own = this.entries.find((entry) => entry.attempt === attempt)?.patch ?? [];
    return { ahead: this.aheadOf(attempt), base, tree: withPatch(base, own) };
  }

  /** Waits until the attempt is first in line, or until its forecast turns out wrong. */
  async awaitTurn(attempt: number, { base }: Forecast): Promise<'as_forecast' | 'line_changed' | 'folder_edited'> {
    while (this.baseOf(attempt) === base && this.aheadOf(attempt).length > 0) await this.change();
    if (this.baseOf(attempt) !== base) return 'line_changed';
    return (await this.folderTree()) === base ? 'as_forecast' : 'folder_edited';
  }

  async leave(attempt: number, outcome: 'landed' | 'not_landed'): Promise<void> {
    const entry = this.entries.find((each) => each.attempt === attempt);
    if (!entry) return;
    try {
      if (outcome === 'landed') {
        const stamp = await this.readStamp();
        this.folder = { stamp, tree: withPatch(this.folder.tree, entry.patch) };
      }
    } finally {
      this.entries.splice(this.entries.indexOf(entry), 1);
      this.wake();
    }
  }

  /** The trees that the folder is, or is going to be. */
  trees(): Tree[] {
    const trees = [this.folder.tree];
    for (const { patch } of this.entries) trees.push(withPatch(trees.at(-1) ?? '', patch));
    return trees;
  }

  private aheadOf(attempt: number): Entry[] {
    const position = this.entries.findIndex((entry) => entry.attempt === attempt);
    return this.entries.slice(0, position);
  }

  private baseOf(attempt: number): Tree {
    return this.aheadOf(attempt).reduce((tree, { patch }) => withPatch(tree, patch), this.folder.tree);
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
