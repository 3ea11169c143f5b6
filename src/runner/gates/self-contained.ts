import { invertPatch } from '../../workflow/patch';
import { isWriter } from '../../workflow/plan';
import { failureOf } from '../../workflow/proof-status';
import { setUpAndProve } from '../commands/proofs';
import { experimentOn } from '../evidence/subject';
import { PASS, hold, type Gate } from './gate';

/**
 * Does the proof hold without the new files outside the scope? They are no part of the patch, so no commit would have
 * them. A lane sets them aside before the proof, but in place they were still there.
 */
export const isSelfContained: Gate = async (candidate) => {
  const { run, spec, attempt, changes } = candidate;
  if (attempt.place.kind !== 'in_place' || !isWriter(spec) || !spec.proof?.positive) return PASS;
  if (changes.strays.length === 0) return PASS;
  return experimentOn(candidate, async ({ lane }) => {
    await lane.apply(invertPatch(changes.strays), run.content, run.signal);
    const failure = failureOf(await setUpAndProve(run, spec, lane));
    const paths = changes.strays.map(({ path }) => path);
    return failure ? hold({ kind: 'proof_may_need_files', paths, failure }) : PASS;
  });
};
