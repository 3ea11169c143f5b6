// A workflow has at most one runner: the process that holds its lease.
import path from 'node:path';
import { areSlowChecksDue } from '../playbook/checks';
import { isResolved } from '../playbook/closeout';
import { startDetached } from '../process/detached';
import { endTagged } from '../process/tree';
import { tryLock, type Lock } from '../store/lock';
import { Refusal, messageOf } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import type { Reason } from '../workflow/reasons';
import { isOver, wantsRunner, type UnitState, type Workflow } from '../workflow/state';
import { closingEvents } from './closeout/closeout';
import { ClosingProofs } from './closeout/closing-proofs';
import { recheck } from './closeout/recheck';
import type { Engine } from './engine';
import { noticeSleep } from './notice-sleep';
import { otherBranch } from './project/branch';
import { RunContext } from './run-context';
import { leaveProject } from './scheduling/claims';
import { Scheduler } from './scheduling/scheduler';
import { watchJournal } from './watch-journal';

/** Events that free no slot and make no unit ready. */
const ROUTINE = new Set<WorkflowEvent['type']>([
  'approval_asked',
  'claimed',
  'attempt_reopened',
  'taken_over',
  'baseline_taken',
  'agent_started',
  'agent_ended',
  'captured',
  'proof_ran',
  'check_found_slow',
  'checks_ran',
  'checked_before',
  'checked',
  'probed',
  'control_ran',
  'found_preserved',
  'doubt_raised',
  'verified',
  'candidate_outdated',
  'landed',
  'reproved',
  'noted',
  'checklist_ticked',
]);

export interface Submission {
  /** What is to be recorded, given whether another process is the runner. May throw to refuse. */
  events(workflow: Workflow, runnerAlive: boolean): WorkflowEvent[];
  /** Leave the work to a detached process. */
  background?: boolean;
}

/**
 * Records a change, and sees to it that a runner acts on it: the live one, a detached one, or this process, in which
 * case it resolves when the work is over.
 */
export async function submit(engine: Engine, id: string, submission: Submission): Promise<void> {
  const { store } = engine;
  let lease: Lock | undefined;
  try {
    // A runner gives up its lease under the journal's lock too, so it either sees this change or is gone.
    await store.journal(id).change((workflow) => {
      lease = tryLock(store.lease(id));
      return submission.events(workflow, lease === undefined);
    });
    if (!lease) return;
    if (!submission.background) return await serve(engine, id, lease);
    const options = { cwd: store.home, env: engine.env, logFile: store.runnerLog(id) };
    lease.passTo(startDetached(process.execPath, [path.join(engine.dist, 'baton.js'), 'serve', id], options));
  } finally {
    lease?.release();
  }
}

/** Acts as the workflow's runner until all that was asked is done, or nothing more can be. */
export async function serve(engine: Engine, id: string, lease: Lock): Promise<void> {
  try {
    await endTagged(engine.store.processTag(id, 'runner'));
    const proofs = new ClosingProofs();
    while ((await workUntilIdle(engine, id, lease, proofs)) === 'asked_for_more');
  } catch (error) {
    // A detached runner has no other way to be heard. If the journal is what failed, the error below says so.
    const obstacles: Reason[] = [{ kind: 'runner_failed', error: messageOf(error) }];
    await engine.store
      .journal(id)
      .changeThen(
        (workflow) => (wantsRunner(workflow) ? [{ type: 'stopped', obstacles }] : []),
        () => lease.release(),
      )
      .catch(() => {});
    throw error;
  } finally {
    lease.release();
  }
}

async function workUntilIdle(
  engine: Engine,
  id: string,
  lease: Lock,
  proofs: ClosingProofs,
): Promise<'finished' | 'asked_for_more'> {
  const stop = new AbortController();
  const journal = engine.store.journal(id);
  const run = new RunContext(engine, journal, stop.signal, 'runner');
  const scheduler = new Scheduler(run);
  const stopIfUnwanted = (workflow: Workflow) => wantsRunner(workflow) || stop.abort(new Refusal('It was stopped.'));
  // If the journal cannot be read or written, stopping the agents is all that is left to do.
  const giveUp = (error: unknown) => {
    stop.abort(error);
    scheduler.wake();
  };
  const pause = () => {
    journal.change((workflow) => (wantsRunner(workflow) ? [{ type: 'paused' }] : [])).catch(giveUp);
  };

  stopIfUnwanted(run.workflow);
  // The user may have signed in while they read the terms.
  run.hosts.forgetProblems();
  const stopWatching = watchJournal(journal, giveUp, ({ events }, workflow) => {
    stopIfUnwanted(workflow);
    // The user may have installed a program, or signed in, before they asked again.
    if (events.some(({ type }) => type === 'started')) run.hosts.forgetProblems();
    if (events.some(({ type }) => !ROUTINE.has(type))) scheduler.wake();
  });
  const stopNoticingSleep = noticeSleep(journal, giveUp);
  engine.signal?.addEventListener('abort', pause);
  if (engine.signal?.aborted) pause();
  try {
    const obstacles = await scheduler.drain();
    // On another branch the proofs would fail for want of the work.
    const switched = await otherBranch(run);
    const proved = switched ? [] : await judgeFolder(run, scheduler, proofs);
    const closing = (latest: Workflow): WorkflowEvent[] =>
      switched ? [{ type: 'stopped', obstacles: [switched] }] : closingEvents(latest, proved, obstacles);
    let isFinished = true;
    const workflow = await journal.changeThen(
      (latest) => {
        if (!wantsRunner(latest)) return [];
        isFinished = !stop.signal.aborted && !scheduler.isWoken;
        return isFinished ? closing(latest) : [];
      },
      // Any sooner, and a reader would take the run for interrupted.
      () => isFinished && lease.release(),
    );
    if (!isFinished) return 'asked_for_more';
    // The workflow may have another runner by now, which Ctrl-C in this one must not stop.
    engine.signal?.removeEventListener('abort', pause);
    if (isOver(workflow)) await leaveProject(run);
    return 'finished';
  } finally {
    stopWatching();
    stopNoticingSleep();
    engine.signal?.removeEventListener('abort', pause);
  }
}

/** Runs the checks and proofs that are due when nothing else is. Returns the units that were proved. */
async function judgeFolder(run: RunContext, scheduler: Scheduler, proofs: ClosingProofs): Promise<UnitState[]> {
  try {
    run.signal.throwIfAborted();
    const reviewsWait = areSlowChecksDue(run.workflow);
    if (reviewsWait || isResolved(run.workflow)) await recheck(run, 'run');
    if (reviewsWait) scheduler.wake();
    // There is more work now, after which the proofs are run.
    if (scheduler.isWoken) return [];
    return await proofs.run(run);
  } catch (error) {
    if (run.signal.aborted) return [];
    throw error;
  }
}
