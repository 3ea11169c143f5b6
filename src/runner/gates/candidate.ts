import { rebase, type Rebased } from '../../lanes/merge/rebase';
import type { Changes, Workspace } from '../../lanes/workspace';
import type { PatchAnalysis } from '../../probes/analysis';
import { composePatches, type Patch } from '../../workflow/patch';
import type { UnitSpec } from '../../workflow/plan';
import type { Attempt, UnitState } from '../../workflow/state';
import { takeBaselines } from '../attempt/baseline';
import { capturedChanges, loadChanges, loadPatch, recaptured } from '../attempt/stored-changes';
import { analyse } from '../evidence/experiments';
import { recoverProject } from '../project/landing';
import type { RunContext } from '../run-context';

/** A lane that nothing has used since its agent ended need not be made again. */
export type LaneState = 'as_agent_left_it' | 'unknown';

/** The project as it is now, plus an attempt's patch. This is what every gate judges. */
export class Candidate {
  private staged?: Promise<Workspace>;
  private analysed?: Promise<PatchAnalysis>;

  private constructor(
    readonly run: RunContext,
    private readonly attemptId: number,
    private readonly lane: LaneState,
    /** What the agent changed, sorted by the unit's scope. */
    readonly changes: Changes,
    /** Those in the scope, merged with what has changed in the real folder since. */
    readonly rebased: Rebased,
    /** The real scope as it was merged with. */
    readonly scopeStamp: string,
  ) {}

  static async of(run: RunContext, id: number, lane: LaneState): Promise<Candidate> {
    const { task, place, reopened } = run.attempt(id);
    const { scope } = run.unit(task).spec;
    // The user may have changed the scope while the work lay held.
    if (reopened) await run.journal.record(recaptured(run, run.attempt(id), loadChanges(run, run.attempt(id)), scope));
    const changes = capturedChanges(run, run.attempt(id));

    await recoverProject(run);
    const scopeStamp = await run.observer().stamp(scope);
    const rebased: Rebased =
      place.kind === 'lane'
        ? await rebase(run.project.root, changes.patch, run.content)
        : { kind: 'clean', patch: changes.patch };
    return new Candidate(run, id, lane, changes, rebased, scopeStamp);
  }

  get attempt(): Attempt {
    return this.run.attempt(this.attemptId);
  }

  get unit(): UnitState {
    return this.run.unit(this.attempt.task);
  }

  get spec(): UnitSpec {
    return this.unit.spec;
  }

  /** What landing would write into the real folder. */
  get toWrite(): Patch {
    return 'patch' in this.rebased ? this.rebased.patch : [];
  }

  /** The unit's whole change: that, and what the user has already merged by hand. */
  get patch(): Patch {
    return composePatches([loadPatch(this.run, this.attempt.capture?.mergedByHand), this.toWrite]);
  }

  /** What the patch changes, by parsing it. */
  analysis(): Promise<PatchAnalysis> {
    return (this.analysed ??= analyse(this.run, this.spec, this.patch));
  }

  /** A workspace that holds the candidate. It is made once, and a gate that changes it must put it back. */
  workspace(): Promise<Workspace> {
    return (this.staged ??= this.stage());
  }

  private async stage(): Promise<Workspace> {
    const { place, start } = this.attempt;
    const { content, signal, project } = this.run;
    if (place.kind !== 'lane') return project.inPlace();

    const lane = project.lane(place.lane);
    const isCurrent = this.lane === 'as_agent_left_it' && start?.scopeStamp === this.scopeStamp;
    // An evidence-only unit's edits, which never land, must not help its proof either.
    if (isCurrent && this.rebased.kind === 'clean' && this.changes.outside.length === 0) {
      await lane.prepareProof(this.changes, { scope: this.spec.scope, content, signal });
    } else {
      await lane.sync(signal);
      // Kept work may meet a proof that was mended since, and that has yet to be seen failing.
      if (await takeBaselines(this.run, this.attempt)) await lane.reset(signal);
      await lane.apply(this.toWrite, content, signal);
    }
    return lane;
  }
}
