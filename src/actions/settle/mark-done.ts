import { editableUnit } from '../../workflow/edits';
import { SETTLES, action, edit, guards, onUnit } from '../action';

/** Takes the user's word that a unit's work exists. It is `claimed`, never `proved`, and Retry takes that back. */
export const markDone = action(
  { ...onUnit, ...guards },
  (engine, input) =>
    edit(engine, input, (workflow) => [
      { type: 'unit_marked_done', unit: editableUnit(workflow, input.unit).spec.unit },
    ]),
  SETTLES,
);
