import path from 'node:path';
import { closeoutProblem, isResolved, provableUnits } from '../playbook/closeout';
import { startDetached } from '../process/detached';

import { endTagged } from '../process/tree';
import { tryLock, type Lock } from '../store/lock';
import { needsOf } from '../view/needs';
import { NOTHING_OBSERVED, unitView } from '../view/unit-view';
import { Refusal, messageOf } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import { missingApproval } from '../workflow/readiness';
import type { Workflow } from '../workflow/state';
import { leaveProject } from './scheduling/claims';
import type { Engine } from './engine';
import { reprove } from './closeout/reprove';
import { RunContext } from './run-context';
import { Scheduler } from './scheduling/scheduler';

// How soon a runner sees what another process asks of it, Stop above all.
const JOURNAL_POLL_MS = 100;

/** Events that free no slot and make no unit ready. */
const ROUTINE = new Set<WorkflowEvent['type']>([
  'claimed',
  'attempt_reopened',
  'baseline_taken',
  'agent_ended',
  'captured',
  'verified',
  'landed',
  'reproved',
  'noted',
  'checklist_ticked',
]);

export interface Request {
  /** What is asked, given whether another process is the runner. May throw to refuse. */
  events(workflow: Workflow, runnerAlive: boolean): WorkflowEvent[];
  /** Leave the work to a detached process. */
  background?: boolean;
}

/**
 * Records a request, and sees to it that a runner acts on it: the live one, a detached one, or this process, in which
 * case it resolves when the work is over. Says whether it was this process.
 */
export async function submit(engine: Engine, id: string, request: Request): Promise<boolean> {
  const { store } = engine;
  let lease: Lock | undefined;
  try {
    // A runner gives up its lease under the journal's lock too, so it either sees this request or is gone.
    await store.journal(id).change((workflow) => {
      lease = tryLock(store.lease(id));
      return request.events(workflow, lease === undefined);
    });
    if (!lease) return false;
    if (!request.background) return await serve(engine, id, lease).then(() => true);
    const options = { cwd: store.home, env: engine.env, logFile: store.runnerLog(id) };
    lease.passTo(startDetached(process.execPath, [path.join(engine.dist, 'baton.js'), 'serve', id], options));
    return false;
  } finally {
    lease?.release();
  }
}

/** Is the workflow's runner until all that was asked is done, or nothing more can be. */
export async function serve(engine: Engine, id: string, lease: Lock): Promise<void> {
  try {
    await endTagged(engine.store.processTag(id, 'runner'));
    while (!(await shift(engine, id, lease)));
  } catch (error) {
    // A detached runner has no other way to be heard. If the journal is what failed, the error below says so.
    const reason = `The runner failed: ${messageOf(error)}`;
    await engine.store
      .journal(id)
      .change(({ status }) => (status === 'active' ? [{ type: 'stopped', reason }] : []))
      .catch(() => {});
    throw error;
  } finally {
    lease.release();
  }
}

/** Works until it is idle or stopped. False if more was asked meanwhile. */
async function shift(engine: Engine, id: string, lease: Lock): Promise<boolean> {
  const stop = new AbortController();
  const journal = engine.store.journal(id);
  const run = new RunContext(engine, journal, stop.signal, 'runner');
  const scheduler = new Scheduler(run);
  const obey = ({ halted }: Workflow) => halted && stop.abort(new Refusal('It was stopped.'));
  obey(run.workflow);
  const stopListening = journal.listen(({ events }, workflow) => {
    obey(workflow);
    if (events.some(({ type }) => !ROUTINE.has(type))) scheduler.wake();
  });

  // If the journal cannot be read or written, stopping the agents is all that is left to do.
  const giveUp = (error: unknown) => (stop.abort(error), scheduler.wake());
  const pause = () => void journal.change(({ halted }) => (halted ? [] : [{ type: 'paused' }])).catch(giveUp);
  const poll = setInterval(
    () =>
      void Promise.resolve()
        .then(() => journal.read())
        .catch(giveUp),
    JOURNAL_POLL_MS,
  );
  engine.signal?.addEventListener('abort', pause);
  if (engine.signal?.aborted) pause();
  try {
    const obstacle = await scheduler.drain();
    await closingProofs(run);
    let over = false;
    const workflow = await journal.change((latest) => {
      over = latest.halted || (!stop.signal.aborted && !scheduler.isWoken);
      if (over) lease.release();
      return over && !latest.halted ? finalEvents(latest, obstacle) : [];
    });
    if (over && (workflow.status === 'completed' || workflow.status === 'aborted')) await leaveProject(run);
    return over;
  } finally {
    clearInterval(poll);
    stopListening();
    engine.signal?.removeEventListener('abort', pause);
  }
}

/** Closeout; or, if units remain, the proofs of those that later landings touched. */
async function closingProofs(run: RunContext): Promise<void> {
  const { workflow } = run;
  if (run.signal.aborted || workflow.status !== 'active') return;
  const closing = isResolved(workflow);
  const units = provableUnits(workflow).filter(
    (unit) => (closing || unit.touched) && !missingApproval(workflow, unit.spec),
  );
  if (units.length === 0) return;
  try {
    await reprove(run, units);
  } catch (error) {
    if (!run.signal.aborted) throw error;
  }
}

function finalEvents(workflow: Workflow, obstacle: string | undefined): WorkflowEvent[] {
  if (workflow.status !== 'active') return [];
  if (isResolved(workflow)) {
    const reason = closeoutProblem(workflow);
    return [reason === undefined ? { type: 'completed' } : { type: 'stopped', reason }];
  }
  const seen = { ...NOTHING_OBSERVED, runnerAlive: true };
  const [need] = needsOf(
    workflow,
    Array.from(workflow.units.values(), (unit) => unitView(workflow, unit, seen)),
    seen,
  );
  const reason = obstacle ?? (need && `${need.title}${need.unit ? ` (${need.unit})` : ''}: ${need.text}`);
  return [reason === undefined ? { type: 'paused' } : { type: 'stopped', reason }];
}
