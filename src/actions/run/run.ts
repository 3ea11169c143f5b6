import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { AGENT_PROGRAMS, type AgentProgram } from '../../agents/catalog';
import { closeoutProblem, isResolved, provableUnits } from '../../playbook/closeout';
import { endTagged } from '../../process/tree';
import { leaveProject } from '../../runner/scheduling/claims';
import type { Engine } from '../../runner/engine';
import { reprove } from '../../runner/closeout/reprove';
import { openRun, requireFolder } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { missingApproval, standingOf } from '../../workflow/readiness';
import { isInlineOnly } from '../../workflow/roles';
import { openAttempt, unitOf, type Workflow } from '../../workflow/state';
import { action, agentOptions, change, onUnit, onWorkflow } from '../action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted, requireApproval, alreadyRunning } from '../refusals';
import { changedScopes, isRunnerAlive } from '../look/observe';

/** Asks for a runner. One that is already running everything goes on doing so. */
export function started(workflow: Workflow, runnerAlive: boolean, all = false): WorkflowEvent {
  return { type: 'started', all: all || (runnerAlive && workflow.runsAll) };
}

/** Runs or resumes an approved workflow to closeout, or runs one unit of it. */
export const run = action(
  {
    ...onWorkflow,
    unit: onUnit.unit.optional().describe('Run only this unit'),
    host: z.enum(AGENT_PROGRAMS).optional().describe('The approved host to give that unit to'),
    background: agentOptions.background,
  },
  async (engine, { id, unit, host, background }) => {
    refuseFromInsideRun(engine);
    const workflow = ownWorkflow(engine, id);
    requireFolder(workflow);
    if (workflow.status === 'completed' && (await changedScopes(engine, workflow)).size === 0) return { id };
    await submit(engine, id, {
      background,
      events(latest, runnerAlive) {
        refuseIfAborted(latest);
        requireApproval(latest);
        if (runnerAlive && !background) throw alreadyRunning(engine, id);
        const dispatch = unit === undefined ? [] : dispatchOf(latest, unit, host);
        return [started(latest, runnerAlive, unit === undefined), ...secondLooks(latest), ...dispatch];
      },
    });
    return { id };
  },
);

function dispatchOf(workflow: Workflow, id: string, host: AgentProgram | undefined): WorkflowEvent[] {
  const unit = unitOf(workflow, id);
  const { status, reason } = standingOf(workflow, unit);
  if (status === 'done') return [];
  if (isInlineOnly(unit.spec) && !unit.unjudged)
    throw new Refusal(`Version control work is only done inline: baton claim ${workflow.id} ${id}`);
  if (status !== 'ready' && !openAttempt(unit) && unit.hold?.kind !== 'skill') {
    throw new Refusal(`Unit "${id}" cannot run: its status is ${status}. ${reason ?? ''}`.trim());
  }
  return [{ type: 'dispatch_requested', unit: id, host }];
}

/** The user may have signed in or added a skill since, and looking again costs nothing. */
function secondLooks({ pausedHosts, units }: Workflow): WorkflowEvent[] {
  return [
    ...[...pausedHosts].flatMap(([host, { until }]) =>
      until === undefined ? [{ type: 'host_resumed', host } as const] : [],
    ),
    ...[...units].flatMap(([unit, { hold }]) =>
      hold?.kind === 'skill' ? [{ type: 'unit_reopened', unit } as const] : [],
    ),
  ];
}

// Agents get 3 s between SIGTERM and SIGKILL. A runner that takes much longer is not listening.
const RUNNER_PATIENCE_MS = 4000;
const GIVE_UP_MS = 60_000;

/** Ends every agent and command of a workflow, keeps their work, and resolves when they are gone. */
export async function halt(engine: Engine, id: string, last?: WorkflowEvent): Promise<void> {
  const { store } = engine;
  // With no live runner, this process becomes one that finds the workflow halted, and winds its attempts up.
  await submit(engine, id, { events: ({ halted }) => (last ? [last] : halted ? [] : [{ type: 'paused' }]) });
  const began = Date.now();
  for (
    let forced = false;
    isRunnerAlive(engine, store.journal(id).read()) && store.journal(id).read().halted;
    await sleep(20)
  ) {
    const waited = Date.now() - began;
    if (waited > GIVE_UP_MS) throw new Refusal(`The agents of ${id} are stopped, but its runner does not answer.`);
    if (waited < RUNNER_PATIENCE_MS || forced) continue;
    await endTagged(store.processTag(id));
    forced = true;
  }
}

/** Pauses a workflow. Attempts that are cut short are not counted, and `run` goes on from there. */
export const stop = action(onWorkflow, async (engine, { id }) => {
  try {
    await halt(engine, ownWorkflow(engine, id).id);
  } catch (error) {
    // A full disk or a damaged journal must not keep the agents spending.
    await endTagged(engine.store.processTag(id));
    throw error;
  }
  return { id };
});

/** Runs the proofs of done units, or of one, in the real folder. */
export const prove = action(
  { ...onWorkflow, unit: onUnit.unit.optional().describe('Prove only this unit') },
  async (engine, input) => {
    refuseFromInsideRun(engine);
    const workflow = ownWorkflow(engine, input.id);
    const wanted = input.unit === undefined ? undefined : unitOf(workflow, input.unit);
    const units = provableUnits(workflow).filter((unit) => !wanted || unit === wanted);
    if (wanted && units.length === 0)
      throw new Refusal(`Unit "${input.unit}" has no proof to run: it is not done, or has no proof command.`);
    if (units.length > 0) requireApproval(workflow);
    const unapproved = units.flatMap(({ spec }) => missingApproval(workflow, spec) ?? []);
    if (unapproved[0]) throw new Refusal(unapproved[0]);

    const context = openRun(engine, input.id);
    await reprove(context, units);
    await change(engine, input, (latest) => verdictAfterProofs(engine, latest, !wanted));
    if (context.workflow.status === 'completed') await leaveProject(context);
    const failed = units.filter(({ proof }) => proof?.verdict !== 'holds').map(({ spec }) => spec.unit);
    return { id: input.id, proved: units.length - failed.length, failed };
  },
);

/** Running all proofs of a resolved workflow is a closeout. One proof can only take completion away. */
function verdictAfterProofs(engine: Engine, workflow: Workflow, ranAll: boolean): WorkflowEvent[] {
  if (!isResolved(workflow) || workflow.status === 'aborted' || isRunnerAlive(engine, workflow)) return [];
  const reason = closeoutProblem(workflow);
  if (reason !== undefined) return reason === workflow.reason ? [] : [{ type: 'stopped', reason }];
  if (workflow.status === 'completed') return [];
  return [ranAll ? { type: 'completed' } : { type: 'stopped', reason: 'Run all proofs to close it out.' }];
}
