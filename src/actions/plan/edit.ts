import * as z from 'zod';
import { parseUnitsValue } from '../../formats/baton-plan';
import { addAfter, automationOf } from '../../playbook/hand-offs';
import { checklistOf } from '../../playbook/findings';
import { paragraphs } from '../../playbook/template';
import type { Engine } from '../../runner/engine';
import { addUnits, editableUnit, putUnits, rewritten, splitUnit } from '../../workflow/edits';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { reachable } from '../../workflow/graph';
import { planKeys, type Unit } from '../../workflow/plan';
import { limitsSchema } from '../../workflow/plan-schema';
import { shapeOf, standingOf } from '../../workflow/readiness';
import { openAttempt, resultOf, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { action, change, guards, onUnit, onWorkflow, words } from '../action';
import { refuseFromInsideRun, refuseIfAborted } from '../refusals';

const editsWorkflow = { ...onWorkflow, ...guards };
const editsUnit = { ...onUnit, ...guards };

/** A change to the plan, which an aborted workflow no longer takes. */
function edit(engine: Engine, input: Parameters<typeof change>[1], decide: (workflow: Workflow) => WorkflowEvent[]) {
  refuseFromInsideRun(engine);
  return change(engine, input, (workflow) => (refuseIfAborted(workflow), decide(workflow)));
}

function parseUnits(value: unknown): Unit[] {
  const parsed = parseUnitsValue(Array.isArray(value) ? value : [value]);
  if ('problems' in parsed) throw new InputError(parsed.problems.join('\n'));
  return parsed.units;
}

/** Adds one unit or a list, written as in a plan. */
export const addUnit = action({ ...editsWorkflow, units: z.unknown() }, (engine, input) => {
  const units = parseUnits(input.units);
  return edit(engine, input, (workflow) => [
    addUnits(workflow, units, `Added ${units.map(({ unit }) => unit).join(', ')}`),
  ]);
});

/** Replaces the given keys of a unit, such as `scope` or `proof.positive`; null removes one. With `whole`, the keys given are all that it has. */
export const editUnit = action(
  { ...editsUnit, keys: z.record(z.string(), z.unknown()), whole: z.boolean().optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const { spec } = editableUnit(workflow, input.unit);
      const keys = new Map<string, unknown>(Object.entries(input.whole ? { unit: spec.unit } : planKeys(spec)));
      for (const [name, value] of Object.entries(input.keys)) {
        const [key = name, inner] = name.split('.');
        keys.set(key, inner === undefined ? value : Object.assign({}, keys.get(key), { [inner]: value }));
      }
      const [now] = parseUnits(Object.fromEntries(keys));
      if (now?.unit !== spec.unit)
        throw new InputError("A unit's id cannot change. Add a new unit, and cancel this one.");
      return [putUnits(workflow, [rewritten(spec, now)], `Edited ${spec.unit}`)];
    }),
);

/** Splits a unit into the given ones. */
export const splitInto = action({ ...editsUnit, units: z.unknown() }, (engine, input) => {
  const parts = parseUnits(input.units);
  return edit(engine, input, (workflow) => splitUnit(workflow, input.unit, parts));
});

/** Answers a unit's open question. The last answer also settles the ambiguity that the questions stood for. */
export const answer = action(
  { ...editsUnit, answer: words, question: z.int().positive().default(1) },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const { spec } = editableUnit(workflow, input.unit);
      const asked = spec.open_questions[input.question - 1];
      if (asked === undefined) throw new InputError(`Unit "${spec.unit}" has no open question ${input.question}.`);
      const open_questions = spec.open_questions.toSpliced(input.question - 1, 1);
      const ambiguity = open_questions.length > 0 ? spec.ambiguity : undefined;
      const answered = {
        ...spec,
        open_questions,
        ambiguity,
        spec: paragraphs(spec.spec, `Question: ${asked}\nThe user's answer: ${input.answer}`),
      };
      return [putUnits(workflow, [answered], `Answered a question of ${spec.unit}`)];
    }),
);

export const block = action({ ...editsUnit, reason: words.default('You blocked it.') }, (engine, input) =>
  edit(engine, input, (workflow) => [
    {
      type: 'unit_held',
      unit: editableUnit(workflow, input.unit).spec.unit,
      hold: { kind: 'user', reason: input.reason },
    },
  ]),
);

function canRetry(workflow: Workflow, unit: UnitState): boolean {
  const { status } = standingOf(workflow, unit);
  return (
    status === 'failed' ||
    status === 'blocked' ||
    (status === 'done' && unit.proof !== undefined && unit.proof.verdict !== 'holds')
  );
}

/** Gives a failed or blocked unit its attempts again; by default, every such unit. `note` goes into its next brief. */
export const retry = action(
  { ...editsWorkflow, unit: onUnit.unit.optional(), note: words.optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const named = input.unit === undefined ? undefined : unitOf(workflow, input.unit);
      if (named && !canRetry(workflow, named) && named.resolution !== 'cancelled') {
        if (named.resolution)
          throw new Refusal(`Unit "${input.unit}" is ${named.resolution}. Undo it to have it done again.`);
        if (openAttempt(named))
          throw new Refusal(
            `Unit "${input.unit}" has an attempt open. Run the workflow to go on with it, or stop it first.`,
          );
      }
      const units = named
        ? [named]
        : [...workflow.units.values()].filter((unit) => canRetry(workflow, unit) && unit.hold?.kind !== 'user');
      return units.map(({ spec, guidance }) => ({
        type: 'unit_reopened',
        unit: spec.unit,
        note: paragraphs(guidance, input.note) || undefined,
      }));
    }),
);

/** Cancels a unit. Those that depend on it wait until their edges are changed, unless they are cancelled with it. */
export const cancel = action({ ...editsUnit, dependents: z.boolean().optional() }, (engine, input) =>
  edit(engine, input, (workflow) => {
    const { dependents } = shapeOf(workflow);
    const following = input.dependents ? [...reachable([input.unit], (id) => dependents.get(id))] : [];
    return [input.unit, ...following.filter((id) => !unitOf(workflow, id).resolution)].map((id) => ({
      type: 'unit_cancelled',
      unit: editableUnit(workflow, id).spec.unit,
    }));
  }),
);

/** Lets the workflow close without a review. A review that Baton added and that has yet to run is cancelled. */
export const waiveReview = action({ ...editsWorkflow, reason: words }, (engine, input) =>
  edit(engine, input, (workflow) => {
    const { dependents } = shapeOf(workflow);
    const added = [...workflow.units.values()].filter(
      (unit) =>
        unit.spec.origin &&
        unit.spec.role === 'code_reviewer' &&
        !unit.resolution &&
        !openAttempt(unit) &&
        !dependents.has(unit.spec.unit),
    );
    return [
      { type: 'plan_changed', changes: { review_waiver: input.reason } },
      ...added.map(({ spec }): WorkflowEvent => ({ type: 'unit_cancelled', unit: spec.unit })),
    ];
  }),
);

/** Sets limits, such as the caps `agent_calls`, `tokens` and `premium_requests`. */
export const setLimits = action({ ...editsWorkflow, limits: z.record(z.string(), z.number()) }, (engine, input) => {
  const { error } = limitsSchema.safeParse(input.limits);
  if (error)
    throw new InputError(`${z.prettifyError(error)}\nThe limits are: ${limitsSchema.keyof().options.join(', ')}.`);
  return edit(engine, input, () => [{ type: 'plan_changed', changes: {}, limits: input.limits }]);
});

/** Settles a decision: a yes adds the units that were proposed, and a no goes on without them. */
export const decide = action({ ...editsWorkflow, decision: z.string(), accept: z.boolean() }, (engine, input) =>
  edit(engine, input, (workflow) => {
    const open = [...workflow.decisions.values()];
    const decision = open.find(({ id }) => id === input.decision) ?? open.find(({ unit }) => unit === input.decision);
    if (!decision) throw new InputError(`Workflow ${workflow.id} has no open decision "${input.decision}".`);
    const added = input.accept ? decision.proposal : [];
    // Throws if the plan has changed so that they no longer fit.
    addUnits(workflow, added, '');
    return [
      { type: 'decision_settled', decision: decision.id, accepted: input.accept },
      ...addAfter(workflow, decision.unit, added),
    ];
  }),
);

function checklistResult(workflow: Workflow, id: string) {
  const unit = unitOf(workflow, id);
  const result = resultOf(unit);
  if (!result || unit.spec.role !== 'test_writer')
    throw new InputError(`Unit "${id}" is not a test writer that is done.`);
  return result;
}

/** Hands a test writer's checklist to an implementer, as a unit that still needs a scope and a proof. */
export const automate = action(editsUnit, (engine, input) =>
  edit(engine, input, (workflow) =>
    addAfter(workflow, input.unit, [
      automationOf(workflow, unitOf(workflow, input.unit), checklistResult(workflow, input.unit)),
    ]),
  ),
);

/** Ticks a check off, or on again. Items count from 0. */
export const tick = action({ ...editsUnit, item: z.int().min(0), ticked: z.boolean() }, (engine, input) =>
  change(engine, input, (workflow) => {
    const { unit, item, ticked } = input;
    if (item >= checklistOf(checklistResult(workflow, unit)).length)
      throw new InputError(`Unit "${unit}" has no such check.`);
    return [{ type: 'checklist_ticked', unit, item, ticked }];
  }),
);

export const note = action({ ...editsWorkflow, text: words.describe('The note') }, (engine, input) =>
  change(engine, input, () => [{ type: 'noted', text: input.text }]),
);
