// The small changes that settle a need.
import * as z from 'zod';
import { schemaErrorText } from '../../formats/schema-problems';
import { addAfter } from '../../playbook/hand-offs';
import { paragraphs } from '../../playbook/template';
import { hasLandedWork } from '../../workflow/changes';
import { addUnits, editableUnit, putUnits } from '../../workflow/edits';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { reachable } from '../../workflow/graph';
import { hasAcceptableWork } from '../../workflow/kept-work';
import { limitsSchema } from '../../workflow/plan-schema';
import { shapeOf } from '../../workflow/readiness';
import { openAttempt, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { SETTLES, action, edit, guards, onUnit, onWorkflow, words } from '../action';
import { retried } from './retry';

const editsWorkflow = { ...onWorkflow, ...guards };
const editsUnit = { ...onUnit, ...guards };

const exchange = (question: string, reply: string) => `Question: ${question}\nThe user's answer: ${reply}`;

/** Answers a unit's open question, or its agent's. The last answer also settles the ambiguity that the questions stood for. */
export const answer = action(
  { ...editsUnit, answer: words, question: z.int().positive().default(1) },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const unit = editableUnit(workflow, input.unit);
      const { spec, hold } = unit;
      if (hold?.kind === 'given_back') return [retried(unit, exchange(hold.why, input.answer))];
      const asked = spec.open_questions[input.question - 1];
      if (asked === undefined) throw new InputError(`Unit "${spec.unit}" has no open question ${input.question}.`);
      const open_questions = spec.open_questions.toSpliced(input.question - 1, 1);
      const answered = {
        ...spec,
        open_questions,
        ambiguity: open_questions.length > 0 ? spec.ambiguity : undefined,
        spec: paragraphs(spec.spec, exchange(asked, input.answer)),
      };
      return [putUnits(workflow, [answered], { kind: 'answered', units: [spec.unit] })];
    }),
  SETTLES,
);

export const block = action(
  { ...editsUnit, reason: words.optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const unit = editableUnit(workflow, input.unit);
      if (hasAcceptableWork(unit) && unit.hold?.kind !== 'blocked_by_user')
        throw new Refusal(`Unit "${input.unit}" is already blocked, with work that waits for you to accept it.`);
      return [{ type: 'unit_held', unit: input.unit, hold: { kind: 'blocked_by_user', text: input.reason } }];
    }),
  { outsideRun: true },
);

/** Cancels a unit. Those that depend on it wait until their edges are changed, unless they are cancelled with it. */
export const cancel = action(
  { ...editsUnit, dependents: z.boolean().optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const { dependents } = shapeOf(workflow);
      const following = input.dependents ? [...reachable([input.unit], (id) => dependents.get(id))] : [];
      return [input.unit, ...following.filter((id) => !unitOf(workflow, id).resolution)].map((id) => ({
        type: 'unit_cancelled',
        unit: cancellableUnit(workflow, id).spec.unit,
      }));
    }),
  SETTLES,
);

/** The landed work of a cancelled unit would be committed with no proof and no review. */
function cancellableUnit(workflow: Workflow, id: string): UnitState {
  const unit = editableUnit(workflow, id);
  if (!hasLandedWork(unit)) return unit;
  throw new Refusal(`Unit "${id}" has changes in your folder. Undo it first, or mark it as done to keep them.`);
}

/** Lets the workflow close without a review. A review that Baton added and that has yet to run is cancelled. */
export const waiveReview = action(
  { ...editsWorkflow, reason: words },
  (engine, input) =>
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
  SETTLES,
);

/** Sets limits, such as the caps on calls and tokens. */
export const setLimits = action(
  { ...editsWorkflow, limits: z.record(z.string(), z.number()) },
  (engine, input) => {
    const { error } = limitsSchema.safeParse(input.limits);
    if (error)
      throw new InputError(
        `${schemaErrorText(error, input.limits)}\nThe limits are: ${limitsSchema.keyof().options.join(', ')}.`,
      );
    return edit(engine, input, () => [{ type: 'plan_changed', changes: {}, limits: input.limits }]);
  },
  SETTLES,
);

/** Settles a decision: a yes adds the units that were proposed, and a no goes on without them. */
export const decide = action(
  { ...editsWorkflow, decision: z.string(), accept: z.boolean() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const open = [...workflow.decisions.values()];
      const decision = open.find(({ id }) => id === input.decision) ?? open.find(({ unit }) => unit === input.decision);
      if (!decision) throw new InputError(`Workflow ${workflow.id} has no open decision "${input.decision}".`);
      const added = input.accept ? decision.proposal : [];
      // Throws if the plan has changed so that they no longer fit.
      addUnits(workflow, added, 'added');
      return [
        { type: 'decision_settled', decision: decision.id, accepted: input.accept },
        ...addAfter(workflow, decision.unit, added),
      ];
    }),
  SETTLES,
);
