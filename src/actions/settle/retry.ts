import * as z from 'zod';
import { paragraphs } from '../../playbook/template';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { stepAfterRetry } from '../../workflow/kept-work';
import { standingOf } from '../../workflow/readiness';
import { moveOf, type Reason } from '../../workflow/reasons';
import { openAttempt, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { action, edit, guards, onUnit, onWorkflow, words } from '../action';

/** Gives a failed or blocked unit its attempts again; by default, every such unit. It goes on from its last patch, unless `afresh`. */
export const retry = action(
  { ...onWorkflow, ...guards, unit: onUnit.unit.optional(), note: words.optional(), afresh: z.boolean().optional() },
  (engine, input) =>
    edit(engine, input, (workflow) => {
      const units = input.unit === undefined ? stuckUnits(workflow) : [retriable(workflow, input.unit)];
      return units.map((unit) => (input.afresh ? startedAfresh : retried)(unit, input.note));
    }),
  { outsideRun: true, goOn: 'with_unit' },
);

/** Its next attempt gets a clean lane and a new conversation, and is told nothing of those before. */
export function startedAfresh({ spec, guidance }: UnitState, note?: string): WorkflowEvent {
  const notes = paragraphs(guidance, note) || undefined;
  return { type: 'unit_reopened', unit: spec.unit, next: 'new_attempt', note: notes, afresh: true };
}

/** The event of a Retry. With new `guidance`, from a note or a follow-up, an agent is called whatever work is kept. */
export function retried(
  unit: UnitState,
  note?: string,
  guidance: 'new' | 'none' = note === undefined ? 'none' : 'new',
): WorkflowEvent {
  return {
    type: 'unit_reopened',
    unit: unit.spec.unit,
    next: stepAfterRetry(unit, guidance),
    note: paragraphs(unit.guidance, note) || undefined,
  };
}

const ABOUT_ITS_COMMANDS = new Set<Reason['kind']>(['already_built', 'proof_disputed', 'needs_in_place']);

/** Whether an edit of a unit may be the mend for what stopped it. If it stayed stuck, the next run would pass it over. */
export function mayBeMendedByEdit(workflow: Workflow, unit: UnitState): boolean {
  const { hold } = unit;
  if (!hold) return standingOf(workflow, unit).status === 'failed';
  if (hold.kind === 'imported') return hold.status === 'failed';
  return ABOUT_ITS_COMMANDS.has(hold.kind) || moveOf(hold) === 'machine';
}

function isStuck(workflow: Workflow, unit: UnitState): boolean {
  const { status } = standingOf(workflow, unit);
  if (status === 'done') return unit.proof !== undefined && unit.proof.verdict !== 'holds';
  return status === 'failed' || status === 'blocked';
}

/** One that the user blocked stays so until they name it. */
function stuckUnits(workflow: Workflow): UnitState[] {
  return [...workflow.units.values()].filter(
    (unit) => isStuck(workflow, unit) && unit.hold?.kind !== 'blocked_by_user',
  );
}

function retriable(workflow: Workflow, id: string): UnitState {
  const unit = unitOf(workflow, id);
  if (isStuck(workflow, unit) || unit.resolution === 'cancelled' || unit.inheritedProof === 'claimed') return unit;
  if (unit.resolution === 'replaced')
    throw new Refusal(
      `Unit "${id}" was split, so its parts do its work. Add a unit for what is missing, or edit its proof.`,
    );
  if (unit.resolution) throw new Refusal(`Unit "${id}" is ${unit.resolution}. Undo it to have it done again.`);
  if (openAttempt(unit))
    throw new Refusal(`Unit "${id}" has an attempt open. Resume the workflow to go on with it, or stop it first.`);
  return unit;
}
