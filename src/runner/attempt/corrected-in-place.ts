import { rebase } from '../../lanes/merge/rebase';
import { sameState, type FileChange, type Patch } from '../../workflow/patch';
import type { RunContext } from '../run-context';

/**
 * Work in place is judged on the real folder. If the user has rewritten it while it lay held, that version is what
 * gets proved, so it must also be what is stored, committed and undone.
 */
export async function asCorrectedInFolder(run: RunContext, work: Patch): Promise<Patch> {
  const corrected: Patch = [];
  for (const change of work) corrected.push({ ...change, after: await stateToKeep(run, change) });
  return corrected.filter(({ before, after }) => !sameState(before, after));
}

/** A file that still has the whole change keeps its stored state. Other edits to it are the user's own. */
async function stateToKeep({ project, content }: RunContext, change: FileChange): Promise<FileChange['after']> {
  const again = await rebase(project.root, [change], content);
  if (again.kind === 'refused') return change.after;
  if (again.kind === 'conflict') return again.conflicts[0]?.yours ?? null;
  const [missing] = again.patch;
  return missing ? missing.before : change.after;
}
