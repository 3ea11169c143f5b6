// A lane holds the project and the patch, and nothing else of the agent's. In place, the proof may have passed thanks to
// something that no commit of the patch would have.
import { rebase } from '../../lanes/merge/rebase';
import { invertPatch } from '../../workflow/patch';
import { isWriter } from '../../workflow/plan';
import { failureOf } from '../../workflow/proof-status';
import { setUpAndProve } from '../commands/proofs';
import { experimentOn } from '../evidence/subject';
import type { Candidate } from './candidate';
import { PASS, hold, inconclusive, type Gate, type Verdict } from './gate';

/** Was it the patch that made the proof hold? */
export const isSelfContained: Gate = async (candidate) => {
  const { spec, attempt, changes } = candidate;
  if (attempt.place.kind !== 'in_place' || !isWriter(spec) || !spec.proof?.positive) return PASS;
  const withoutStrays = changes.strays.length > 0 ? await proveWithoutStrays(candidate) : PASS;
  if (withoutStrays.answer === 'hold') return withoutStrays;
  const paths = attempt.reopened ? await rewrittenFiles(candidate) : [];
  return paths.length > 0 ? inconclusive({ kind: 'rewritten_in_place', paths }) : PASS;
};

function proveWithoutStrays(candidate: Candidate): Promise<Verdict> {
  const { run, spec, changes } = candidate;
  return experimentOn(candidate, async ({ lane }) => {
    await lane.apply(invertPatch(changes.strays), run.content, run.signal);
    const failure = failureOf(await setUpAndProve(run, spec, lane));
    const paths = changes.strays.map(({ path }) => path);
    return failure ? hold({ kind: 'proof_may_need_files', paths, failure }) : PASS;
  });
}

/** The files that no longer have all of the patch's lines. The new lines are the user's, and Undo must leave them. */
async function rewrittenFiles({ run, patch }: Candidate): Promise<string[]> {
  const again = await rebase(run.project.root, patch, run.content);
  if (again.kind === 'refused') return [];
  return (again.kind === 'conflict' ? again.conflicts : again.patch).map(({ path }) => path);
}
