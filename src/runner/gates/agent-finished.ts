import type { AgentResult } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import type { Attempt } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import type { Candidate } from './candidate';
import { PASS, hold, type Gate } from './gate';

const whyOf = ({ uncertainty, handoff }: AgentResult) => clip(oneLine(uncertainty || handoff?.reason || ''), 600);

/** Does the agent say that it is done? */
export const agentFinished: Gate = (candidate) => {
  const result = candidate.attempt.agent?.result;
  if (!result || result.status === 'done') return PASS;
  // It gave up over the proof, so the proof that the user has settled on decides.
  if (result.proposed_proof && isDisputeSettled(candidate.attempt)) return PASS;
  const dispute = disputeIn(candidate);
  return dispute ? hold(dispute) : hold({ kind: 'given_back', status: result.status, why: whyOf(result) }, PASS);
};

/** The agent's offer of another proof, if there is work for that proof to judge. */
export function disputeIn({ attempt, spec, changes }: Candidate): Reason | undefined {
  const result = attempt.agent?.result;
  const proposed = result?.proposed_proof?.trim();
  if (!result || !proposed || proposed === spec.proof?.positive || changes.patch.length === 0) return undefined;
  return isDisputeSettled(attempt) ? undefined : { kind: 'proof_disputed', proposed, why: whyOf(result) };
}

/** The user has taken the offered proof, or has had the work judged again by their own. */
const isDisputeSettled = ({ reopened, waived }: Attempt) =>
  reopened === 'judge_again' || waived.includes('proof_disputed');
