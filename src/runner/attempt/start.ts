// From `claimed` to `running`: the workspace is made ready, and the agent started.
import { isCallerDriven } from '../../agents/catalog';
import { messageOf } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import { asksFor, hostsOf } from '../../workflow/run-request';
import { attemptOf, wantsRunner, type Attempt, type Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { Obstructed } from '../project/obstructed';
import { whileNoSetupRuns } from '../project/setup-lock';
import type { RunContext } from '../run-context';
import { callAgent } from './agent-call';
import { prepareJob } from './job';
import { prepareUnit } from './prepare';

export async function startWork(run: RunContext, id: number): Promise<void> {
  const attempt = run.attempt(id);
  if (!isStillWanted(run.workflow, attempt)) {
    await run.journal.record(unspent(id, { kind: 'stopped' }));
    return;
  }
  try {
    const { call, start } = await whileNoSetupRuns(run, () => (attempt.isJob ? prepareJob : prepareUnit)(run, attempt));
    // Recorded first. A runner that finds this and no agent makes sure that none starts late; one that found an agent
    // and no record would start a second.
    await run.journal.change((workflow) => [
      isStillWanted(workflow, attemptOf(workflow, id))
        ? { type: 'agent_started', attempt: id, ...start }
        : unspent(id, { kind: 'stopped' }),
    ]);
    if (run.attempt(id).phase === 'running') await callAgent(run, attempt, call);
  } catch (error) {
    if (error instanceof Obstructed) {
      await run.journal.record(unspent(id, error.reason));
      return;
    }
    const reason: Reason = run.signal.aborted
      ? { kind: 'stopped' }
      : { kind: 'not_started', error: clip(oneLine(messageOf(error)), 500) };
    await run.journal.record(unspent(id, reason));
  }
}

/** The user may have stopped the run, or asked for other work, since the claim. */
function isStillWanted(workflow: Workflow, { isJob, task, route }: Attempt): boolean {
  if (isCallerDriven(route.host)) return true;
  if (isJob) return wantsRunner(workflow) && !workflow.jobs.get(task)?.end;
  const request = workflow.approval?.request;
  if (!request || workflow.phase !== 'running') return false;
  return asksFor(request, task) && hostsOf(request).includes(route.host);
}

function unspent(attempt: number, cutShort: Reason): WorkflowEvent {
  return { type: 'agent_ended', attempt, end: { exitCode: null, usage: {}, unspent: true, cutShort } };
}
