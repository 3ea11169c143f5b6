import type { WorkflowEvent } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import type { UnitState, Workflow } from '../../workflow/state';
import { retried } from '../settle/retry';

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

/** Holds that the user may have removed since, by adding a skill, installing a program or choosing to work in place. */
const WORTH_ANOTHER_LOOK: (Reason['kind'] | undefined)[] = [
  'missing_skills',
  'needs_in_place',
  'cannot_run',
  'not_started',
];

export const isWorthAnotherLook = ({ hold }: UnitState) => WORTH_ANOTHER_LOOK.includes(hold?.kind);

/** Looking costs no call. */
function lookAgain({ units }: Workflow): WorkflowEvent[] {
  return [...units.values()].filter(isWorthAnotherLook).map((unit) => retried(unit));
}
