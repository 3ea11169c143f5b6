import { dependentsOf, topologicalOrder } from './graph';
import { commandsOf, isWriter, lacksProof, totalScore, type Limits, type UnitSpec } from './plan';
import type { Reason } from './reasons';
import { asksFor } from './run-request';
import { scopeMatcher } from './scope';
import { isAgentAtWork, openAttempt, specsOf, type UnitState, type Workflow } from './state';

export const UNIT_STATUSES = [
  'waiting',
  'ready',
  'running',
  'verifying',
  'reconciling',
  'done',
  'failed',
  'blocked',
  'needs_refinement',
  'needs_split',
  'replaced',
  'cancelled',
] as const;
export type UnitStatus = (typeof UNIT_STATUSES)[number];

/** Why a unit must be refined or split before it can run. */
export type Unfitness =
  | { kind: 'open_question'; question: string }
  | { kind: 'unscoped' }
  | { kind: 'no_proof' }
  | { kind: 'only_negative_proof' }
  /** Without a `factor`, it is the total that is too high. */
  | { kind: 'score_too_high'; scale: 'ambiguity' | 'complexity'; factor?: string; score: number; threshold: number };

export type MissingApproval =
  { kind: 'command_not_approved'; command: string } | { kind: 'scope_not_approved'; paths: string[] };

/** What a unit waits for, though nothing has gone wrong. */
export type Wait =
  | Unfitness
  | MissingApproval
  | { kind: 'being_analysed' }
  | { kind: 'dependencies_open'; units: string[] }
  | { kind: 'dependencies_cancelled'; units: string[] }
  | { kind: 'runner_gone' };

/** A status, with why the unit waits or failed. */
export interface Standing {
  status: UnitStatus;
  reason?: Reason | Wait;
}

/** Where a unit stands by the journal alone. */
export function standingOf(workflow: Workflow, unit: UnitState): Standing {
  const { spec, hold } = unit;
  const attempt = openAttempt(unit);
  if (attempt) return { status: isAgentAtWork(attempt) ? 'running' : 'verifying' };
  if (unit.resolution) return { status: unit.resolution };
  if (hold) return { status: hold.kind === 'imported' ? hold.status : 'blocked', reason: hold };
  if (unit.failures >= workflow.plan.limits.max_attempts) {
    return { status: 'failed', reason: unit.attempts.at(-1)?.end?.reason };
  }
  const unfit = unfitness(spec, workflow.plan.limits);
  if (unit.job) return { status: unfit?.status ?? 'waiting', reason: { kind: 'being_analysed' } };
  if (unfit) return unfit;
  const reason = unmetDependencies(workflow, spec) ?? missingApproval(workflow, spec);
  return reason === undefined ? { status: 'ready' } : { status: 'waiting', reason };
}

/** Why a unit must be refined or split before it can run, if it must. Refinement comes first. */
export function unfitness(spec: UnitSpec, limits: Limits): (Standing & { reason: Unfitness }) | undefined {
  const unclear = unclarity(spec, limits);
  if (unclear) return { status: 'needs_refinement', reason: unclear };
  if (spec.keptWhole !== undefined) return undefined;
  const tooBig = highScore('complexity', spec.complexity, limits.split_total, limits.split_dimension);
  return tooBig && { status: 'needs_split', reason: tooBig };
}

function unclarity(spec: UnitSpec, limits: Limits): Unfitness | undefined {
  if (spec.open_questions[0]) return { kind: 'open_question', question: spec.open_questions[0] };
  if (spec.unscoped) return { kind: 'unscoped' };
  if (lacksProof(spec) && !spec.proofWaiver) return { kind: 'no_proof' };
  if (spec.proof?.negative && !spec.proof.positive) return { kind: 'only_negative_proof' };
  return highScore('ambiguity', spec.ambiguity, limits.refine_total, limits.refine_factor);
}

function highScore(
  scale: 'ambiguity' | 'complexity',
  scores: Record<string, number> | undefined,
  totalLimit: number,
  singleLimit: number,
): Unfitness | undefined {
  if (!scores) return undefined;
  const total = totalScore(scores);
  if (total >= totalLimit) return { kind: 'score_too_high', scale, score: total, threshold: totalLimit };
  const high = Object.entries(scores).find(([, score]) => score >= singleLimit);
  return high && { kind: 'score_too_high', scale, factor: high[0], score: high[1], threshold: singleLimit };
}

function unmetDependencies(workflow: Workflow, spec: UnitSpec): Wait | undefined {
  const unmet = spec.depends_on.filter((id) => !isMet(workflow, id));
  if (unmet.length === 0) return undefined;
  const cancelled = unmet.flatMap((id) => cancelledIn(workflow, id));
  if (cancelled.length > 0) return { kind: 'dependencies_cancelled', units: cancelled };
  return { kind: 'dependencies_open', units: unmet };
}

/** The unit itself if it is cancelled, or the cancelled parts of a split one. */
function cancelledIn(workflow: Workflow, id: string): string[] {
  const unit = workflow.units.get(id);
  if (unit?.resolution === 'replaced') return unit.children.flatMap((child) => cancelledIn(workflow, child));
  return unit?.resolution === 'cancelled' ? [id] : [];
}

function isMet(workflow: Workflow, id: string): boolean {
  const dependency = workflow.units.get(id);
  if (dependency?.resolution === 'replaced') return dependency.children.every((child) => isMet(workflow, child));
  if (dependency?.resolution !== 'done') return false;
  for (const decision of workflow.decisions.values()) if (decision.unit === id) return false;
  return true;
}

/** What the user has yet to allow of a unit. A draft is approved as a whole, so none of its units is singled out. */
export function missingApproval({ approval, checks }: Workflow, spec: UnitSpec): MissingApproval | undefined {
  if (!approval) return undefined;
  const commands = [...commandsOf(spec), ...(isWriter(spec) ? checks.map((check) => check.command) : [])];
  const command = commands.find((candidate) => !approval.commands.has(candidate));
  if (command !== undefined) return { kind: 'command_not_approved', command };
  const added = spec.scope.filter((entry) => !approval.scopes.has(entry));
  if (added.length === 0) return undefined;
  const isApproved = scopeMatcher([...approval.scopes]);
  const paths = added.filter((entry) => !isApproved(entry));
  return paths.length > 0 ? { kind: 'scope_not_approved', paths } : undefined;
}

/** Whether a unit can start, or could as soon as the user approves it. */
export function isReadyOnceApproved({ status, reason }: Standing): boolean {
  return status === 'ready' || reason?.kind === 'command_not_approved' || reason?.kind === 'scope_not_approved';
}

/** The units of the approved request that are still to be done. */
export function requestedUnits({ approval, units }: Workflow): UnitState[] {
  if (!approval) return [];
  return [...units.values()].filter((unit) => !unit.resolution && asksFor(approval.request, unit.spec.unit));
}

interface Shape {
  version: number;
  dependents: Map<string, string[]>;
  /** The weight of the heaviest chain that starts at each unit. */
  pathWeight: Map<string, number>;
  /** Every unit, the most urgent first. */
  byUrgency: UnitState[];
}

const shapes = new WeakMap<Workflow, Shape>();

/** Facts about the graph that hold until a unit is added or rewritten. */
export function shapeOf(workflow: Workflow): Shape {
  const cached = shapes.get(workflow);
  if (cached?.version === workflow.shape) return cached;

  const specs = specsOf(workflow);
  const dependents = dependentsOf(specs);
  const pathWeight = new Map<string, number>();
  const weightFrom = (id: string) => pathWeight.get(id) ?? 0;
  for (const id of topologicalOrder(specs).reverse()) {
    const own = Math.max(1, totalScore(workflow.units.get(id)?.spec.complexity));
    const after = (dependents.get(id) ?? []).reduce((most, next) => Math.max(most, weightFrom(next)), 0);
    pathWeight.set(id, own + after);
  }
  const byUrgency = [...workflow.units.values()].sort(
    ({ spec: a, index: first }, { spec: b, index: second }) =>
      weightFrom(b.unit) - weightFrom(a.unit) || b.priority - a.priority || first - second,
  );
  const shape = { version: workflow.shape, dependents, pathWeight, byUrgency };
  shapes.set(workflow, shape);
  return shape;
}

/** Units that can start, in dispatch order: longest remaining path, then priority, then plan order. */
export function* readyUnits(workflow: Workflow): Generator<UnitState> {
  for (const unit of shapeOf(workflow).byUrgency) {
    if (unit.resolution || !unit.spec.depends_on.every((id) => isMet(workflow, id))) continue;
    if (standingOf(workflow, unit).status === 'ready') yield unit;
  }
}
