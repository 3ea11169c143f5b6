import type { AgentExit } from '../../agents/run';
import { parsePlanValue, parseUnitsValue } from '../../formats/baton-plan';
import { JOB_ATTEMPTS, adoptPlan, adoptRefinement, adoptSplit } from '../../playbook/planning';
import { jobPrompt } from '../../playbook/briefs/job-prompt';
import { planIn } from '../../playbook/result';
import { BatonError, InputError, messageOf } from '../../workflow/errors';
import type { Ending, WorkflowEvent } from '../../workflow/events';
import type { Attempt, JobState, Workflow } from '../../workflow/state';
import { clip } from '../../workflow/words';
import { awaitAgent, callAgent, endingOf, faultText, hostPause } from './agent-call';
import { failed } from '../endings';
import { projectFacts } from '../project/brief-facts';
import { outlineOf } from '../project/outline';
import type { RunContext } from '../run-context';

/** Takes a planning, refining or splitting attempt to its end. A refused answer goes back with its errors. */
export async function carryOutJob(run: RunContext, attempt: Attempt, fresh: boolean): Promise<void> {
  const job = run.workflow.jobs.get(attempt.task);
  if (!job) throw new Error(`Attempt ${attempt.id} has no job.`);
  const exit = await answer(run, job, attempt, fresh).catch((error: unknown): AgentExit => {
    const fault = run.signal.aborted ? undefined : ({ kind: 'error', message: messageOf(error) } as const);
    return { how: run.signal.aborted ? 'stopped' : 'exited', exitCode: null, message: '', usage: {}, fault };
  });
  const end = endingOf(run, exit, fresh);

  await run.journal.change((workflow) => {
    const { ending, events } = end.cutShort ? { ending: end.cutShort, events: [] } : adopt(run, workflow, job, exit);
    const failures =
      job.attempts.filter((each) => each.end?.outcome === 'failed').length + Number(ending.outcome === 'failed');
    // A host's own error would only come again.
    const givesUp = failures >= JOB_ATTEMPTS || (ending.outcome !== 'done' && exit.fault?.kind === 'error');
    return [
      {
        type: 'agent_ended',
        attempt: attempt.id,
        end: { ...end, answer: exit.message ? run.content.put(run.mask(exit.message)) : undefined },
      },
      { type: 'attempt_ended', attempt: attempt.id, ...ending },
      ...hostPause(run, workflow, attempt, exit),
      ...events,
      ...(ending.outcome === 'done' || givesUp
        ? [{ type: 'job_ended', job: job.id, error: ending.reason } as const]
        : []),
    ];
  });
}

async function answer(run: RunContext, job: JobState, attempt: Attempt, fresh: boolean): Promise<AgentExit> {
  if (fresh) {
    if (attempt.place.kind === 'lane') await run.project.lane(attempt.place.lane).sync(run.signal);
    const output = job.kind === 'plan' ? 'plan' : 'units';
    await callAgent(run, attempt, {
      brief: await promptFor(run, job),
      agent: job.agent,
      output,
      access: 'read',
      commands: [],
      network: false,
      webSearch: false,
    });
  }
  return awaitAgent(run, attempt);
}

async function promptFor(run: RunContext, job: JobState): Promise<string> {
  const last = job.attempts.findLast((attempt) => attempt.end?.outcome === 'failed');
  return jobPrompt(run.workflow, job, {
    ...(await projectFacts(run)),
    outline: outlineOf(run.project.root),
    rejected: last && { answer: run.content.getText(last.agent?.answer), reason: last.end?.reason ?? '' },
  });
}

function adopt(
  run: RunContext,
  workflow: Workflow,
  job: JobState,
  exit: AgentExit,
): { ending: Ending; events: WorkflowEvent[] } {
  if (job.end) return { ending: { outcome: 'interrupted', reason: job.end.error }, events: [] };
  try {
    return { ending: { outcome: 'done' }, events: planChanges(run, workflow, job, exit) };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return { ending: failed(clip(error.message, 4000)), events: [] };
  }
}

function planChanges(run: RunContext, workflow: Workflow, job: JobState, exit: AgentExit): WorkflowEvent[] {
  const answered = planIn(exit.message, run.mask);
  if (!answered) throw new InputError(faultText(run, exit) || 'The answer holds no complete JSON object with "units".');
  const parsed = job.kind === 'plan' ? parsePlanValue(answered) : parseUnitsValue(answered.units);
  if ('problems' in parsed) throw new InputError(parsed.problems.join('\n'));
  if ('plan' in parsed) return adoptPlan(workflow, parsed.plan, run.playbook);
  return job.kind === 'refine'
    ? adoptRefinement(workflow, job.units, parsed.units, run.playbook)
    : adoptSplit(workflow, job.units[0] ?? '', parsed.units, run.playbook);
}
