// Whether a run goes on once the user has settled something.
import { setTimeout as sleep } from 'node:timers/promises';
import { isResolved } from '../../playbook/closeout';
import type { Engine } from '../../runner/engine';
import { isRunnerAlive } from '../../store/lease';
import { isWriter } from '../../workflow/plan';
import { isReadyOnceApproved, requestedUnits, standingOf } from '../../workflow/readiness';
import { callsAgents } from '../../workflow/run-request';
import { isOver, openAttempt, openJobs, unitOf, wantsRunner, type Workflow } from '../../workflow/state';
import { ownWorkflow } from '../refusals';

const POLL_MS = 100;

/** Resolves when no job is open, or no runner is left to end one. */
export async function untilJobsEnd(engine: Engine, id: string): Promise<Workflow> {
  for (;;) {
    const workflow = ownWorkflow(engine, id);
    if (openJobs(workflow).length === 0 || !isRunnerAlive(engine, workflow) || engine.signal?.aborted) return workflow;
    await sleep(POLL_MS);
  }
}

/** `unit` is one that the user has just asked to have tried again. After Stop, it alone is started. */
export async function whatGoesOn(
  engine: Engine,
  id: string,
  unit?: string,
): Promise<'request' | 'only_unit' | 'nothing'> {
  const workflow = await untilJobsEnd(engine, id);
  if (!workflow.approval || !callsAgents(workflow.approval.request) || isOver(workflow)) return 'nothing';
  const unitCanStart = unit !== undefined && isReadyOnceApproved(standingOf(workflow, unitOf(workflow, unit)));
  if (workflow.resumes === 'when_asked') return unitCanStart ? 'only_unit' : 'nothing';
  return unitCanStart || hasWorkAtHand(workflow) ? 'request' : 'nothing';
}

/** Whether the user has stopped the run since a change, or a runner has seen that change and closed out. */
export function hasEndedSince(workflow: Workflow, revision: number): boolean {
  if (wantsRunner(workflow) || workflow.haltRevision <= revision) return false;
  // A runner that was only settling stops with units still to run.
  return workflow.phase !== 'stopped' || isResolved(workflow);
}

function hasWorkAtHand(workflow: Workflow): boolean {
  const units = [...workflow.units.values()];
  // Then it is time for the review, or for closeout.
  const writersAreDone = units.every(({ spec, resolution }) => resolution || !isWriter(spec));
  return (
    writersAreDone ||
    requestedUnits(workflow).some((unit) => openAttempt(unit) || isReadyOnceApproved(standingOf(workflow, unit)))
  );
}
