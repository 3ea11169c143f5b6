// The two ways in which a claim ends: its work is handed in to be judged, or it is given up.
import path from 'node:path';
import * as z from 'zod';
import { handIn } from '../../agents/run';
import { checksFeedback } from '../../playbook/briefs/check-failures';
import { paragraphs } from '../../playbook/template';
import { carryOut } from '../../runner/attempt/advance';
import { readAgentResult } from '../../runner/attempt/agent-call';
import type { Engine } from '../../runner/engine';
import { openRun, untilStopped, type RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { tryLock } from '../../store/lock';
import { reasonText } from '../../view/reasons';
import { InputError, Refusal } from '../../workflow/errors';
import type { AgentEnding } from '../../workflow/events';
import { isWriter } from '../../workflow/plan';
import { scopeEntrySchema } from '../../workflow/plan-schema';
import { failedRunOf } from '../../workflow/proof-status';
import type { Attempt } from '../../workflow/state';
import { SLOW_CHANGE, action, words } from '../action';
import { refuseUnchangedPaths } from '../inputs/unchanged-paths';
import { detailOf, viewOf } from '../look/observe';
import { ownWorkflow } from '../refusals';
import { startSettling } from '../run/start';
import { briefOf, claimOn, folderOf, onClaim, storedBrief } from './claim';

/** The files changed since a claim, so that the user can set their own apart before finishing. */
export const claimedChanges = action(
  onClaim,
  async (engine, input) => {
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    const attempt = claimOn(run.workflow, input.unit);
    briefOf(run, attempt);
    const { spec } = run.unit(attempt.task);
    const { patch, outside, strays } = await changesSince(run, attempt);
    const files = [
      ...patch.map(({ path }) => ({ path, in_scope: true })),
      ...[...outside, ...strays].map(({ path }) => ({ path, in_scope: false })),
    ];
    return { unit: attempt.task, writer: isWriter(spec), files };
  },
  { ownProcess: 'blocks' },
);

function changesSince(run: RunContext, claim: Attempt) {
  return run.project.inPlace().capture({ scope: run.unit(claim.task).spec.scope, content: run.content });
}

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
    const attempt = await close(engine, input, message, async (run, claimed) => {
      briefOf(run, claimed);
      if (input.mine.length > 0) {
        const { patch, outside, strays, ignored } = await changesSince(run, claimed);
        refuseUnchangedPaths('finished', input.mine, [...patch, ...outside, ...strays, ...ignored]);
      }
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
    const failed = failedRunOf(attempt.proof);
    const output = failed && engine.store.content(input.id).getText(failed.log);
    const reason = attempt.refusal ?? attempt.end?.reason;
    const problem = reason && paragraphs(reasonText(reason), output, checksFeedback(attempt));
    return { id: input.id, status, unit, problem, ready, needs };
  },
  SLOW_CHANGE,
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
  SLOW_CHANGE,
);

/** Records that the caller's work is over, as `endingOf` says, and has the attempt judged. */
async function close(
  engine: Engine,
  { id, unit }: { id: string; unit?: string },
  message: string,
  endingOf: (run: RunContext, claimed: Attempt) => AgentEnding | Promise<AgentEnding>,
): Promise<Attempt> {
  const { attempt, wasStopped } = await untilStopped(engine, ownWorkflow(engine, id).id, async (run) => {
    const claimed = claimOn(run.workflow, unit);
    const end = await endingOf(run, claimed);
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
