import { isWriter } from '../../workflow/plan';
import { PASS, hold, type Gate } from './gate';

/** Has the user seen the patch, if they asked to see each one before it lands? */
export const patchReviewed: Gate = ({ run, spec, attempt }) => {
  const isWanted = run.workflow.approval?.request.options.reviewPatches;
  return isWanted && isWriter(spec) && attempt.place.kind === 'lane' ? hold({ kind: 'patch_review' }, PASS) : PASS;
};
