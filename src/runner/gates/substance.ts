import { isWriter } from '../../workflow/plan';
import { PASS, fail, hold, type Gate } from './gate';

/** Is there anything to judge: a change from a writer, and from any other unit a result that cites real files? */
export const hasSubstance: Gate = ({ spec, unit, attempt, changes }) => {
  const { result, resultProblem, error } = attempt.agent ?? {};
  const crash = error !== undefined && !result ? fail({ kind: 'agent_failed', message: error }) : undefined;
  if (isWriter(spec)) {
    // Settling a conflict may leave nothing of the patch, and then the proof decides.
    if (changes.patch.length > 0 || attempt.waived.includes('conflict')) return PASS;
    // Another call would find the same. Whether the work exists or the proof is too weak, only the user can say.
    const endedWell = result !== undefined || attempt.agent?.exitCode === 0;
    // A follow-up's proof always holds before it, which says nothing of what the user now asks.
    const mayBeBuilt = unit.baseline?.verdict === 'holds' && spec.origin?.follows === undefined;
    if (endedWell && mayBeBuilt) return hold({ kind: 'already_built' });
    return crash ?? fail({ kind: 'no_changes', resultProblem: result ? undefined : resultProblem });
  }
  if (!result) return crash ?? fail({ kind: 'no_result', resultProblem });
  const { groundless, badCitations = [] } = attempt.capture ?? {};
  return groundless ? fail({ kind: 'groundless', citations: badCitations }) : PASS;
};
