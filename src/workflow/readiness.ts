import { dependentsOf, topologicalOrder } from './graph';
import { commandsOf, isWriter, totalScore, type Limits, type UnitSpec } from './plan';
import { scopeMatcher } from './scope';
import { openAttempt, specsOf, type UnitState, type Workflow } from './state';
import { listed } from './words';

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

/** A status, with one sentence on why the unit waits or failed. */
export interface Standing {
  status: UnitStatus;
  reason?: string;
}

/** Where a unit stands by the journal alone. */
export function standingOf(workflow: Workflow, unit: UnitState): Standing {
  const { spec, hold } = unit;
  const attempt = openAttempt(unit);
  if (attempt) return { status: attempt.agent ? 'verifying' : 'running' };
  if (unit.resolution) return { status: unit.resolution };
  if (hold) return { status: 'blocked', reason: hold.reason };
  if (spec.prior) return { status: spec.prior.status, reason: spec.prior.reason };
  if (unit.failures >= workflow.plan.limits.max_attempts) {
    return { status: 'failed', reason: unit.attempts.at(-1)?.end?.reason };
  }
  const unfit = unfitness(spec, workflow.plan.limits);
  if (unit.job) return { status: unfit?.status ?? 'waiting', reason: 'The analyst is working on it.' };
  if (unfit) return unfit;
  const reason = unmetDependencies(workflow, spec) ?? missingApproval(workflow, spec);
  return reason === undefined ? { status: 'ready' } : { status: 'waiting', reason };
}

/** Why a unit must be refined or split before it can run, if it must. Refinement comes first. */
export function unfitness(spec: UnitSpec, limits: Limits): Standing | undefined {
  const unclear = unclarity(spec, limits);
  if (unclear) return { status: 'needs_refinement', reason: unclear };
  const tooBig = reached('complexity', spec.complexity, limits.split_total, limits.split_dimension);
  return tooBig === undefined ? undefined : { status: 'needs_split', reason: tooBig };
}

function unclarity(spec: UnitSpec, limits: Limits): string | undefined {
  if (spec.open_questions[0]) return `It has an open question: ${spec.open_questions[0]}`;
  if (spec.unscoped) return 'It has no scope or proof yet.';
  if (isWriter(spec) && !spec.proof?.positive && !spec.exempt) return 'It changes files but has no proof command.';
  if (spec.proof?.negative && !spec.proof.positive) return 'Its proof has a negative command but no positive one.';
  return reached('ambiguity', spec.ambiguity, limits.refine_total, limits.refine_factor);
}

function reached(name: string, scores: Record<string, number> | undefined, totalLimit: number, singleLimit: number) {
  if (!scores) return undefined;
  const total = totalScore(scores);
  if (total >= totalLimit) return `Its ${name} totals ${total}, which reaches the threshold of ${totalLimit}.`;
  const high = Object.entries(scores).find(([, score]) => score >= singleLimit);
  return high && `Its ${name} score for ${high[0]} is ${high[1]}, which reaches the threshold of ${singleLimit}.`;
}

function unmetDependencies(workflow: Workflow, spec: UnitSpec): string | undefined {
  const unmet = spec.depends_on.filter((id) => !isMet(workflow, id, spec));
  if (unmet.length === 0) return undefined;
  const cancelled = unmet.filter((id) => workflow.units.get(id)?.resolution === 'cancelled');
  if (cancelled.length > 0) return `It depends on cancelled work: ${listed(cancelled)}.`;
  return `It waits for ${listed(unmet)}.`;
}

function isMet(workflow: Workflow, id: string, dependent: UnitSpec): boolean {
  const dependency = workflow.units.get(id);
  // A judge starts while its target awaits the verdict.
  if (dependent.judges?.unit === id && dependency?.spec.prior?.status === 'verifying') return true;
  if (dependency?.resolution === 'replaced')
    return dependency.children.every((child) => isMet(workflow, child, dependent));
  if (dependency?.resolution !== 'done') return false;
  for (const decision of workflow.decisions.values()) if (decision.unit === id) return false;
  return true;
}

/** What the user has yet to allow of a unit. A draft is approved as a whole, so none of its units is singled out. */
export function missingApproval({ approval }: Workflow, spec: UnitSpec): string | undefined {
  if (!approval) return undefined;
  const command = commandsOf(spec).find((candidate) => !approval.commands.has(candidate));
  if (command !== undefined) return `It waits for approval of the command: ${command}`;
  const fresh = spec.scope.filter((entry) => !approval.scopes.has(entry));
  if (fresh.length === 0) return undefined;
  const isApproved = scopeMatcher([...approval.scopes]);
  const outside = fresh.filter((entry) => !isApproved(entry));
  return outside.length > 0 ? `It waits for approval to change ${listed(outside)}.` : undefined;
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
    if (unit.resolution || !unit.spec.depends_on.every((id) => isMet(workflow, id, unit.spec))) continue;
    if (standingOf(workflow, unit).status === 'ready') yield unit;
  }
}
