// Undo and Apply write into the user's folder on their word, all or nothing, and then run every proof again.
import type { Rebased } from '../../lanes/merge/rebase';
import { reproveAll } from '../../runner/closeout/reprove';
import { landAndRecord, recoverProject } from '../../runner/project/landing';
import type { RunContext } from '../../runner/run-context';
import { Occupancy } from '../../runner/scheduling/claims';
import { holderText } from '../../view/reasons';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import type { Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { placeOf } from './conflict-lines';

type Deed = 'undone' | 'applied';

export async function refuseIfFolderInUse(run: RunContext, deed: Deed): Promise<void> {
  await recoverProject(run);
  // That attempt would take the change for its own work.
  const holder = new Occupancy(run, run.workflow).inPlace();
  if (holder) throw new Refusal(`Nothing was ${deed}: your folder is in use by ${holderText(holder)}.`);
}

/** `change` is what takes the patches `takenOut` out of the folder. Returns the files that it changed. */
export async function changeFolder(
  run: RunContext,
  change: Rebased,
  takenOut: Patch[],
  deed: Deed,
  events: (workflow: Workflow, landing: string) => WorkflowEvent[],
): Promise<string[]> {
  if (change.kind === 'refused') throw new Refusal(`Nothing was ${deed}: ${change.reason}`);
  if (change.kind === 'conflict') {
    const leftAs = new Map(takenOut.flat().map(({ path, after }) => [path, after]));
    const places = change.conflicts.map((conflict) => placeOf(run, leftAs.get(conflict.path) ?? null, conflict));
    throw new Refusal(`Nothing was ${deed}: later edits changed the same lines in ${listed(places)}.`);
  }
  if (!(await landAndRecord(run, change.patch, events)))
    throw new Refusal(`Nothing was ${deed}: one of its files was saved just then. Try again.`);

  await reproveAll(run);
  return change.patch.map(({ path }) => path);
}
