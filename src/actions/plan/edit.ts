// Changing a plan by hand.
import * as z from 'zod';
import { parseUnitsValue } from '../../formats/baton-plan';
import { addUnits, editableUnit, putUnits, rewritten, splitUnit } from '../../workflow/edits';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { planKeys, type Unit } from '../../workflow/plan';
import { standingOf, unfitness } from '../../workflow/readiness';
import { moveOf } from '../../workflow/reasons';
import type { UnitState, Workflow } from '../../workflow/state';
import { SETTLES, action, edit, guards, onUnit, onWorkflow } from '../action';
import { retried } from '../settle/retry';

function parseUnits(value: unknown): Unit[] {
  const parsed = parseUnitsValue(Array.isArray(value) ? value : [value]);
  if ('problems' in parsed) throw new InputError(parsed.problems.join('\n'));
  return parsed.units;
}

/** Adds one unit or a list, written as in a plan. */
export const addUnit = action(
  { ...onWorkflow, ...guards, units: z.unknown() },
  (engine, input) => {
    const units = parseUnits(input.units);
    return edit(engine, input, (workflow) => [addUnits(workflow, units, 'added')]);
  },
  SETTLES,
);

/**
 * Replaces the given keys of a unit, such as `scope` or `proof.positive`; null removes one. With `whole`, the keys
 * given are all that it has.
 */
export const editUnit = action(
  { ...onUnit, ...guards, keys: z.record(z.string(), z.unknown()), whole: z.boolean().optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const unit = editableUnit(workflow, input.unit);
      const { spec } = unit;
      const keys = new Map<string, unknown>(Object.entries(input.whole ? { unit: spec.unit } : planKeys(spec)));
      for (const [name, value] of Object.entries(input.keys)) {
        const [key = name, inner] = name.split('.');
        keys.set(key, inner === undefined ? value : Object.assign({}, keys.get(key), { [inner]: value }));
      }
      const [now] = parseUnits(Object.fromEntries(keys));
      if (now?.unit !== spec.unit)
        throw new InputError("A unit's id cannot change. Add a new unit, and cancel this one.");
      return editEvents(workflow, unit, now);
    }),
  SETTLES,
);

/** A unit's new keys, and what follows from them. */
export function editEvents(workflow: Workflow, unit: UnitState, now: Unit): WorkflowEvent[] {
  const { spec, hold } = unit;
  const events = [putUnits(workflow, [rewritten(spec, now)], { kind: 'edited', units: [spec.unit] })];
  // The edit may be the mend, and a unit that stayed failed would be passed over by the next run.
  const mayBeMended =
    standingOf(workflow, unit).status === 'failed' ||
    hold?.kind === 'already_built' ||
    (hold && moveOf(hold) === 'machine') ||
    hold?.kind === 'proof_disputed';
  if (mayBeMended) events.push(retried(unit));

  // The host that the user names now takes the place of the one that they dispatched the unit to.
  const { approval } = workflow;
  const dispatches = approval?.request.dispatches.filter((dispatch) => dispatch.unit !== spec.unit) ?? [];
  if (approval && now.agent !== spec.agent && dispatches.length < approval.request.dispatches.length) {
    const request = { ...approval.request, dispatches };
    events.push({ type: 'approved', approval: { request, commands: [], scopes: [], agentCalls: approval.agentCalls } });
  }
  return events;
}

/** Splits a unit into the given ones. */
export const splitInto = action(
  { ...onUnit, ...guards, units: z.unknown() },
  (engine, input) => {
    const parts = parseUnits(input.units);
    return edit(engine, input, (workflow) => splitUnit(workflow, input.unit, parts));
  },
  SETTLES,
);

/** Lets a unit run whatever its scores. An open question or a missing proof still holds it back. */
export const runAsItIs = action(
  { ...onUnit, ...guards },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const { spec } = editableUnit(workflow, input.unit);
      if (unfitness(spec, workflow.plan.limits)?.reason.kind !== 'score_too_high')
        throw new Refusal(`No score holds unit "${spec.unit}" back.`);
      const whole = { ...spec, ambiguity: undefined, keptWhole: 'You chose to run it as it is.' };
      return [putUnits(workflow, [whole], { kind: 'kept_whole', units: [spec.unit] })];
    }),
  SETTLES,
);
