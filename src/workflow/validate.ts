import { findCycle } from './graph';
import { MAX_UNITS } from './limits';
import { isWriter, type Draft, type UnitSpec } from './plan';
import { listed, suggestion } from './words';

/** Something wrong with a plan, and the keys that lead to it. */
export interface PlanProblem {
  path: (string | number)[];
  message: string;
}

// Each unknown id is compared with every known one for a suggestion, so the report is bounded.
const MOST_PROBLEMS = 20;

/** What a schema cannot see: how the units of a plan fit together. */
export function planProblems(plan: Pick<Draft, 'units' | 'requirements'>): PlanProblem[] {
  const problems: PlanProblem[] = [];
  for (const problem of findProblems(plan)) if (problems.push(problem) === MOST_PROBLEMS) break;
  return problems;
}

function* findProblems({ units, requirements }: Pick<Draft, 'units' | 'requirements'>): Generator<PlanProblem> {
  if (units.length > MAX_UNITS) {
    yield { path: ['units'], message: `A plan may have at most ${MAX_UNITS.toLocaleString('en-US')} units.` };
    return;
  }
  const ids = new Set<string>();
  for (const [index, { unit }] of units.entries()) {
    if (ids.has(unit)) yield { path: ['units', index, 'unit'], message: `The unit id "${unit}" is repeated.` };
    ids.add(unit);
  }
  const required = new Set<string>();
  for (const [index, { id }] of requirements.entries()) {
    if (required.has(id)) yield { path: ['requirements', index], message: `The requirement id "${id}" is repeated.` };
    required.add(id);
  }
  for (const [index, unit] of units.entries()) {
    for (const { path, message } of unitProblems(unit, ids, required)) {
      yield { path: ['units', index, ...path], message: `Unit "${unit.unit}" ${message}` };
    }
  }
  const cycle = ids.size === units.length && findCycle(units);
  if (cycle) {
    const index = units.findIndex(({ unit }) => unit === cycle[0]);
    const loop = cycle.length > 12 ? listed(cycle, 12) : cycle.join(' → ');
    yield { path: ['units', index, 'depends_on'], message: `The dependencies form a cycle: ${loop}.` };
  }
}

function* unitProblems(unit: UnitSpec, ids: Set<string>, required: Set<string>): Generator<PlanProblem> {
  for (const [at, id] of unit.depends_on.entries()) {
    if (ids.has(id)) continue;
    yield { path: ['depends_on', at], message: `depends on the unknown unit "${id}".${suggestion(id, ids)}` };
  }
  for (const [at, id] of unit.requirements.entries()) {
    if (required.has(id)) continue;
    yield { path: ['requirements', at], message: `serves the unknown requirement "${id}".${suggestion(id, required)}` };
  }
  if (!isWriter(unit) && (unit.complexity?.change_surface ?? 0) > 0) {
    yield { path: ['complexity', 'change_surface'], message: 'has no scope, so its change_surface must be 0.' };
  }
  if (isWriter(unit) && unit.role === 'code_reviewer') {
    yield { path: ['scope'], message: 'is a review, which only reads. Remove its scope, or make it an implementer.' };
  }
}
