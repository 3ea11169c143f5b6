import { clip, oneLine } from '../../workflow/words';
import { PASS, hold, type Gate } from './gate';

/** Does the agent say that it is done? */
export const agentFinished: Gate = ({ attempt }) => {
  const result = attempt.agent?.result;
  if (!result || result.status === 'done') return PASS;
  const why = clip(oneLine(result.uncertainty || result.handoff?.reason || ''), 600);
  return hold({ kind: 'given_back', status: result.status, why }, PASS);
};
