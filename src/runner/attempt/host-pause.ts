import type { Fault } from '../../agents/run';
import type { WorkflowEvent } from '../../workflow/events';
import type { Attempt, Workflow } from '../../workflow/state';

const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Pauses a host that is limited or signed out. With no time given, the pause doubles while the limit lasts. */
export function hostPause(workflow: Workflow, attempt: Attempt, fault: Fault | undefined): WorkflowEvent[] {
  if (!fault || fault.kind === 'error') return [];
  const { host } = attempt.route;
  const earlier = workflow.attempts.filter(
    (each) => each.route.host === host && each.agent && each.agent.at < attempt.claimedAt,
  );
  const refusedInARow = earlier.length - 1 - earlier.findLastIndex((each) => !each.agent?.cutShort);
  const wait = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** refusedInARow);
  const until =
    fault.kind === 'rate_limit' ? Math.max(fault.retryAt ?? Date.now() + wait, Date.now() + 1000) : undefined;
  return [{ type: 'host_paused', host, reason: fault.message, until }];
}
