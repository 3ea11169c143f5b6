import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { editorModelChoice, HOSTS, type AgentChoice } from '../../agents/catalog';
import { PLANNING_CALLS, queueJobs } from '../../playbook/planning';
import type { Engine } from '../../runner/engine';
import { HostBoard } from '../../runner/scheduling/host-board';
import { loadPlaybook } from '../../runner/project/playbook';
import { requireFolder } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { readSettings } from '../../store/settings';
import { editableUnit } from '../../workflow/edits';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { budgetSchema, idSchema, limitsSchema } from '../../workflow/plan-schema';
import { standingOf } from '../../workflow/readiness';
import type { Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { action, agentOptions, onUnit, onWorkflow, words } from '../action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted } from '../refusals';
import { chooseAgent, type AgentOptions } from '../approval/agent-choice';
import { isRunnerAlive } from '../look/observe';
import { projectFolder, repo } from '../inputs/project-folder';
import { started } from '../run/run';

/** With no agent program, the editor's language model does the planning. */
async function plannerFor(engine: Engine, options: AgentOptions, workflow?: Workflow): Promise<AgentChoice> {
  refuseFromInsideRun(engine);
  const settings = readSettings(engine.store, engine.env);
  const { choice, problems } = await chooseAgent(new HostBoard(engine.env, () => settings), options, workflow);
  if (problems.length === 0) return choice;
  if (engine.languageModel && !options.agent) return editorModelChoice();
  throw new Refusal([...problems, 'With no agent, write the plan yourself and add it.'].join('\n'));
}

/** Queues jobs and, unless they are left to the background, waits for them. `errors` has those that gave up. */
async function perform(
  engine: Engine,
  input: AgentOptions & { id: string; background?: boolean },
  jobs: (workflow: Workflow, agent: AgentChoice) => WorkflowEvent[],
) {
  const { id, background } = input;
  const known = ownWorkflow(engine, id);
  requireFolder(known);
  const agent = await plannerFor(engine, input, known);
  const journal = engine.store.journal(id);
  let earlier = 0;
  await submit(engine, id, {
    background: background && agent.hosts.every((host) => HOSTS[host].outlivesRunner),
    events(workflow, runnerAlive) {
      refuseIfAborted(workflow);
      earlier = workflow.jobs.size;
      return [started(workflow, runnerAlive), ...jobs(workflow, agent)];
    },
  });
  const mine = () => [...journal.read().jobs.values()].slice(earlier);
  while (
    !background &&
    mine().some((job) => !job.end) &&
    isRunnerAlive(engine, journal.read()) &&
    !engine.signal?.aborted
  )
    await sleep(100);
  return { id, errors: mine().flatMap((job) => job.end?.error ?? []) };
}

/** Stores a request as a draft with no units, after checking that someone can plan it. `plan` fills it in. */
export const request = action(
  { repo, request: words, budget: budgetSchema.optional(), ...agentOptions },
  async (engine, input) => {
    const folder = projectFolder(input.repo);
    loadPlaybook(folder, engine.env);
    await plannerFor(engine, input);
    const draft = {
      title: clip(oneLine(input.request), 80),
      budget: input.budget,
      requirements: [],
      limits: limitsSchema.parse({}),
      units: [],
    };
    return { id: (await engine.store.create({ repo: folder, draft, request: input.request })).id };
  },
);

/** Plans a request, then refines and splits until every unit can run or has a question for the user. */
export const plan = action({ ...onWorkflow, ...agentOptions }, async (engine, input) => {
  return perform(engine, input, (workflow, agent) => {
    const { units, jobs, attempts } = workflow;
    if (units.size > 0 || [...jobs.values()].some((job) => !job.end && isRunnerAlive(engine, workflow))) {
      throw new Refusal(`Workflow ${input.id} already has a plan, or is being planned.`);
    }
    // A planner that outlived its runner is followed, not paid for again.
    if ([...jobs.values()].some((job) => !job.end)) return [];
    const id = jobs.size === 0 ? 'plan' : `plan-${jobs.size + 1}`;
    return [
      {
        type: 'job_queued',
        job: { id, kind: 'plan', units: [], agent, settleWithin: attempts.length + PLANNING_CALLS },
      },
    ];
  });
});

function requireFree(workflow: Workflow, id: string): string {
  if (editableUnit(workflow, id).job) throw new Refusal(`The analyst is already working on "${id}".`);
  return id;
}

/** Has the analyst refine these units; by default, in batches, all that need it and have no question for the user. */
export const refine = action(
  { ...onWorkflow, units: z.array(idSchema).default([]), note: words.optional(), ...agentOptions },
  async (engine, input) => {
    return perform(engine, input, (latest, agent) => {
      const unclear = [...latest.units.values()]
        .filter(
          (unit) =>
            !unit.job &&
            unit.spec.open_questions.length === 0 &&
            standingOf(latest, unit).status === 'needs_refinement',
        )
        .map(({ spec }) => spec.unit);
      const ids = input.units.length > 0 ? [...new Set(input.units)].map((id) => requireFree(latest, id)) : unclear;
      if (ids.length === 0)
        throw new Refusal(
          'No unit needs refinement, apart from any with a question for you. Name a unit to refine it anyway.',
        );
      return queueJobs(latest, { refine: ids }, { agent, note: input.note });
    });
  },
);

/** Has the analyst split a unit. */
export const split = action({ ...onUnit, note: words.optional(), ...agentOptions }, async (engine, input) => {
  return perform(engine, input, (latest, agent) =>
    queueJobs(latest, { split: [requireFree(latest, input.unit)] }, { agent, note: input.note }),
  );
});
