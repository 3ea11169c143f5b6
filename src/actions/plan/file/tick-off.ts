import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { edited, type Edit } from '../../../formats/imports/ticks';
import { isWhole } from '../../../playbook/closeout';
import { Refusal } from '../../../workflow/errors';
import type { Workflow } from '../../../workflow/state';
import { SLOW_CHANGE, action, change, onWorkflow } from '../../action';
import { ownWorkflow } from '../../refusals';
import { asksForOther } from './merge';
import { pairTasks } from './pairing';
import { readPlanAt } from './read';

export function taskListOf({ id, repo, planSource }: Workflow): string {
  if (planSource?.isTaskList && planSource.path !== undefined) return path.resolve(repo, planSource.path);
  throw new Refusal(`Workflow ${id} has no file of tasks to tick. Only an imported task list has one.`);
}

/**
 * Ticks finished tasks off in the file that they were imported from, as that file is now. `unticked` names those that
 * have no box or status there.
 */
export const tickOff = action(
  onWorkflow,
  async (engine, { id }) => {
    const workflow = ownWorkflow(engine, id);
    const list = taskListOf(workflow);
    const { draft, files, ticksFor } = readPlanAt(list, workflow.planSource?.tag);
    // A task that was rewritten after its work was done is not known to be done.
    const finished = [...pairTasks(workflow, draft.units)].filter(
      ([task, unit]) =>
        isWhole(workflow, unit) &&
        (unit.proof?.verdict ?? 'holds') === 'holds' &&
        !unit.written.edit &&
        !asksForOther(unit.written.spec, task),
    );
    // A box that was ticked when Baton last looked, and is open now, was opened on purpose.
    const due = finished.filter(([, unit]) => !unit.written.spec.prior || unit.inheritedProof !== 'claimed');
    const ticks = ticksFor?.(new Set(due.map(([task]) => task.unit))) ?? [];

    const editsOf = new Map<string, Edit[]>(files.map(({ file }) => [file, []]));
    for (const { file, edits } of ticks) editsOf.get(file)?.push(...edits);
    for (const { file, text } of files) {
      const edits = editsOf.get(file) ?? [];
      if (edits.length > 0) writeFileAtomic.sync(file, edited(text, edits));
    }
    const stillOpen = new Set(ticks.filter(({ edits }) => edits.length === 0).map(({ unit }) => unit));
    const units = due.flatMap(([task, unit]) =>
      unit.written.spec.prior || stillOpen.has(task.unit) ? [] : unit.spec.unit,
    );
    await change(engine, { id }, () => (units.length > 0 ? [{ type: 'tasks_ticked', units }] : []));

    const unitsOf = (some: typeof ticks) => some.flatMap(({ unit }) => unit ?? []);
    return {
      file: workflow.planSource?.path ?? list,
      ticked: unitsOf(ticks.filter(({ edits }) => edits.length > 0)),
      unticked: unitsOf(ticks.filter(({ edits }) => edits.length === 0)),
    };
  },
  SLOW_CHANGE,
);
