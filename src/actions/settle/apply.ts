import { restorationOf } from '../../runner/closeout/missing-work';
import { untilStopped } from '../../runner/run-context';
import { landedInOrder } from '../../workflow/changes';
import { Refusal } from '../../workflow/errors';
import { unitOf } from '../../workflow/state';
import { SETTLES, SLOW_CHANGE, action, onUnit, onWorkflow } from '../action';
import { ownWorkflow } from '../refusals';
import { changeFolder, refuseIfFolderInUse } from './change-folder';

/** Lands the stored patches of a workflow, or of one unit, again: as after `git reset` or `git stash`. All or nothing. */
export const apply = action(
  { ...onWorkflow, unit: onUnit.unit.optional().describe('Apply only this unit') },
  (engine, { id, unit }) =>
    untilStopped(engine, ownWorkflow(engine, id).id, async (run) => {
      const units = unit === undefined ? [...run.workflow.units.values()] : [unitOf(run.workflow, unit)];
      if (landedInOrder(units).length === 0)
        throw new Refusal(`${unit === undefined ? `Workflow ${id}` : `Unit "${unit}"`} has landed no change to apply.`);
      await refuseIfFolderInUse(run, 'applied');
      const { opposites, rebased } = await restorationOf(run, units);
      const files = await changeFolder(run, rebased, opposites, 'applied', (_, landing) => [
        { type: 'applied_again', landing, unit },
      ]);
      return { id, files };
    }),
  { ...SETTLES, ...SLOW_CHANGE },
);
