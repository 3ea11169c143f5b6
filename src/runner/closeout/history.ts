// The project as it would be with only the first few of a workflow's patches, rebuilt from the stored ones.
import type { CheckRun } from '../../checks/run-check';
import { reversalOf } from '../../lanes/merge/reversal';
import { changesInFolder } from '../../workflow/changes';
import { composePatches, invertPatch, type Patch } from '../../workflow/patch';
import { runCheckIn } from '../checks/execute';
import { withSpareLane } from '../project/spare-lane';
import type { RunContext } from '../run-context';

export class History {
  /** The patches in the folder, oldest first. */
  readonly steps: { unit: string; patch: Patch }[];
  private readonly runs = new Map<string, CheckRun>();

  constructor(private readonly run: RunContext) {
    const changes = [...run.workflow.units].flatMap(([unit, state]) =>
      changesInFolder(state).map((ref) => ({ unit, ref })),
    );
    changes.sort((one, other) => one.ref.revision - other.ref.revision);
    this.steps = changes.map(({ unit, ref }) => ({ unit, patch: run.content.getPatch(ref) }));
  }

  get paths(): string[] {
    return [...new Set(this.steps.flatMap(({ patch }) => patch.map(({ path }) => path)))];
  }

  /** Runs a check with this many of the patches in, and the later ones taken out. */
  async runWith(kept: number, command: string): Promise<CheckRun> {
    const { run } = this;
    const key = `${kept} ${command}`;
    const ran =
      this.runs.get(key) ??
      (await withSpareLane(run, async (lane) => {
        await lane.apply(await this.reversalAfter(kept), run.content, run.signal);
        return runCheckIn(run, lane, command);
      }));
    this.runs.set(key, ran);
    return ran;
  }

  /** The user's own edits stay in, unless they are to the same lines. */
  private async reversalAfter(kept: number): Promise<Patch> {
    const later = this.steps.slice(kept).map(({ patch }) => patch);
    const reversal = await reversalOf(this.run.project.root, later, this.run.content);
    return 'patch' in reversal ? reversal.patch : invertPatch(composePatches(later));
  }
}
