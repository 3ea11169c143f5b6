import type * as vscode from 'vscode';
import { latestSteps, observeKnowing } from '../../actions/look/observe';
import type { Engine } from '../../runner/engine';
import { isRunnerAlive } from '../../store/lease';
import { workflowSummary, workflowView, type WorkflowSummary, type WorkflowView } from '../../view/workflow-view';
import { isWriter } from '../../workflow/plan';
import { specsOf, type Workflow } from '../../workflow/state';
import { Staleness } from './staleness';

/** One workflow, with what is shown of it. The view is derived only when asked for, and once for each change. */
export class LiveWorkflow implements vscode.Disposable {
  summary: WorkflowSummary;
  /** Whether a runner is at work on it. */
  busy: boolean;
  private derived?: { view: WorkflowView; steps: string };
  private staleness?: Staleness;
  /** Any reader in this process brings `state` up to date in place, so the summary may be ahead of this. */
  private followedRevision: number;

  constructor(
    private readonly engine: Engine,
    public state: Workflow,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.followedRevision = state.revision;
    this.busy = isRunnerAlive(engine, state);
    this.summary = workflowSummary(state, this.busy);
  }

  get isFinished(): boolean {
    return this.summary.status === 'completed' || this.summary.status === 'aborted';
  }

  /** Not so in a diagnosis, whose outcome is its report. */
  get changesFiles(): boolean {
    return specsOf(this.state).some(isWriter);
  }

  async view(): Promise<WorkflowView> {
    this.staleness ??= new Staleness(this.engine, this.state, () => this.refresh(), this.onError);
    const { staleness } = this;
    await staleness.known;
    if (!this.derived) {
      const seen = observeKnowing(this.engine, this.state, staleness.changed);
      this.derived = { view: workflowView(this.state, seen), steps: JSON.stringify([...seen.steps]) };
    }
    return this.derived.view;
  }

  /** Takes in the workflow as it has just been read. */
  follow(state: Workflow): void {
    if (state === this.state && state.revision === this.followedRevision) return;
    this.followedRevision = state.revision;
    if (state.repo !== this.summary.repo) this.dispose();
    this.state = state;
    this.staleness?.follow(state);
    this.refresh();
  }

  /** Looks for what writes to no journal: an agent's next step, and the end of a runner. */
  tick(): void {
    const { derived, engine, state } = this;
    const stepped = derived && derived.steps !== JSON.stringify([...latestSteps(engine, state)]);
    if (stepped || isRunnerAlive(engine, state) !== this.busy) this.refresh();
  }

  refresh(): void {
    this.busy = isRunnerAlive(this.engine, this.state);
    this.summary = workflowSummary(this.state, this.busy);
    this.derived = undefined;
    this.onChange();
  }

  dispose(): void {
    this.staleness?.dispose();
    this.staleness = undefined;
  }
}
