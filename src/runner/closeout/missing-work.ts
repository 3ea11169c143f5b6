// Landed work that is no longer in the user's folder, as after `git reset` or `git stash`.
import { netChanges } from '../../commits/replay';
import { reversalOf } from '../../lanes/merge/reversal';
import { landedInOrder } from '../../workflow/changes';
import { invertPatch } from '../../workflow/patch';
import type { UnitState } from '../../workflow/state';
import type { RunContext } from '../run-context';

/** What would put these units' work back. To apply changes is to take their opposites out. */
export async function restorationOf({ content, project }: RunContext, units: UnitState[]) {
  const patches = landedInOrder(units).map((ref) => content.getPatch(ref));
  const opposites = netChanges(patches, content)
    .map((change) => invertPatch([change]))
    .reverse();
  return { opposites, rebased: await reversalOf(project.root, opposites, content) };
}

/** The files that applying the workflow's work again would change. None if it would be refused. */
export async function missingFiles(run: RunContext): Promise<Set<string>> {
  const { rebased } = await restorationOf(run, [...run.workflow.units.values()]);
  return new Set('patch' in rebased ? rebased.patch.map(({ path }) => path) : []);
}
