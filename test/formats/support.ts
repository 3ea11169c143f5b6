import assert from 'node:assert/strict';
import { PlanError } from '../../src/formats/plan-error';
import { readPlan } from '../../src/formats/read-plan';
import { planProblems } from '../../src/workflow/validate';

const textOf = (input) => (typeof input === 'string' ? input : JSON.stringify(input, null, 2));

/** Reads a plan, with its units by id. */
export function read(input, file = 'plan.json', options = {}) {
  const plan = readPlan(textOf(input), file, options);
  assert.deepEqual(planProblems(plan.draft), []);
  const each = (pick) => Object.fromEntries(plan.draft.units.map((unit) => [unit.unit, pick(unit)]));
  return { ...plan, units: each((unit) => unit), edges: each((unit) => unit.depends_on.join(' ')) };
}

export function refusal(input, file = 'plan.json', options = {}) {
  try {
    readPlan(textOf(input), file, options);
  } catch (error) {
    if (error instanceof PlanError) return error;
    throw error;
  }
  return assert.fail('The plan was accepted.');
}

export const lines = (...all) => `${all.join('\n')}\n`;
