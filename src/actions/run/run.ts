import * as z from 'zod';
import { AGENT_PROGRAMS } from '../../agents/catalog';
import type { Engine } from '../../runner/engine';
import { requireFolder } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { isRunnerAlive } from '../../store/lease';
import { reasonText } from '../../view/reasons';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { isReadyOnceApproved, standingOf } from '../../workflow/readiness';
import { isInlineOnly } from '../../workflow/roles';
import { isOnlyAnswered, openAttempt, openJobs, unitOf, type Workflow } from '../../workflow/state';
import { action, agentOptions, onUnit, onWorkflow } from '../action';
import { optionInputs, optionsIn } from '../approval/ask';
import { changedScopes } from '../look/staleness';
import { alreadyRunning, ownWorkflow, refuseIfAborted } from '../refusals';
import { retried } from '../settle/retry';
import { hasEndedSince } from './go-on';
import { isWorthAnotherLook, startRunning, startSettling, trySignInsAgain } from './start';

interface Start {
  id: string;
  background?: boolean;
  settled_at?: number;
}

/** Asks for the whole workflow to be run to closeout, or for one unit of it. */
export const run = action(
  {
    ...onWorkflow,
    ...agentOptions,
    ...optionInputs,
    unit: onUnit.unit.optional().describe('Run only this unit'),
    host: z.enum(AGENT_PROGRAMS).optional().describe('The host to give that unit to'),
  },
  (engine, input) => start(engine, input, (workflow) => dispatchEvents(workflow, input)),
  {
    outsideRun: true,
    ownProcess: 'starts_runner',
    approval(engine, input) {
      const { id, unit, host, agent, agent_command } = input;
      const workflow = startable(engine, input);
      if (isBeingPlanned(workflow)) return undefined;
      // Refuses a unit that cannot run, before the user is asked about it.
      dispatchEvents(workflow, input);
      const units = unit === undefined ? ({ kind: 'all' } as const) : ({ kind: 'dispatch', unit, host } as const);
      return { id, units, agent, agent_command, options: optionsIn(input) };
    },
  },
);

/** Goes on with what was asked for before: those units, on those hosts. */
export const resume = action(
  {
    ...onWorkflow,
    ...agentOptions,
    ...optionInputs,
    unit: onUnit.unit.optional().describe('A unit to run as well'),
    review: z.boolean().optional().describe('Show the terms even if all of them have been approved'),
    settled_at: z.int().optional().describe('The revision of a change that lets the run go on by itself'),
  },
  (engine, input) => start(engine, input, () => []),
  {
    outsideRun: true,
    ownProcess: 'starts_runner',
    approval(engine, input) {
      const { id, unit, review, agent, agent_command } = input;
      const workflow = startable(engine, input);
      // What was asked of a draft is the planner's or the analyst's work, which needs no approval.
      if (!workflow.approval && openJobs(workflow).length > 0) return undefined;
      return { id, units: { kind: 'continue', also: unit }, review, agent, agent_command, options: optionsIn(input) };
    },
  },
);

/** Runs the units that a follow-up has added or reopened, with whatever else was under way. */
export const runAdded = action(
  { ...onWorkflow, ...agentOptions, units: z.array(onUnit.unit).min(1), review: z.boolean().optional() },
  (engine, input) => start(engine, input, () => []),
  {
    outsideRun: true,
    ownProcess: 'starts_runner',
    approval(engine, input) {
      const { id, units, review, agent, agent_command } = input;
      startable(engine, input);
      return { id, units: { kind: 'added', units }, review, agent, agent_command };
    },
  },
);

function startable(engine: Engine, { id, background }: Start): Workflow {
  const workflow = ownWorkflow(engine, id);
  requireFolder(workflow);
  // An approval would change the terms under that runner.
  if (!background && isRunnerAlive(engine, workflow)) throw alreadyRunning(engine, id);
  if (isOnlyAnswered(workflow) && openJobs(workflow).length === 0)
    throw new Refusal(`The planner has answered, so nothing is to be run. To go on: baton follow-up ${id} TEXT`);
  if (workflow.units.size === 0 && !isBeingPlanned(workflow))
    throw new Refusal(`Workflow ${id} has no plan. To plan it again: baton replan ${id}`);
  return workflow;
}

/** There is nothing to approve yet. Going on means following the planner. */
const isBeingPlanned = (workflow: Workflow) =>
  !workflow.approval && openJobs(workflow).some((job) => job.settleWithin !== undefined);

/** `first` gives what is to be recorded before the run starts. */
async function start(
  engine: Engine,
  { id, background, settled_at }: Start,
  first: (workflow: Workflow) => WorkflowEvent[],
) {
  const workflow = ownWorkflow(engine, id);
  if (workflow.phase === 'completed' && (await changedScopes(engine, workflow)).size === 0) return { id };
  await submit(engine, id, {
    background,
    events(latest, runnerAlive) {
      if (settled_at !== undefined && hasEndedSince(latest, settled_at)) return [];
      refuseIfAborted(latest);
      if (runnerAlive && !background) throw alreadyRunning(engine, id);
      if (!latest.approval) return [...startSettling(latest, runnerAlive), ...trySignInsAgain(latest)];
      return [...first(latest), ...startRunning(latest)];
    },
  });
  return { id };
}

/** What must be recorded for a unit to be dispatched. Throws if it cannot be. */
function dispatchEvents(
  workflow: Workflow,
  { unit: id, host, agent, agent_command }: { unit?: string; host?: string; agent?: string; agent_command?: string },
): WorkflowEvent[] {
  if (id === undefined) return [];
  const unit = unitOf(workflow, id);
  const standing = standingOf(workflow, unit);
  if (standing.status === 'done') return [];
  if (isInlineOnly(unit.spec) && unit.next === 'new_attempt')
    throw new Refusal(`Version control work is only done inline: baton claim ${workflow.id} ${id}`);
  if (isReadyOnceApproved(standing) || openAttempt(unit) || isWorthAnotherLook(unit)) return [];
  // Naming a host for a unit that has failed is a Retry on that host.
  if (standing.status === 'failed' && (host ?? agent ?? agent_command)) return [retried(unit)];
  const why = standing.reason ? reasonText(standing.reason) : '';
  throw new Refusal(`Unit "${id}" cannot run: its status is ${standing.status}. ${why}`.trim());
}
