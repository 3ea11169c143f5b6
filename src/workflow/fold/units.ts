// How events change a unit.
import { changesInFolder } from '../changes';
import { conversationKeeper } from '../conversations';
import { splitAncestors } from '../edits';
import type { RewrittenPatch, WorkflowEvent } from '../events';
import { hasSameCommands, type Prior, type UnitSpec } from '../plan';
import { unfitness } from '../readiness';
import type { Reason } from '../reasons';
import { unitOf, type UnitState, type Workflow } from '../state';
import { noteChange } from './checks';

type Event<Type> = Extract<WorkflowEvent, { type: Type }>;

export function putUnits(workflow: Workflow, specs: UnitSpec[]): void {
  workflow.shape++;
  for (const spec of specs) {
    const known = workflow.units.get(spec.unit);
    if (known) rewrite(known, spec);
    else workflow.units.set(spec.unit, newUnit(spec, workflow.units.size));
    if (!known && workflow.analysisAllowed.has(spec.parent ?? '')) allowAnalysis(workflow, spec.unit);
    if (workflow.analysisAllowed.has(spec.unit) && !unfitness(spec, workflow.plan.limits))
      workflow.analysisAllowed.delete(spec.unit);
  }
  for (const { unit, parent } of specs) {
    const siblings = parent === undefined ? undefined : workflow.units.get(parent)?.children;
    if (siblings && !siblings.includes(unit)) siblings.push(unit);
  }
  withdrawCompletion(workflow);
}

function newUnit(spec: UnitSpec, index: number): UnitState {
  return {
    spec,
    index,
    attempts: [],
    discarded: 0,
    failures: 0,
    next: 'new_attempt',
    doubts: [],
    landed: [],
    children: [],
    ticked: new Set(),
    ...(spec.prior && importedState(spec.prior)),
  };
}

/** Where another tool left a unit, in Baton's own terms. No rule looks at `prior` after this. */
function importedState({ status, reason, proof }: Prior): Partial<UnitState> {
  if (status === 'done' || status === 'replaced' || status === 'cancelled') {
    return { resolution: status, inheritedProof: proof };
  }
  return { hold: { kind: 'imported', status, text: reason }, inheritedProof: proof };
}

function rewrite(unit: UnitState, spec: UnitSpec): void {
  if (!hasSameCommands(unit.spec, spec)) {
    unit.baseline = undefined;
    unit.proof = undefined;
    forgetEvidence(unit);
  }
  unit.spec = spec;
}

/** What Baton has found out about a proof is about one patch and one command. */
export function forgetEvidence(unit: UnitState): void {
  unit.doubts = [];
  unit.gutted = undefined;
  unit.isMissing = undefined;
  unit.control = undefined;
  unit.probes = undefined;
  unit.isPreserved = undefined;
}

export function resolveUnit(unit: UnitState, resolution: UnitState['resolution']): void {
  unit.resolution = resolution;
  if (resolution === 'done' && unit.written) unit.written = { spec: unit.written.spec };
  unit.hold = undefined;
  unit.next = 'new_attempt';
}

export const allowAnalysis = (workflow: Workflow, id: string) => workflow.analysisAllowed.set(id, ['refine', 'split']);

export function noteTick({ written }: UnitState): void {
  if (written) written.spec = { ...written.spec, prior: { status: 'done', proof: 'claimed' } };
}

export function markDone(unit: UnitState): void {
  resolveUnit(unit, 'done');
  unit.inheritedProof = 'claimed';
  unit.proof = undefined;
}

export function reopenUnit(workflow: Workflow, event: Event<'unit_reopened'>): void {
  const unit = unitOf(workflow, event.unit);
  makeOpen(workflow, unit);
  unit.next = event.next;
  unit.guidance = event.note;
  if (event.afresh) discardAttempts(workflow, unit);
  // The user may have mended whatever made the proof fail before the work, such as a missing tool.
  if (changesInFolder(unit).length === 0) unit.baseline = undefined;
}

export function undoUnit(workflow: Workflow, event: Event<'unit_undone'>): void {
  const unit = unitOf(workflow, event.unit);
  makeOpen(workflow, unit);
  discardAttempts(workflow, unit);
  unit.hold = { kind: 'undone' };
  unit.landed = [];
  unit.baseline = undefined;
  unit.proof = undefined;
  forgetEvidence(unit);
  for (const attempt of unit.attempts) attempt.undone = event.outside ? 'all' : 'scope';
  workflow.landings.add(event.landing);
  noteChange(workflow);
}

export function replaceLanded(unit: UnitState, { was, now }: RewrittenPatch): void {
  unit.landed = unit.landed.map((patch) => (patch.hash === was ? { ...patch, ...now } : patch));
}

export function noteReproof(workflow: Workflow, event: Event<'reproved'>): void {
  const unit = unitOf(workflow, event.unit);
  unit.proof = event.run;
  unit.fingerprint = event.fingerprint;
  unit.gutted = event.gutted;
  unit.isMissing = event.isMissing;
  unit.proofDue = undefined;
  if (event.run.verdict !== 'holds') withdrawCompletion(workflow);
}

export function acceptWork(unit: UnitState, hold: Reason['kind']): void {
  unit.hold = undefined;
  unit.failures = 0;
  unit.next = 'judge_accepted';
  unit.attempts.at(-1)?.waived.push(hold);
}

function discardAttempts(workflow: Workflow, unit: UnitState): void {
  unit.discarded = unit.attempts.length;
  // The agent would remember work that is no longer there.
  conversationKeeper(workflow, unit).conversation = undefined;
}

function makeOpen(workflow: Workflow, unit: UnitState): void {
  resolveUnit(unit, undefined);
  unit.spec = { ...unit.spec, prior: undefined };
  unit.inheritedProof = undefined;
  unit.failures = 0;
  unit.fingerprint = undefined;
  unit.proofDue = undefined;
  // Their proofs were about all their parts together.
  for (const whole of splitAncestors(workflow, unit.spec)) {
    whole.proof = undefined;
    whole.fingerprint = undefined;
    whole.proofDue = undefined;
  }
  withdrawCompletion(workflow);
}

function withdrawCompletion(workflow: Workflow): void {
  if (workflow.phase === 'completed') workflow.phase = 'stopped';
}
