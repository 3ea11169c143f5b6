import * as z from 'zod';
import { currentBranch } from '../../lanes/git/repository';
import type { Rebased } from '../../lanes/merge/rebase';
import { reversalOf } from '../../lanes/merge/reversal';
import { dropFixesOf } from '../../playbook/undone-fixes';
import { untilStopped, type RunContext } from '../../runner/run-context';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { reachable } from '../../workflow/graph';
import { composePatches, type PatchRef } from '../../workflow/patch';
import { shapeOf } from '../../workflow/readiness';
import { openAttempt, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { changesBeside, changesInFolder } from '../../workflow/changes';
import { SLOW_CHANGE, action, onUnit } from '../action';
import { ownWorkflow } from '../refusals';
import { changeFolder, refuseIfFolderInUse } from './change-folder';

/** A unit and those of its dependents that may have changes in the real folder. */
function unitsToUndo(workflow: Workflow, id: string): UnitState[] {
  const { dependents } = shapeOf(workflow);
  const following = (each: string) => [...(dependents.get(each) ?? []), ...unitOf(workflow, each).children];
  const downstream = reachable([id], following).add(id);
  // A review of many units leads to fixes of each, and those of the others stay.
  const isOthersFix = (each: string) => !downstream.has(unitOf(workflow, each).spec.origin?.fixes ?? id);
  const others = [...downstream].filter((each) => each !== id && !isOthersFix(each));
  const units = [id, ...others].map((each) => unitOf(workflow, each));
  const running = units.find(openAttempt);
  if (running) throw new Refusal(`Unit "${running.spec.unit}" is running. Stop the workflow first.`);
  const changed = units.filter((unit) => changesInFolder(unit).length + changesBeside(unit).length > 0);
  if (changed.length === 0) throw new Refusal(`Unit "${id}" has no changes in your folder to undo.`);
  return changed;
}

const idsOf = (units: UnitState[]) => units.map(({ spec }) => spec.unit);
const filesOf = (refs: PatchRef[]) => [...new Set(refs.flatMap((ref) => ref.files))];

/** On the workflow's own branch, a change that is gone was taken out by hand. On another, it was never there. */
async function refuseOnBranchWithout(run: RunContext, refs: PatchRef[], reversal: Rebased): Promise<void> {
  const own = run.workflow.branch?.name;
  const current = own && (await currentBranch(run.project.root));
  if (!current || current === own) return;
  const reversed = new Set('patch' in reversal ? reversal.patch.map(({ path }) => path) : []);
  const changes = composePatches(refs.map((ref) => run.content.getPatch(ref)));
  if (changes.every(({ path }) => reversed.has(path))) return;
  throw new Refusal(`Nothing was undone: the change was made on the branch ${own}, and ${current} does not have it.`);
}

/** What `undo` would take out, for a front end to confirm. `outside` goes only if that is asked for too. */
export const previewUndo = action(onUnit, (engine, input) => {
  const units = unitsToUndo(ownWorkflow(engine, input.id), input.unit);
  return {
    units: idsOf(units),
    files: filesOf(units.flatMap(changesInFolder)),
    outside: filesOf(units.flatMap(changesBeside)),
  };
});

/** Takes a unit's changes out of the real folder with those of its dependents, all or nothing, and blocks them. */
export const undo = action(
  {
    ...onUnit,
    outside: z
      .boolean()
      .optional()
      .describe('Also revert what changed outside the scope during work in place, whoever changed it'),
  },
  (engine, { id, unit, outside }) =>
    untilStopped(engine, ownWorkflow(engine, id).id, async (run) => {
      await refuseIfFolderInUse(run, 'undone');
      const units = unitsToUndo(run.workflow, unit);
      const beside = units.flatMap(changesBeside);
      const refs = [...units.flatMap(changesInFolder), ...(outside ? beside : [])].sort(
        (a, b) => a.revision - b.revision,
      );
      const patches = refs.map((ref) => run.content.getPatch(ref));
      const reversal = await reversalOf(run.project.root, patches, run.content);
      await refuseOnBranchWithout(run, refs, reversal);

      const ids = idsOf(units);
      const files = await changeFolder(run, reversal, patches, 'undone', (workflow, landing) => {
        if (idsOf(unitsToUndo(workflow, unit)).join() !== ids.join())
          throw new Refusal('Nothing was undone: the workflow changed meanwhile. Try again.');
        return ids.map((each): WorkflowEvent => ({ type: 'unit_undone', unit: each, landing, outside }));
      });
      await run.journal.change((workflow) => dropFixesOf(workflow, ids));
      return { id, units: ids, files, left: outside ? [] : filesOf(beside) };
    }),
  SLOW_CHANGE,
);
