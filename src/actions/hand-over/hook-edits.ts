// A commit hook may reformat the files that Baton has changed. Unless Baton follows that, the proofs of those files go
// stale, and Undo finds lines that it did not write.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from '../../commits/repository';
import { chunksOf, hashChunks, lstatIfPresent } from '../../lanes/disk/files';
import type { RunContext } from '../../runner/run-context';
import { landedInOrder } from '../../workflow/changes';
import type { WorkflowEvent } from '../../workflow/events';
import type { FileChange } from '../../workflow/patch';

/** The files that a workflow has landed, as they were before a commit. */
export class LandedFiles {
  private constructor(
    private readonly run: RunContext,
    private readonly hashes: Map<string, string | undefined>,
  ) {}

  static async of(run: RunContext): Promise<LandedFiles> {
    const files = landedInOrder([...run.workflow.units.values()]).flatMap((patch) => patch.files);
    const hashes = new Map<string, string | undefined>();
    for (const file of new Set(files)) hashes.set(file, await hashOf(run, file));
    return new LandedFiles(run, hashes);
  }

  async changedSince(): Promise<string[]> {
    const changed: string[] = [];
    for (const [file, hash] of this.hashes) if ((await hashOf(this.run, file)) !== hash) changed.push(file);
    return changed;
  }

  /**
   * Makes the new form of these files part of the patches that last wrote them. A file is passed over if the user may
   * have had a hand in it: it had changed before the commit, or it differs from what was committed.
   */
  async adopt(changed: string[], repository: Repository): Promise<void> {
    const { run } = this;
    const uncommitted = await repository.unstagedPaths();
    const left = new Set(changed.filter((file) => !uncommitted.has(repository.prefix + file) && isFile(run, file)));
    const newestFirst = [...run.workflow.units]
      .flatMap(([unit, { landed }]) => landed.map((ref) => ({ unit, ref })))
      .sort((a, b) => b.ref.revision - a.ref.revision);

    const events: WorkflowEvent[] = [];
    for (const { unit, ref } of newestFirst) {
      const own = new Set(ref.files.filter((file) => left.has(file)));
      if (own.size === 0) continue;
      for (const file of own) left.delete(file);
      const patch = run.content.getPatch(ref).map((change) => (own.has(change.path) ? this.updated(change) : change));
      const now = run.content.putPatch(patch);
      if (now.hash === ref.hash) continue;
      events.push({ type: 'reformatted', landing: randomUUID(), unit, patch: { was: ref.hash, now } });
    }
    await run.journal.record(...events);
  }

  private updated(change: FileChange): FileChange {
    const { project, content } = this.run;
    const { after } = change;
    if (after?.kind !== 'file' || after.hash !== this.hashes.get(change.path)) return change;
    const hash = content.put(fs.readFileSync(path.join(project.root, change.path)));
    return { ...change, after: { ...after, hash } };
  }
}

const isFile = ({ project }: RunContext, file: string) => lstatIfPresent(path.join(project.root, file))?.isFile();

async function hashOf(run: RunContext, file: string): Promise<string | undefined> {
  return isFile(run, file) ? hashChunks(chunksOf(path.join(run.project.root, file))) : undefined;
}
