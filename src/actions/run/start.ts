import type { WorkflowEvent } from '../../workflow/events';
import type { Workflow } from '../../workflow/state';

/** Asks for a runner that gives no unit to an agent. One that is already running the request goes on doing so. */
export function startSettling(workflow: Workflow, runnerAlive: boolean): WorkflowEvent[] {
  return runnerAlive && workflow.phase === 'running' ? [] : [{ type: 'started', phase: 'settling' }];
}

export function startRunning(workflow: Workflow): WorkflowEvent[] {
  return [{ type: 'started', phase: 'running' }, ...trySignInsAgain(workflow), ...lookAgain(workflow)];
}

/** The user may have signed in or mended the host since. One that still refuses is paused again, at no attempt. */
export function trySignInsAgain({ pausedHosts }: Workflow): WorkflowEvent[] {
  return [...pausedHosts].flatMap(([host, { until }]) => (until === undefined ? { type: 'host_resumed', host } : []));
}

/** Looking costs no call, and the user may have added the skill or chosen to work in place. */
function lookAgain({ units }: Workflow): WorkflowEvent[] {
  return [...units].flatMap(([unit, { hold, guidance }]) =>
    hold?.kind === 'missing_skills' || hold?.kind === 'needs_in_place'
      ? { type: 'unit_reopened', unit, next: 'new_attempt', note: guidance }
      : [],
  );
}
