// The one way in which a unit's attempt ends, together with all that the playbook makes of it.
import { analysisOf, handOffsAfter } from '../../playbook/hand-offs';
import { reasonText } from '../../view/reasons';
import { BatonError } from '../../workflow/errors';
import type { Ending, WorkflowEvent } from '../../workflow/events';
import { outcomeOf, type Reason } from '../../workflow/reasons';
import { attemptOf, isInlineClaim, unitOf, type Attempt, type Workflow } from '../../workflow/state';
import { oneLine } from '../../workflow/words';
import type { RunContext } from '../run-context';
import { exitOf } from './agent-call';
import { failsAlike } from './host-trouble';
import { revisionOutcome } from './job-answer';

type Completion = Omit<Extract<Ending, { outcome: 'done' }>, 'outcome'>;

export const endingFor = (reason: Reason): Ending => ({ outcome: outcomeOf(reason), reason });

export const ended = (attempt: number, ending: Ending): WorkflowEvent => ({
  type: 'attempt_ended',
  attempt,
  ...ending,
});

/** Ends an attempt that did not succeed. */
export async function endAttempt(run: RunContext, id: number, reason: Reason): Promise<void> {
  await whileOpen(run, id, (workflow, attempt) => {
    if (reason.kind === 'given_back' && reason.status !== 'blocked' && workflow.phase !== 'aborted') {
      const why = { status: reason.status, text: reasonText(reason) };
      const analysis = analysisOf(workflow, unitOf(workflow, attempt.task), why, run.playbook.rules);
      if (analysis) return [ended(id, { outcome: 'handed_off', reason }), analysis];
    }
    const trouble = reason.kind === 'agent_failed' ? failsAlike(workflow, attempt, reason) : undefined;
    return trouble ?? [failure(workflow, attempt, reason)];
  });
}

/** Whoever claimed a unit inline is there to put their work right, so they keep the claim and use no attempt. */
function failure(workflow: Workflow, attempt: Attempt, reason: Reason): WorkflowEvent {
  const canBeMended = outcomeOf(reason) === 'failed' && !attempt.landed && workflow.phase !== 'aborted';
  if (canBeMended && isInlineClaim(attempt)) return { type: 'finish_refused', attempt: attempt.id, reason };
  return ended(attempt.id, endingUnlessAccepted(attempt, reason));
}

/** Accept never spends, so accepted work that fails is held, where other work would get a new attempt. */
function endingUnlessAccepted(attempt: Attempt, reason: Reason): Ending {
  const failedOnceAccepted = attempt.reopened === 'judge_accepted' && outcomeOf(reason) === 'failed';
  return endingFor(failedOnceAccepted ? { kind: 'accepted_work_failed', cause: reason } : reason);
}

/** Ends an attempt whose unit is done. */
export async function completeAttempt(run: RunContext, id: number, completion: Completion = {}): Promise<void> {
  const revised = run.unit(run.attempt(id).task).spec.origin?.revises;
  const message = revised === undefined ? '' : (await exitOf(run, run.attempt(id))).message;
  await whileOpen(run, id, (workflow, attempt) => {
    const isOvertaken = completion.fingerprint && hasMissedLandings(workflow, attempt);
    const done = ended(id, { outcome: 'done', ...completion, ...(isOvertaken && { proofDue: 'later_landing' }) });
    const result = attempt.agent?.result;
    if (!result || workflow.phase === 'aborted') return [done];
    if (revised === undefined)
      return [done, ...handOffsAfter(workflow, unitOf(workflow, attempt.task), result, run.playbook.rules)];
    try {
      return [done, ...revisionOutcome(run, workflow, unitOf(workflow, revised), message)];
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      const problems = `The units that it proposed were refused: ${oneLine(error.message)}`;
      return [failure(workflow, attempt, { kind: 'answer_refused', problems })];
    }
  });
}

/** Whether anything but its own patch has landed since its lane was made. */
function hasMissedLandings({ landings }: Workflow, { start }: Attempt): boolean {
  return landings.size > (start?.landings ?? 0) + 1;
}

function whileOpen(run: RunContext, id: number, decide: (workflow: Workflow, attempt: Attempt) => WorkflowEvent[]) {
  return run.journal.change((workflow) => {
    const attempt = attemptOf(workflow, id);
    return attempt.phase === 'ended' ? [] : decide(workflow, attempt);
  });
}
