import { isCallerDriven } from '../../agents/catalog';
import { followUpJobs } from '../../playbook/planning';
import { integratedReview } from '../../playbook/review';
import type { WorkflowEvent } from '../../workflow/events';
import { attemptOf, type Attempt, type Workflow } from '../../workflow/state';
import { carryOut } from '../attempt/advance';
import { claim } from './claims';
import { Dispatcher, hasRoom, pendingJobs, wantedUnits, type Delay } from './dispatch';
import { carryOutJob } from '../attempt/job';
import type { RunContext } from '../run-context';

// How often a runner looks again while it waits for a paused host or for another workflow.
const RECHECK_MS = 200;

/** Keeps every slot filled for as long as there is work that can start. */
export class Scheduler {
  private readonly tasks = new Set<Attempt>();
  private delays: Delay[] = [];
  private fault?: { error: unknown };
  private endWait = () => {};
  /** Something has happened since it last looked. */
  isWoken = false;

  constructor(private readonly run: RunContext) {}

  /** Has it look at the journal again. */
  wake(): void {
    this.isWoken = true;
    this.endWait();
  }

  /** Resolves when nothing runs and nothing can start, with what holds ready work up, if anything does. */
  async drain(): Promise<string | undefined> {
    // Reconciling is no special case: each attempt goes on from where the journal and its folder say it was.
    for (const attempt of this.run.workflow.open)
      if (!isCallerDriven(attempt.route.host) || attempt.reopened) this.start(attempt, false);

    for (let told: string | undefined; ;) {
      this.isWoken = false;
      const wakeUp = new Promise<void>((resolve) => (this.endWait = resolve));
      this.delays = [];
      if (!this.fault && !this.run.signal.aborted)
        await this.fill().catch((error: unknown) => (this.fault = { error }));

      const awaited = this.delays.find((delay) => delay.passes)?.reason;
      if (this.tasks.size === 0 && awaited === undefined && !this.isWoken) {
        if (this.fault) throw this.fault.error;
        return this.delays[0]?.reason;
      }
      if (awaited !== undefined && awaited !== told) this.run.engine.notify?.((told = awaited));
      const timer = awaited === undefined ? undefined : setTimeout(() => this.wake(), RECHECK_MS);
      await wakeUp;
      clearTimeout(timer);
    }
  }

  private async fill(): Promise<void> {
    const { run } = this;
    if (this.bookkeeping(run.workflow).length > 0) await run.journal.change((workflow) => this.bookkeeping(workflow));

    for (let workflow = run.workflow; hasRoom(run, workflow);) {
      const jobs = pendingJobs(workflow);
      if (jobs.length === 0 && wantedUnits(workflow).next().done) return;
      const jobHosts = jobs.flatMap(({ agent }) => agent.hosts);
      await run.hosts.inspect([...new Set([...(workflow.approval?.hosts ?? []), ...jobHosts])]);

      let chosen: WorkflowEvent | undefined;
      const inspected = workflow.approval;
      workflow = await claim(run, (latest, occupancy) => {
        // A new approval may name a host that has not been inspected. It wakes the scheduler again.
        if (latest.approval !== inspected) return [];
        const dispatcher = new Dispatcher(run, latest, occupancy);
        chosen = dispatcher.next();
        this.delays = dispatcher.delays;
        return chosen ? [chosen] : [];
      });
      if (!chosen) return;
      if ('attempt' in chosen) this.start(attemptOf(workflow, chosen.attempt), chosen.type === 'claimed');
    }
  }

  /** What follows from the state alone, and costs no model call. */
  private bookkeeping(workflow: Workflow): WorkflowEvent[] {
    if (workflow.halted) return [];
    const due = [...workflow.pausedHosts].filter(([, { until = Infinity }]) => until <= Date.now());
    return [
      ...due.map(([host]): WorkflowEvent => ({ type: 'host_resumed', host })),
      ...(workflow.approval ? integratedReview(workflow, this.run.playbook.rules) : followUpJobs(workflow)),
    ];
  }

  private start(attempt: Attempt, fresh: boolean): void {
    this.tasks.add(attempt);
    void (attempt.isJob ? carryOutJob : carryOut)(this.run, attempt, fresh)
      // The attempt stays open for the next runner. Those in flight are seen to their end first.
      .catch((error: unknown) => void (this.fault ??= { error }))
      .finally(() => {
        this.tasks.delete(attempt);
        this.wake();
      });
  }
}
