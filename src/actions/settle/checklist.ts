import * as z from 'zod';
import { checklistOf } from '../../playbook/findings';
import { addAfter, automationOf } from '../../playbook/hand-offs';
import { InputError } from '../../workflow/errors';
import { resultOf, unitOf, type Workflow } from '../../workflow/state';
import { action, change, edit, guards, onUnit } from '../action';

function checklistResult(workflow: Workflow, id: string) {
  const unit = unitOf(workflow, id);
  const result = resultOf(unit);
  if (!result || unit.spec.role !== 'test_writer')
    throw new InputError(`Unit "${id}" is not a test writer that is done.`);
  return result;
}

/** Hands a test writer's checklist to an implementer, as a unit that still needs a scope and a proof. */
export const automate = action(
  { ...onUnit, ...guards },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const automation = automationOf(workflow, unitOf(workflow, input.unit), checklistResult(workflow, input.unit));
      return addAfter(workflow, input.unit, [automation]);
    }),
  { outsideRun: true },
);

/** Ticks a check off, or on again. Items count from 0. */
export const tick = action({ ...onUnit, ...guards, item: z.int().min(0), ticked: z.boolean() }, (engine, input) =>
  change(engine, input, (workflow) => {
    const { unit, item, ticked } = input;
    if (item >= checklistOf(checklistResult(workflow, unit)).length)
      throw new InputError(`Unit "${unit}" has no such check.`);
    return [{ type: 'checklist_ticked', unit, item, ticked }];
  }),
);
