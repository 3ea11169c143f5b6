// What is particular to an attempt that plans, refines or splits: its prompt, and what becomes of its answer.
import { JOB_ATTEMPTS } from '../../playbook/planning';
import { jobPrompt } from '../../playbook/briefs/job-prompt';
import { reasonText } from '../../view/reasons';
import { landedInOrder } from '../../workflow/changes';
import { BatonError } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { outcomeOf, type Reason } from '../../workflow/reasons';
import { attemptOf, type Attempt, type JobState, type Workflow } from '../../workflow/state';
import { clip } from '../../workflow/words';
import { fileDiffs, projectFacts } from '../project/brief-facts';
import { outlineOf } from '../project/outline';
import type { RunContext } from '../run-context';
import { exitOf, type Prepared } from './agent-call';
import { ended, endingFor } from './conclude';
import { jobOutcome } from './job-answer';

function jobOf(workflow: Workflow, attempt: Attempt): JobState {
  const job = workflow.jobs.get(attempt.task);
  if (!job) throw new Error(`Attempt ${attempt.id} has no job.`);
  return job;
}

export async function prepareJob(run: RunContext, attempt: Attempt): Promise<Prepared> {
  if (attempt.place.kind === 'lane') await run.project.lane(attempt.place.lane).sync(run.signal);
  const job = jobOf(run.workflow, attempt);
  const refused = job.attempts.findLast(({ end }) => end?.outcome === 'failed');
  const brief = jobPrompt(run.workflow, job, {
    ...(await projectFacts(run)),
    landed: job.kind === 'plan' ? fileDiffs(run, landedInOrder([...run.workflow.units.values()])) : [],
    outline: outlineOf(run.project.root),
    rejected: refused?.end?.reason && {
      answer: run.content.getText(refused.agent?.answer),
      reason: reasonText(refused.end.reason),
    },
  });
  const output = job.kind === 'refine' ? 'units' : job.kind;
  return {
    call: { brief, agent: job.agent, output, access: 'read', commands: [], network: false, webSearch: false },
    start: {},
  };
}

/** From `exited` to the end. A refused answer goes back with its errors, in the job's next attempt. */
export async function adoptAnswer(run: RunContext, id: number): Promise<void> {
  const cutShort = run.attempt(id).agent?.cutShort;
  const message = cutShort ? '' : (await exitOf(run, run.attempt(id))).message;
  await run.journal.change((workflow) => {
    const attempt = attemptOf(workflow, id);
    const job = jobOf(workflow, attempt);
    const interruption = cutShort ?? (job.end && { kind: 'stopped' });
    if (interruption) return withoutAnswer(job, attempt, interruption);
    try {
      return [ended(id, { outcome: 'done' }), ...jobOutcome(run, workflow, job, message)];
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      const problems = attempt.agent?.resultProblem ?? clip(error.message, 4000);
      return withoutAnswer(job, attempt, { kind: 'answer_refused', problems });
    }
  });
}

function withoutAnswer(job: JobState, attempt: Attempt, reason: Reason): WorkflowEvent[] {
  const outcome = outcomeOf(reason);
  const failures = job.attempts.filter(({ end }) => end?.outcome === 'failed').length + Number(outcome === 'failed');
  // For a job, `resultProblem` is its host's own error, which would only come again.
  const hostFailed = outcome === 'failed' && attempt.agent?.resultProblem !== undefined;
  const givesUp = outcome === 'blocked' || hostFailed || failures >= JOB_ATTEMPTS;
  const end = ended(attempt.id, endingFor(reason));
  return givesUp ? [end, { type: 'job_ended', job: job.id, reason }] : [end];
}
