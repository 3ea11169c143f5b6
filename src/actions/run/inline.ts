// Work that the caller does in the real folder. It goes through the same phases and gates as an agent's.
import path from 'node:path';
import * as z from 'zod';
import { CALLER } from '../../agents/catalog';
import { handIn } from '../../agents/run';
import { checksFeedback } from '../../playbook/briefs/check-failures';
import { tierOf } from '../../playbook/routing';
import { paragraphs } from '../../playbook/template';
import { stdinFile } from '../../process/launch';
import { advance, carryOut } from '../../runner/attempt/advance';
import { readAgentResult } from '../../runner/attempt/agent-call';
import type { Engine } from '../../runner/engine';
import { missingSkills } from '../../runner/project/playbook';
import { openRun, untilStopped, type RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { claim as claimInProject, holderOf } from '../../runner/scheduling/claims';
import { readText } from '../../store/files';
import { tryLock } from '../../store/lock';
import { holderText, reasonText } from '../../view/reasons';
import { InputError, Refusal } from '../../workflow/errors';
import type { AgentEnding } from '../../workflow/events';
import { isWriter } from '../../workflow/plan';
import { scopeEntrySchema } from '../../workflow/plan-schema';
import { readyUnits, standingOf } from '../../workflow/readiness';
import { roleOf } from '../../workflow/roles';
import { isInlineClaim, unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { action, onUnit, onWorkflow, words } from '../action';
import { detailOf, viewOf } from '../look/observe';
import { ownWorkflow, refuseIfAborted } from '../refusals';
import { startSettling } from './start';

const onClaim = { ...onWorkflow, unit: onUnit.unit.optional().describe('Defaults to the unit that is claimed') };

const RUNS_COMMANDS = { outsideRun: true, ownProcess: 'blocks' } as const;

const inlineClaim = ({ open }: Workflow) => [...open].find(isInlineClaim);

/** The unit to work on: the one that is claimed, else the first that is ready. With none, why not. */
export const next = action(onWorkflow, async (engine, { id }) => {
  const view = await viewOf(engine, id);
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
  (engine, { id, unit }) =>
    untilStopped(engine, id, async (run) => {
      const known = inlineClaim(run.workflow);
      const attempt = known && (unit ?? known.task) === known.task ? known : await newClaim(run, unit);
      return { id, unit: attempt.task, brief: briefOf(run, attempt) };
    }),
  { ...RUNS_COMMANDS, approval: (_, { id }) => ({ id, units: { kind: 'none' } }) },
);

async function newClaim(run: RunContext, unit: string | undefined): Promise<Attempt> {
  const claimed = await claimInProject(run, (workflow, occupancy) => {
    const { spec } = claimable(run, workflow, unit);
    const occupant = occupancy.obstacle(spec, true);
    if (occupant)
      throw new Refusal(`Inline work goes one unit at a time, and ${holderText(holderOf(occupant))}, is not finished.`);
    const route = { host: CALLER, tier: tierOf(spec, workflow.plan.budget).tier, why: ['It was claimed inline.'] };
    const attempt = workflow.attempts.length + 1;
    const [task, role, slot] = [spec.unit, roleOf(spec), occupancy.freeSlot()];
    return [{ type: 'claimed', attempt, task, role, route, place: { kind: 'in_place' }, slot }];
  });
  const { id } = claimOn(claimed, unit);
  await advance(run, id);
  const cutShort = run.attempt(id).agent?.cutShort;
  if (!cutShort) return run.attempt(id);
  await carryOut(run, id);
  throw new Refusal(reasonText(cutShort));
}

function claimable(run: RunContext, workflow: Workflow, id: string | undefined): UnitState {
  refuseIfAborted(workflow);
  const [unit] = id === undefined ? readyUnits(workflow) : [unitOf(workflow, id)];
  if (!unit) throw new Refusal(`No unit of workflow ${workflow.id} is ready.`);
  const { status, reason } = standingOf(workflow, unit);
  if (status !== 'ready') {
    const why = reason ? reasonText(reason) : '';
    throw new Refusal(`Unit "${unit.spec.unit}" cannot be claimed: its status is ${status}. ${why}`.trim());
  }
  const lacking = missingSkills(unit.spec.skills_required, run.playbook);
  if (lacking) throw new Refusal(reasonText(lacking));
  return unit;
}

function claimOn(workflow: Workflow, id: string | undefined): Attempt {
  const attempt = inlineClaim(workflow);
  if (attempt && (id === undefined || attempt.task === unitOf(workflow, id).spec.unit)) return attempt;
  throw new Refusal(
    id === undefined
      ? `No unit of workflow ${workflow.id} is claimed inline.`
      : `Unit "${id}" is not claimed inline. Claim it first.`,
  );
}

const folderOf = ({ engine, id }: RunContext, attempt: Attempt) => engine.store.attemptFolder(id, attempt.id);

/** The brief is written last, so a claim that has one also has a whole snapshot. */
const storedBrief = (run: RunContext, attempt: Attempt) => readText(stdinFile(folderOf(run, attempt)));

function briefOf(run: RunContext, attempt: Attempt): string {
  const brief = storedBrief(run, attempt);
  if (brief !== undefined) return brief;
  throw new Refusal(
    `The claim on "${attempt.task}" has no snapshot yet. If it was interrupted, release it and claim it again.`,
  );
}

/** The files changed since a claim, so that the user can set their own apart before finishing. */
export const claimedChanges = action(
  onClaim,
  async (engine, input) => {
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    const attempt = claimOn(run.workflow, input.unit);
    briefOf(run, attempt);
    const { spec } = run.unit(attempt.task);
    const { patch, outside, strays } = await run.project.inPlace().capture({ scope: spec.scope, content: run.content });
    const files = [
      ...patch.map(({ path }) => ({ path, in_scope: true })),
      ...[...outside, ...strays].map(({ path }) => ({ path, in_scope: false })),
    ];
    return { unit: attempt.task, writer: isWriter(spec), files };
  },
  { ownProcess: 'blocks' },
);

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
    const summarised = input.summary && JSON.stringify({ confidence: 1, evidence: input.summary.split(/\n+/) });
    const message = input.result ?? summarised ?? '';
    const attempt = await close(engine, input, message, (run, claimed) => {
      briefOf(run, claimed);
      const { result, resultProblem = '' } = readAgentResult(run, claimed, message);
      // The caller is there to put this right, so it need not cost an attempt.
      if (!result && !isWriter(run.unit(claimed.task).spec)) {
        const missing = `Unit "${claimed.task}" gathers evidence, so it needs a result or a summary.`;
        throw new InputError(message ? resultProblem : missing);
      }
      return { exitCode: null, usage: {}, result, usersOwn: input.mine.length > 0 ? input.mine : undefined };
    });

    const { status, ready, needs } = await viewOf(engine, input.id);
    const unit = await detailOf(engine, input.id, attempt.task);
    const { after } = unit;
    const output = attempt.proof && after?.verdict !== 'holds' && (after?.negative ?? after?.positive)?.output;
    const reason = attempt.refusal ?? attempt.end?.reason;
    const problem = reason && paragraphs(reasonText(reason), output, checksFeedback(attempt));
    return { id: input.id, status, unit, problem, ready, needs };
  },
  RUNS_COMMANDS,
);

/** Gives a claim up. It costs no attempt, and what was changed stays in the folder until it is undone. */
export const release = action(
  onClaim,
  async (engine, input) => {
    const { task } = await close(engine, input, '', (run, claimed) => ({
      exitCode: null,
      usage: {},
      unspent: storedBrief(run, claimed) === undefined || undefined,
      cutShort: { kind: 'claim_released' },
    }));
    return { id: input.id, unit: task };
  },
  RUNS_COMMANDS,
);

/** Records that the caller's work is over, as `endingOf` says, and has the attempt judged. */
async function close(
  engine: Engine,
  { id, unit }: { id: string; unit?: string },
  message: string,
  endingOf: (run: RunContext, claimed: Attempt) => AgentEnding,
): Promise<Attempt> {
  const { attempt, wasStopped } = await untilStopped(engine, ownWorkflow(engine, id).id, async (run) => {
    const claimed = claimOn(run.workflow, unit);
    const end = endingOf(run, claimed);
    const lock = tryLock(path.join(folderOf(run, claimed), 'finish.lock'));
    if (!lock) throw new Refusal(`Unit "${claimed.task}" is already being finished.`);
    try {
      if (run.attempt(claimed.id).phase === 'ended')
        throw new Refusal(`Unit "${claimed.task}" has just been finished.`);
      handIn(folderOf(run, claimed), message);
      await run.journal.record({ type: 'agent_ended', attempt: claimed.id, end });
      await carryOut(run, claimed.id);
    } finally {
      lock.release();
    }
    return { attempt: run.attempt(claimed.id), wasStopped: run.signal.aborted };
  });
  // The runner adds the integrated review, or closes out.
  if (!wasStopped && attempt.phase === 'ended') await submit(engine, id, { events: startSettling });
  return attempt;
}
