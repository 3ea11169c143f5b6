// The small changes that settle a need.
import * as z from 'zod';
import { addAfter } from '../../playbook/hand-offs';
import { paragraphs } from '../../playbook/template';
import { addUnits, editableUnit, putUnits } from '../../workflow/edits';
import { InputError } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { reachable } from '../../workflow/graph';
import { limitsSchema } from '../../workflow/plan-schema';
import { shapeOf } from '../../workflow/readiness';
import { openAttempt, unitOf } from '../../workflow/state';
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
      const { unit } = editableUnit(workflow, input.unit).spec;
      return [{ type: 'unit_held', unit, hold: { kind: 'blocked_by_user', text: input.reason } }];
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
        unit: editableUnit(workflow, id).spec.unit,
      }));
    }),
  SETTLES,
);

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
      throw new InputError(`${z.prettifyError(error)}\nThe limits are: ${limitsSchema.keyof().options.join(', ')}.`);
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
