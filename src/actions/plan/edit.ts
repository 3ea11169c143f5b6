// Changing a plan by hand.
import * as z from 'zod';
import { parseUnitsValue, validOrThrow } from '../../formats/baton-plan';
import { addUnits, editableUnit, putUnits, rewritableUnit, rewritten, splitUnit } from '../../workflow/edits';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { isScopeGranted } from '../../workflow/kept-work';
import { planKeys, type Unit } from '../../workflow/plan';
import { unfitness } from '../../workflow/readiness';
import type { UnitState, Workflow } from '../../workflow/state';
import { SETTLES, action, edit, guards, onUnit, onWorkflow } from '../action';
import { isSame } from '../same';
import { mayBeMendedByEdit, retried } from '../settle/retry';

function parseUnits(value: unknown): Unit[] {
  return validOrThrow(parseUnitsValue([value].flat())).units;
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
      const unit = rewritableUnit(workflow, input.unit);
      const { spec } = unit;
      const keys = new Map<string, unknown>(Object.entries(input.whole ? { unit: spec.unit } : planKeys(spec)));
      for (const [name, value] of Object.entries(input.keys)) {
        const [key = name, inner] = name.split('.');
        keys.set(key, inner === undefined ? value : Object.assign({}, keys.get(key), { [inner]: value }));
      }
      const [now] = parseUnits(Object.fromEntries(keys));
      if (now?.unit !== spec.unit)
        throw new InputError("A unit's id cannot change. Add a new unit, and cancel this one.");
      if (unit.resolution) refuseMoreThanNewProof(unit, now);
      return editEvents(workflow, unit, now);
    }),
  SETTLES,
);

function refuseMoreThanNewProof({ spec, resolution }: UnitState, now: Unit): void {
  const keysBesideProof = (unit: Unit) => ({ ...planKeys(unit), proof: undefined });
  const is = resolution === 'replaced' ? 'was split' : 'is done';
  if (!isSame(keysBesideProof(spec), keysBesideProof(now)))
    throw new Refusal(`Unit "${spec.unit}" ${is}, so only its proof can change.`);
  if (resolution === 'done' && !now.proof?.positive)
    throw new Refusal(`Unit "${spec.unit}" is done, so its proof can be changed but not removed.`);
}

/** A unit's new keys, and what follows from them. */
function editEvents(workflow: Workflow, unit: UnitState, now: Unit): WorkflowEvent[] {
  const { spec } = unit;
  const edited = { ...unit, spec: rewritten(spec, now) };
  const events = [putUnits(workflow, [edited.spec], { kind: 'edited', units: [spec.unit] })];
  if (mayBeMendedByEdit(workflow, unit) || isScopeGranted(edited)) events.push(retried(edited));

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
