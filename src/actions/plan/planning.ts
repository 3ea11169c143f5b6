import * as z from 'zod';
import { editorModelChoice, HOSTS, type AgentChoice } from '../../agents/catalog';
import { queueJobs, queuePlanJob } from '../../playbook/planning';
import type { Engine } from '../../runner/engine';
import { loadPlaybook } from '../../runner/project/playbook';
import { requireFolder } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { HostBoard } from '../../runner/scheduling/host-board';
import { readSettings } from '../../store/settings';
import { reasonText } from '../../view/reasons';
import { editableUnit } from '../../workflow/edits';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { budgetSchema, idSchema, limitsSchema } from '../../workflow/plan-schema';
import { standingOf } from '../../workflow/readiness';
import { openJobs, type Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { SETTLES, action, agentOptions, onUnit, onWorkflow, words } from '../action';
import { chooseAgent, namedAgent, withKeysPutAway, type AgentOptions } from '../approval/agent-choice';
import { projectFolder, repo } from '../inputs/project-folder';
import { ownWorkflow, refuseIfAborted } from '../refusals';
import { checksInput, checksOfNew } from './checks';
import { requestFrom, type Document } from './document';
import { untilJobsEnd } from '../run/go-on';
import { startSettling, trySignInsAgain } from '../run/start';

/** With no agent program, the editor's language model does the planning. */
async function plannerFor(engine: Engine, options: AgentOptions, workflow?: Workflow): Promise<AgentChoice> {
  const board = new HostBoard(engine.env, () => readSettings(engine.store, engine.env), engine);
  const named = namedAgent(withKeysPutAway(engine, options), workflow) ?? workflow?.pendingRequest?.agent;
  const { choice, problems } = await chooseAgent(board, named, workflow);
  if (problems.length === 0) return choice;
  if (engine.languageModel && !options.agent) return editorModelChoice();
  throw new Refusal([...problems, 'With no agent, write the plan yourself and add it.'].join('\n'));
}

/** The agent that the user names for a draft is the one that they expect to run it, once they approve that. */
function rememberAgent(engine: Engine, workflow: Workflow, options: AgentOptions): WorkflowEvent[] {
  const agent = namedAgent(withKeysPutAway(engine, options), workflow);
  if (!agent || workflow.approval) return [];
  return [{ type: 'approval_asked', request: { ...workflow.pendingRequest, agent } }];
}

/** Queues jobs and, unless they are left to the background, waits for them. `errors` has those that gave up. */
export async function performJobs(
  engine: Engine,
  input: AgentOptions & { id: string; background?: boolean },
  jobs: (workflow: Workflow, agent: AgentChoice) => WorkflowEvent[],
) {
  const { id, background } = input;
  const known = ownWorkflow(engine, id);
  requireFolder(known);
  const agent = await plannerFor(engine, input, known);
  let earlierJobs = 0;
  await submit(engine, id, {
    background: background && agent.hosts.every((host) => HOSTS[host].outlivesRunner),
    events(workflow, runnerAlive) {
      refuseIfAborted(workflow);
      earlierJobs = workflow.jobs.size;
      return [
        ...rememberAgent(engine, workflow, input),
        ...startSettling(workflow, runnerAlive),
        ...trySignInsAgain(workflow),
        ...jobs(workflow, agent),
      ];
    },
  });
  const workflow = background ? ownWorkflow(engine, id) : await untilJobsEnd(engine, id);
  const queued = [...workflow.jobs.values()].slice(earlierJobs);
  return { id, errors: queued.flatMap(({ end }) => (end?.reason ? reasonText(end.reason) : [])) };
}

const documentInput = z.object({ text: z.string(), file: z.string().optional() });

function requestIn({ request: typed, from }: { request?: string; from?: Document }) {
  if (from) return requestFrom(from, typed);
  if (typed === undefined) throw new InputError('Say what you want, or name a document with --from.');
  return { title: typed, request: typed };
}

/** Stores a request as a draft with no units, after checking that someone can plan it. `plan` fills it in. */
export const request = action(
  {
    repo,
    request: words.optional(),
    from: documentInput.optional(),
    budget: budgetSchema.optional(),
    checks: checksInput,
    ...agentOptions,
  },
  async (engine, input) => {
    const folder = projectFolder(input.repo);
    const { title, request: text } = requestIn(input);
    loadPlaybook(folder, engine.env);
    await plannerFor(engine, input);
    const draft = {
      title: clip(oneLine(title), 80),
      budget: input.budget,
      requirements: [],
      limits: limitsSchema.parse({}),
      units: [],
    };
    const checks = await checksOfNew(engine, folder, draft, input.checks);
    return { id: (await engine.store.create({ repo: folder, checks, draft, request: text })).id };
  },
  { outsideRun: true },
);

/** Plans a request, then refines and splits until every unit can run or has a question for the user. */
export const plan = action(
  { ...onWorkflow, ...agentOptions },
  (engine, input) =>
    performJobs(engine, input, (workflow, agent) => {
      const { units, jobs } = workflow;
      const isUnderWay = openJobs(workflow).length > 0;
      if (units.size > 0 && !isUnderWay) throw new Refusal(`Workflow ${input.id} already has a plan.`);
      // A planner that outlived its runner is followed, not paid for again.
      if (isUnderWay) return [];
      const id = jobs.size === 0 ? 'plan' : `plan-${jobs.size + 1}`;
      return [queuePlanJob(workflow, id, agent)];
    }),
  { outsideRun: true },
);

function requireFree(workflow: Workflow, id: string): string {
  if (editableUnit(workflow, id).job) throw new Refusal(`The analyst is already working on "${id}".`);
  return id;
}

function unclearUnits(workflow: Workflow): string[] {
  return [...workflow.units.values()]
    .filter((unit) => !unit.job && unit.spec.open_questions.length === 0)
    .filter((unit) => standingOf(workflow, unit).status === 'needs_refinement')
    .map(({ spec }) => spec.unit);
}

/** Has the analyst refine these units; by default, in batches, all that need it and have no question for the user. */
export const refine = action(
  { ...onWorkflow, units: z.array(idSchema).default([]), note: words.optional(), ...agentOptions },
  (engine, input) =>
    performJobs(engine, input, (workflow, agent) => {
      const named = [...new Set(input.units)].map((id) => requireFree(workflow, id));
      const ids = named.length > 0 ? named : unclearUnits(workflow);
      if (ids.length > 0) return queueJobs(workflow, { refine: ids }, { agent, note: input.note });
      throw new Refusal(
        'No unit needs refinement, apart from any with a question for you. Name a unit to refine it anyway.',
      );
    }),
  SETTLES,
);

/** Has the analyst split a unit. */
export const split = action(
  { ...onUnit, note: words.optional(), ...agentOptions },
  (engine, input) =>
    performJobs(engine, input, (workflow, agent) =>
      queueJobs(workflow, { split: [requireFree(workflow, input.unit)] }, { agent, note: input.note }),
    ),
  SETTLES,
);
