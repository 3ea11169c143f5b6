// The actions that an agent may take. Each tool picks its inputs from its action's, so that a new option of an
// action is the user's alone until it is named here.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { actions as act } from '../actions';
import { projectFolder } from '../actions/inputs/project-folder';
import { NO_TASKS } from '../formats/plan-error';
import type { Engine } from '../runner/engine';
import { isRunnerAlive } from '../store/lease';
import { InputError } from '../workflow/errors';
import { UNIT_STATUSES } from '../workflow/readiness';
import { clip } from '../workflow/words';
import addPlanText from './add-plan.md';
import { PAGE, first, lines, listAnswer, needsAnswer, outcomeAnswer, unitAnswer, workflowAnswer } from './answers';
import { READS, RECORDS, RUNS, tool, type Tool } from './tool';

// Clients commonly give a call up after 60 s.
const LONGEST_WAIT_S = 50;
// In characters. A pull request's description on GitHub holds 65,536.
const LONGEST_REPORT = 60_000;

const PLAN_IT_YOURSELF =
  'Only the user runs that. You can write the Baton plan yourself: pass it as text, and this as document.';

const standing = async (engine: Engine, id: string) => workflowAnswer(engine, await act.status(engine, { id }));

export const TOOLS: Record<string, Tool> = {
  add_plan: tool(
    { title: 'Add a plan', description: addPlanText.trim(), annotations: RECORDS },
    {
      ...act.add.input.pick({ file: true, text: true, tag: true, document: true }).shape,
      repo: act.add.input.shape.repo.optional().describe("The project's folder, if not the current one"),
    },
    async (engine, { repo = '.', file, ...input }) => {
      if (file !== undefined && input.text !== undefined) throw new InputError('Give file or text, not both.');
      const plan = { ...input, repo, file: file && path.resolve(repo, file) };
      const added = await act.add(engine, plan).catch((error: unknown) => {
        // The planner costs a call that the user has not approved, and the caller can plan as well as it can.
        const mayPlan = error instanceof InputError && error.message.includes(NO_TASKS);
        throw mayPlan ? new InputError(`${error.message}\n${PLAN_IT_YOURSELF}`) : error;
      });
      const view = await act.status(engine, added);
      return {
        ...workflowAnswer(engine, view),
        repo: view.repo,
        format: added.format,
        warnings: lines(added.warnings),
      };
    },
  ),

  list: tool(
    { title: 'List workflows', description: "Lists this project's workflows, the newest first.", annotations: READS },
    { all: z.boolean().optional().describe('Those of every project') },
    async (engine, { all }) => listAnswer(await act.list(engine, {}), all ? undefined : projectFolder('.')),
  ),

  status: tool(
    {
      title: 'Workflow status',
      description: `Says where a workflow stands and what it needs of the user, with ${PAGE} units at a time, the busiest first. The work is done only when status is "completed". A proof that is "weak" holds but shows nothing; one that is "stale" held before the latest changes. Baton runs it again before the workflow completes.`,
      annotations: READS,
    },
    {
      ...act.status.input.shape,
      only: z.enum(UNIT_STATUSES).optional().describe('List only units with this status'),
      offset: z.int().min(0).optional().describe('The next_offset of an earlier answer'),
      wait_s: z
        .int()
        .min(0)
        .max(LONGEST_WAIT_S)
        .optional()
        .describe('First wait up to this many seconds for a background run to end'),
    },
    async (engine, { id, wait_s = 0, ...page }) => {
      const workflow = engine.catalog.workflow(id);
      const deadline = Date.now() + wait_s * 1000;
      while (Date.now() < deadline && isRunnerAlive(engine, workflow))
        await sleep(100, undefined, { signal: engine.signal });
      return workflowAnswer(engine, await act.status(engine, { id }), page);
    },
  ),

  show: tool(
    {
      title: 'Show a unit',
      description:
        "Gives one unit's task, changed files, evidence and findings, and the output of its proof if that failed.",
      annotations: READS,
    },
    act.show.input.pick({ id: true, unit: true }).shape,
    async (engine, input) => unitAnswer(await act.show(engine, input)),
  ),

  report: tool(
    {
      title: 'Report',
      description:
        "Gives a workflow's Markdown report. With pr, it describes the change for a pull request. Only the user commits, with baton commit.",
      annotations: READS,
    },
    act.report.input.pick({ id: true, pr: true }).shape,
    async (engine, input) => clip((await act.report(engine, { ...input, graph: false })).markdown, LONGEST_REPORT),
  ),

  next: tool(
    {
      title: 'Next unit',
      description:
        'Names the unit to work on: the one that is claimed, else the first that is ready. With none, unit is null, and status and needs_user say why. Between claims a workflow is "paused", which is no reason to stop.',
      annotations: READS,
    },
    act.next.input.pick({ id: true }).shape,
    async (engine, input) => {
      const { needs, goal, scope = [], ...next } = await act.next(engine, input);
      return {
        ...next,
        goal: goal && clip(goal, 1000),
        scope: first(scope, PAGE),
        ...needsAnswer(engine, next.id, needs),
      };
    },
  ),

  claim: tool(
    {
      title: 'Claim a unit',
      description:
        "Claims a unit for you to do in the project's folder, and returns its brief. Claim before you edit, change only files in its scope, then call finish. One unit is claimed at a time; claiming it again returns the same brief. It runs the unit's approved proof once, to see that it fails before the work.",
      annotations: { ...RUNS, idempotentHint: true },
    },
    act.claim.input.pick({ id: true, unit: true }).shape,
    async (engine, input) => {
      const { unit, brief } = await act.claim(engine, input);
      return `${brief.trimEnd()}\n\nYou hold the claim on "${unit}". Give that JSON object to Baton's finish, as result, in place of a final message.`;
    },
  ),

  finish: tool(
    {
      title: 'Finish a unit',
      description:
        'Has Baton check the scope of the claimed unit and run its proof. If the unit is still "running", problem says why it was refused: mend that, and call finish again. A changed file outside the scope blocks the unit until the user decides, also if it is their own edit. The last finish closes the workflow out.',
      annotations: RUNS,
    },
    // Not `mine`: whoever may say that a change is the user's can hide it from the scope check and the review.
    act.finish.input.pick({ id: true, unit: true, result: true, summary: true }).shape,
    async (engine, input) => {
      const { id, status, unit, problem, ready, needs } = await act.finish(engine, input);
      return {
        id,
        status,
        unit: outcomeAnswer(unit),
        problem,
        ready: first(ready) ?? [],
        ...needsAnswer(engine, id, needs),
      };
    },
  ),

  release: tool(
    {
      title: 'Release a claim',
      description: 'Gives the claimed unit up. It costs no attempt, and what you changed stays in the folder.',
      annotations: RECORDS,
    },
    act.release.input.pick({ id: true, unit: true }).shape,
    async (engine, input) => ({ ...(await act.release(engine, input)), released: true }),
  ),

  prove: tool(
    {
      title: 'Run proofs',
      description:
        "Runs the approved proofs of done units again in the project's folder, as after later edits. For one that failed, show gives the output.",
      annotations: { ...RUNS, idempotentHint: true },
    },
    act.prove.input.pick({ id: true, unit: true }).shape,
    async (engine, input) => {
      const { id, proved, failed } = await act.prove(engine, input);
      const { status, needs } = await act.status(engine, { id });
      return { id, status, holding: proved, failed: first(failed, PAGE) ?? [], ...needsAnswer(engine, id, needs) };
    },
  ),

  note: tool(
    {
      title: 'Record a note',
      description: 'Records a decision or a finding on the workflow, for the user and for whoever goes on with it.',
      annotations: RECORDS,
    },
    act.note.input.pick({ id: true, text: true, expect_revision: true, mutation_id: true }).shape,
    act.note,
  ),

  follow_up: tool(
    {
      title: 'Follow up on a unit',
      description:
        "Passes on a change that the user asks for in one unit's work. A done unit gets a successor with the same scope and proof; any other is told in its next brief. It calls no agent: claim or run the unit that it names.",
      annotations: RECORDS,
    },
    // Always with a unit: without one, the planner would be called.
    act.followUp.input.pick({ id: true, unit: true, text: true }).required().shape,
    async (engine, input) => ({ id: input.id, unit: (await act.followUp(engine, input)).units[0] }),
  ),

  run: tool(
    {
      title: 'Run in the background',
      description:
        "Starts or resumes a workflow on the agents that the user has approved, which spends the user's quota and lands changes in their folder. It returns at once, and the run outlives this conversation: follow it with status and wait_s, and end it with stop. To do the work yourself, use claim instead.",
      annotations: { ...RUNS, idempotentHint: true },
    },
    act.run.input.pick({ id: true, unit: true }).shape,
    async (engine, input) => {
      await act.run(engine, { ...input, background: true });
      return standing(engine, input.id);
    },
  ),

  stop: tool(
    {
      title: 'Stop a run',
      description:
        "Ends a workflow's agents and pauses it. Their work is kept, it costs no attempt, and run goes on from there.",
      annotations: { ...RECORDS, idempotentHint: true },
    },
    act.stop.input.pick({ id: true }).shape,
    async (engine, input) => standing(engine, (await act.stop(engine, input)).id),
  ),
};
