import { launchEndedAt } from '../../process/follow';
import type { WorkflowEvent } from '../../workflow/events';
import type { Attempt } from '../../workflow/state';
import type { RunContext } from '../run-context';
import { whereabouts } from './agent-call';

/** Records since when an attempt lay idle after its runner died. An agent that is still at work has lost no time. */
export function takeOver(run: RunContext, attempt: Attempt): WorkflowEvent[] {
  const idleSince =
    attempt.phase === 'running' ? launchEndedAt(whereabouts(run, attempt).folder) : attempt.phases.at(-1)?.at;
  return idleSince === undefined ? [] : [{ type: 'taken_over', attempt: attempt.id, idleSince }];
}
