// The one place that decides whether a workflow is completed, after a run and after `baton prove` alike.
import { closeoutProblems, isResolved, provableUnits } from '../../playbook/closeout';
import type { WorkflowEvent } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import { isOnlyAnswered, type UnitState, type Workflow } from '../../workflow/state';

/** How a workflow stands once the proofs of `proved` have just been run. `obstacles` held its other work up. */
export function closingEvents(workflow: Workflow, proved: UnitState[], obstacles: Reason[] = []): WorkflowEvent[] {
  if (isOnlyAnswered(workflow)) return [{ type: 'completed' }];
  if (!workflow.approval || !isResolved(workflow)) return [{ type: 'stopped', obstacles }];
  if (closeoutProblems(workflow).length > 0) return [{ type: 'stopped', obstacles: [] }];
  if (workflow.phase === 'completed') return [];
  const ids = new Set(proved.map(({ spec }) => spec.unit));
  const provedAll = provableUnits(workflow).every(({ spec, proof }) => proof && ids.has(spec.unit));
  return [provedAll ? { type: 'completed' } : { type: 'stopped', obstacles: [{ kind: 'proofs_due' }] }];
}
