// Settling the lines that the user and an agent both changed.
import fs from 'node:fs';
import { mergeStates } from '../../lanes/merge/merge-file';
import { rebase } from '../../lanes/merge/rebase';
import type { RunContext } from '../../runner/run-context';
import { Refusal } from '../../workflow/errors';
import { sameState, type Conflict, type FileChange, type FileState, type Patch } from '../../workflow/patch';
import { mergeCopyOf } from './merge-copies';

type Side = 'yours' | 'agents';

/**
 * The work with each conflicting file merged, as a change to the user's version of it. A side gets only the lines that
 * conflict. `byHand` is what the user has written there since, to merge the two themselves.
 */
export async function settleConflicts(run: RunContext, held: Patch, conflicts: Conflict[], keep: Side | undefined) {
  const work: Patch = [];
  const byHand: Patch = [];
  for (const change of held) {
    const conflict = conflicts.find(({ path }) => path === change.path);
    const fromCopy = conflict && mergedInCopy(run, change, conflict, keep);
    if (fromCopy) {
      work.push(...fromCopy);
      continue;
    }
    const merge = conflict && (await mergeByHand(run, change, conflict));
    const side = keep ?? (merge && 'yours');
    if (merge && side === 'yours') byHand.push(merge);
    work.push(...(conflict && side ? await withSide(run, change, side) : [change]));
  }
  return { work, byHand };
}

/** The change that makes the user's file what they merged in its copy. Nothing, if they have not merged it there. */
function mergedInCopy(run: RunContext, change: FileChange, conflict: Conflict, keep?: Side): Patch | undefined {
  const file = mergeCopyOf(run, change, conflict);
  if (file.state === 'partly_merged' && !keep)
    throw new Refusal(`${file.path} is not merged yet: ${file.copy} still has a marker in line ${file.line}.`);
  const { path, yours, agents } = conflict;
  if (file.state !== 'merged') return undefined;
  // The copy holds only text. The file's mode is merged as it would be for either side.
  const merged = mergeStates({ base: change.before, yours, agents }, run.content, 'yours');
  if (merged?.kind !== 'file') return undefined;
  const after = { ...merged, hash: run.content.put(fs.readFileSync(file.copy)) };
  return sameState(yours, after) ? [] : [{ path, before: yours, after }];
}

async function withSide({ project, content }: RunContext, change: FileChange, keep: Side): Promise<Patch> {
  const rebased = await rebase(project.root, [change], content, { keep });
  // What cannot land at all is left for the gates to say so.
  return 'patch' in rebased ? rebased.patch : [change];
}

/**
 * The user has merged by hand if they have since rewritten the very lines that they had edited. Edits elsewhere, and
 * taking their edit back, leave their earlier version free of conflict with the file as it is now.
 */
async function mergeByHand(run: RunContext, { path, before }: FileChange, { yours }: Conflict) {
  const rebased = await rebase(run.project.root, [{ path, before, after: yours }], run.content);
  const now: FileState | null | undefined = rebased.kind === 'conflict' ? rebased.conflicts[0]?.yours : undefined;
  if (now === undefined || sameState(now, yours)) return undefined;
  return { path, before: yours, after: now } satisfies FileChange;
}
