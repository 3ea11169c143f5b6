import { approvedAnalysis } from '../../playbook/approved-analysis';
import { nextPlanningJobs } from '../../playbook/planning';
import { integratedReview } from '../../playbook/review';
import { reasonText } from '../../view/reasons';
import type { WorkflowEvent } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import { hostsOf } from '../../workflow/run-request';
import { isInlineClaim, wantsRunner, type Workflow } from '../../workflow/state';
import { carryOut } from '../attempt/advance';
import { takeOver } from '../attempt/take-over';
import { otherBranch } from '../project/branch';
import type { RunContext } from '../run-context';
import { claim } from './claims';
import { Dispatcher, hasRoom, pendingJobs, wantedUnits, type Delay } from './dispatch';

// How often a runner looks again while it waits for a paused host or for another workflow.
const RECHECK_MS = 200;

/** Keeps every slot filled for as long as there is work that can start. */
export class Scheduler {
  /** The ids of the attempts that it is carrying out. */
  private readonly underWay = new Set<number>();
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

  /** Resolves when nothing runs and nothing can start, with what holds ready work up. */
  async drain(): Promise<Reason[]> {
    const { run } = this;
    // An attempt that an earlier runner left open goes on from the phase that the journal has for it.
    const left = [...run.workflow.open].filter((attempt) => !isInlineClaim(attempt));
    // Even if this cannot be recorded, their agents must be followed, so that Stop reaches them.
    if (left.length > 0)
      await run.journal
        .change(() => left.flatMap((attempt) => takeOver(run, attempt)))
        .catch((error: unknown) => (this.fault = { error }));
    for (const { id } of left) this.start(id);

    let lastNews: string | undefined;
    for (;;) {
      this.isWoken = false;
      const wakeUp = new Promise<void>((resolve) => (this.endWait = resolve));
      this.delays = [];
      if (!this.fault && !run.signal.aborted) await this.fill().catch((error: unknown) => (this.fault = { error }));

      const awaited = this.delays.find((delay) => delay.ends === 'by_itself');
      if (this.underWay.size === 0 && !awaited && !this.isWoken) {
        if (this.fault) throw this.fault.error;
        return distinct(this.delays.map((delay) => delay.reason));
      }
      const news = awaited && reasonText(awaited.reason);
      if (news !== undefined && news !== lastNews) {
        lastNews = news;
        run.engine.notify?.(news);
      }
      const timer = awaited && setTimeout(() => this.wake(), RECHECK_MS);
      await wakeUp;
      clearTimeout(timer);
    }
  }

  private async fill(): Promise<void> {
    const { run } = this;
    if (this.bookkeeping(run.workflow).length > 0) await run.journal.change((workflow) => this.bookkeeping(workflow));

    for (let workflow = run.workflow; hasRoom(run, workflow);) {
      if (pendingJobs(workflow).length === 0 && wantedUnits(workflow).next().done) return;
      await run.hosts.inspect(hostsInUse(workflow));

      const switched = await otherBranch(run);

      let chosen: WorkflowEvent | undefined;
      workflow = await claim(run, (latest, occupancy) => {
        // The change that brought a host which has not been inspected also wakes the scheduler again.
        if (hostsInUse(latest).some((host) => !run.hosts.report(host))) return [];
        const dispatcher = new Dispatcher(run, latest, occupancy, switched);
        chosen = dispatcher.next();
        this.delays = dispatcher.delays;
        return chosen ? [chosen] : [];
      });
      if (!chosen) return;
      if ('attempt' in chosen) this.start(chosen.attempt);
    }
  }

  /** What follows from the state alone, and costs no model call. */
  private bookkeeping(workflow: Workflow): WorkflowEvent[] {
    if (!wantsRunner(workflow)) return [];
    const due = [...workflow.pausedHosts].filter(([, { until = Infinity }]) => until <= Date.now());
    return [
      ...due.map(([host]): WorkflowEvent => ({ type: 'host_resumed', host })),
      ...approvedAnalysis(workflow),
      ...(workflow.approval ? integratedReview(workflow, this.run.playbook.rules) : nextPlanningJobs(workflow)),
    ];
  }

  private start(id: number): void {
    this.underWay.add(id);
    void carryOut(this.run, id)
      // The attempt stays open for the next runner. Those in flight are seen to their end first.
      .catch((error: unknown) => void (this.fault ??= { error }))
      .finally(() => {
        this.underWay.delete(id);
        this.wake();
      });
  }
}

function hostsInUse(workflow: Workflow) {
  const forUnits = workflow.approval ? hostsOf(workflow.approval.request) : [];
  const forJobs = [...workflow.jobs.values()].flatMap(({ agent, end }) => (end ? [] : agent.hosts));
  return [...new Set([...forUnits, ...forJobs])];
}

// A thousand units may wait for the same few things.
const MOST_OBSTACLES = 5;

function distinct(reasons: Reason[]): Reason[] {
  return [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()].slice(0, MOST_OBSTACLES);
}
