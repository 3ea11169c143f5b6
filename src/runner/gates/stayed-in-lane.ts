import { isWriter } from '../../workflow/plan';
import { PASS, hold, type Gate } from './gate';

/** Did the agent work in its lane? In a copy it can follow an absolute path into the real folder, and would do so again. */
export const stayedInLane: Gate = async ({ run, spec, attempt, changes, scopeStamp }) => {
  const isCopy = attempt.place.kind === 'lane' && run.workflow.approval?.request.sandbox !== 'sealed';
  if (!isCopy || !isWriter(spec) || attempt.reopened || changes.patch.length > 0) return PASS;
  if (scopeStamp === attempt.start?.scopeStamp) return PASS;
  const paths = await run.observer().writtenSince(spec.scope, attempt.claimedAt);
  return hold({ kind: 'edited_real_folder', paths: paths.length > 0 ? paths : spec.scope });
};
