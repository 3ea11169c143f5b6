import path from 'node:path';
import * as z from 'zod';
import { CALLER, isCallerDriven } from '../../agents/catalog';
import { handIn } from '../../agents/run';
import { readAgentResult, abandon, startUnitAgent } from '../../runner/attempt/advance';
import { claim as claimInProject, describeOccupant } from '../../runner/scheduling/claims';
import { judge } from '../../runner/attempt/conclude';
import { prepare } from '../../runner/attempt/prepare';
import { missingSkills } from '../../runner/project/playbook';
import { openRun, type RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { tierOf } from '../../playbook/routing';
import { paragraphs } from '../../playbook/template';
import { stdinFile } from '../../process/launch';
import { readText } from '../../store/files';
import { tryLock } from '../../store/lock';
import { InputError, Refusal } from '../../workflow/errors';
import type { AgentEnding } from '../../workflow/events';
import { isWriter } from '../../workflow/plan';
import { scopeEntrySchema } from '../../workflow/plan-schema';
import { readyUnits, standingOf } from '../../workflow/readiness';
import { roleOf } from '../../workflow/roles';
import { scopeMatcher } from '../../workflow/scope';
import { openAttempt, unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { action, onUnit, onWorkflow, words } from '../action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted, requireApproval } from '../refusals';
import { show } from '../look/inspect';
import { isRunnerAlive } from '../look/observe';
import { started } from './run';
import { status } from '../look/status';

const onClaim = { ...onWorkflow, unit: onUnit.unit.optional().describe('Defaults to the unit that is claimed') };

const inlineClaim = ({ open }: Workflow) =>
  [...open].find(({ route, reopened }) => isCallerDriven(route.host) && !reopened);

/** The unit to work on: the one that is claimed, else the first that is ready. With none, why not. */
export const next = action(onWorkflow, async (engine, { id }) => {
  const view = await status(engine, { id });
  const claimed = inlineClaim(engine.catalog.workflow(id))?.task;
  const unit = view.units.find((each) => each.unit === (claimed ?? view.ready[0]));
  return {
    id,
    status: view.status,
    unit: unit?.unit ?? null,
    role: unit?.role,
    goal: unit?.goal,
    scope: unit?.scope,
    claimed: claimed !== undefined,
    needs: view.needs,
  };
});

/** Claims a unit to be done in the real folder by the caller, and returns its brief. Claiming it again returns the same. */
export const claim = action(
  { ...onWorkflow, unit: onUnit.unit.optional().describe('Defaults to the next unit') },
  async (engine, input) => {
    refuseFromInsideRun(engine);
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    const known = inlineClaim(run.workflow);
    if (known && (input.unit ?? known.task) === known.task)
      return { id: run.id, unit: known.task, brief: briefOf(run, known) };

    const workflow = await claimInProject(run, (latest, occupancy) => {
      const { spec } = claimable(run, latest, input.unit);
      const obstacle = occupancy.obstacle(spec, true);
      if (obstacle)
        throw new Refusal(`Inline work goes one unit at a time, and ${describeOccupant(obstacle)}, is not finished.`);
      const route = {
        host: CALLER,
        tier: tierOf(spec, latest.plan.budget).tier,
        why: ['It was claimed inline.'],
      };
      const attempt = latest.attempts.length + 1;
      return [
        started(latest, isRunnerAlive(engine, latest)),
        {
          type: 'claimed',
          attempt,
          task: spec.unit,
          role: roleOf(spec),
          route,
          place: { kind: 'in_place' },
          slot: occupancy.freeSlot(),
        },
      ];
    });
    const attempt = claimOn(workflow, input.unit);
    try {
      const brief = run.mask((await prepare(run, attempt)).brief);
      // Written last: a claim with a brief is one whose snapshot is whole.
      await startUnitAgent(run, attempt, brief);
      return { id: run.id, unit: attempt.task, brief };
    } catch (error) {
      await abandon(run, attempt, error);
      throw error;
    }
  },
);

function claimable(run: RunContext, workflow: Workflow, id: string | undefined): UnitState {
  refuseIfAborted(workflow);
  requireApproval(workflow);
  const [unit] = id === undefined ? readyUnits(workflow) : [unitOf(workflow, id)];
  if (!unit) throw new Refusal(`No unit of workflow ${workflow.id} is ready.`);
  const standing = standingOf(workflow, unit);
  if (standing.status !== 'ready') {
    throw new Refusal(
      `Unit "${unit.spec.unit}" cannot be claimed: its status is ${standing.status}. ${standing.reason ?? ''}`.trim(),
    );
  }
  const lacking = missingSkills(unit.spec.skills_required, run.playbook);
  if (lacking) throw new Refusal(lacking);
  return unit;
}

function claimOn(workflow: Workflow, id: string | undefined): Attempt {
  const attempt = inlineClaim(workflow);
  if (attempt && (id === undefined || attempt === openAttempt(unitOf(workflow, id)))) return attempt;
  throw new Refusal(
    id === undefined
      ? `No unit of workflow ${workflow.id} is claimed inline.`
      : `Unit "${id}" is not claimed inline. Claim it first.`,
  );
}

const folderOf = ({ engine, id }: RunContext, attempt: Attempt) => engine.store.attemptFolder(id, attempt.id);

function briefOf(run: RunContext, attempt: Attempt): string {
  const brief = readText(stdinFile(folderOf(run, attempt)));
  if (brief !== undefined) return brief;
  throw new Refusal(
    `The claim on "${attempt.task}" has no snapshot yet. If it was interrupted, release it and claim it again.`,
  );
}

/** The files changed since a claim, so that the user can set their own apart before finishing. */
export const claimedChanges = action(onClaim, async (engine, input) => {
  const run = openRun(engine, ownWorkflow(engine, input.id).id);
  const attempt = claimOn(run.workflow, input.unit);
  briefOf(run, attempt);
  const { spec } = unitOf(run.workflow, attempt.task);
  const { patch, outside, strays } = await run.project.inPlace().capture({ scope: spec.scope, content: run.content });
  const files = [
    ...patch.map(({ path }) => ({ path, in_scope: true })),
    ...[...outside, ...strays].map(({ path }) => ({ path, in_scope: false })),
  ];
  return { unit: attempt.task, writer: isWriter(spec), files };
});

/** Checks the scope and runs the proof of a claimed unit. The last unit's finish also closes the workflow out. */
export const finish = action(
  {
    ...onClaim,
    result: z
      .string()
      .optional()
      .describe('The JSON result that the brief asks for. A unit with no scope needs this or a summary'),
    summary: words.optional().describe('What was found or done, in plain words'),
    mine: z
      .array(scopeEntrySchema)
      .default([])
      .describe("Changed files that are the user's own edits, not this unit's"),
  },
  async (engine, input) => {
    refuseFromInsideRun(engine);
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    const attempt = claimOn(run.workflow, input.unit);
    briefOf(run, attempt);
    const message =
      input.result ?? (input.summary ? JSON.stringify({ confidence: 1, evidence: input.summary.split(/\n+/) }) : '');
    const reading = readAgentResult(run, attempt, message);
    // The caller is there to put this right, so it need not cost an attempt.
    if (!reading.result && !isWriter(unitOf(run.workflow, attempt.task).spec)) {
      throw new InputError(
        message
          ? (reading.resultProblem ?? '')
          : `Unit "${attempt.task}" gathers evidence, so it needs a result or a summary.`,
      );
    }
    await close(run, attempt, { exitCode: null, usage: {}, result: reading.result }, message, scopeMatcher(input.mine));
    const { status: standing, ready, needs } = await status(engine, input);
    const unit = await show(engine, { id: run.id, unit: attempt.task });
    const failure =
      unit.after?.verdict === 'holds' ? undefined : (unit.after?.negative ?? unit.after?.positive)?.output;
    return {
      id: run.id,
      status: standing,
      unit,
      problem: attempt.end?.reason && paragraphs(attempt.end.reason, attempt.proof && failure),
      ready,
      needs,
    };
  },
);

/** Gives a claim up. It costs no attempt, and what was changed stays in the folder until it is undone. */
export const release = action(onClaim, async (engine, input) => {
  refuseFromInsideRun(engine);
  const run = openRun(engine, ownWorkflow(engine, input.id).id);
  const attempt = claimOn(run.workflow, input.unit);
  const unspent = readText(stdinFile(folderOf(run, attempt))) === undefined || undefined;
  await close(
    run,
    attempt,
    { exitCode: null, usage: {}, unspent, cutShort: { outcome: 'interrupted', reason: 'The claim was released.' } },
    '',
  );
  return { id: run.id, unit: attempt.task };
});

async function close(
  run: RunContext,
  attempt: Attempt,
  end: AgentEnding,
  message: string,
  usersOwn?: (path: string) => boolean,
) {
  const folder = folderOf(run, attempt);
  const lock = tryLock(path.join(folder, 'finish.lock'));
  if (!lock) throw new Refusal(`Unit "${attempt.task}" is already being finished.`);
  try {
    if (!run.workflow.open.has(attempt)) throw new Refusal(`Unit "${attempt.task}" has just been finished.`);
    handIn(folder, message);
    await run.journal.record({ type: 'agent_ended', attempt: attempt.id, end });
    await judge(run, attempt, { message, usersOwn });
  } finally {
    lock.release();
  }
  // With nothing asked of it, a runner only does the bookkeeping: the integrated review, or closeout.
  await submit(run.engine, run.id, { events: (workflow, runnerAlive) => [started(workflow, runnerAlive)] });
}
