import type { CheckRun } from '../../checks/run-check';
import type { Tree } from './landing-line';

/** The runs of checks that are made or under way, by tree, so that one patch's "after" is the next one's "before". */
export class KnownRuns {
  private readonly byTree = new Map<Tree, Map<string, Promise<CheckRun | undefined>>>();
  /** Set while the checks are run for the first time, which tells the quick from the slow. */
  firstRun?: Promise<unknown>;

  /** Nothing if no such run was started, or if it did not finish. */
  async get(tree: Tree, command: string): Promise<CheckRun | undefined> {
    return this.byTree.get(tree)?.get(command);
  }

  set(tree: Tree, command: string, run: CheckRun | Promise<CheckRun | undefined>): void {
    const runs = this.byTree.get(tree) ?? new Map<string, Promise<CheckRun | undefined>>();
    // Whoever started the run reports its error.
    const settled = Promise.resolve(run).catch(() => undefined);
    this.byTree.set(tree, runs.set(command, settled));
  }

  keepOnly(trees: Tree[]): void {
    for (const tree of this.byTree.keys()) if (!trees.includes(tree)) this.byTree.delete(tree);
  }
}
