import type { Origin, UnitSpec } from '../workflow/plan';
import type { Workflow } from '../workflow/state';
import { ruleName, type Rule } from './rules';

type Fields = Pick<UnitSpec, 'unit' | 'goal' | 'acceptance'> &
  Partial<Omit<UnitSpec, 'origin'>> & { origin: Omit<Origin, 'rule'> };

/** A unit that a hand-off adds. It depends on the units that set the rule off, and its id is made unique. */
export function addedUnit(workflow: Workflow, rule: Pick<Rule, 'from' | 'to'>, fields: Fields): UnitSpec {
  return {
    role: rule.to,
    scope: [],
    depends_on: fields.origin.from,
    open_questions: [],
    skills_required: [],
    requirements: [],
    priority: 0,
    ...fields,
    unit: unusedId(workflow, fields.unit),
    origin: { ...fields.origin, rule: ruleName(rule) },
  };
}

/** What a fix takes over from the writer whose work it mends. */
export function fixKeysOf(owner: UnitSpec): Partial<UnitSpec> {
  const { scope, proof, setup, proofWaiver, skills_required, fallback, group, tier, agent, risk } = owner;
  return {
    scope,
    proof: asProofOfChange(proof),
    setup,
    proofWaiver,
    skills_required,
    fallback,
    group,
    tier,
    agent,
    risk,
  };
}

/** A fix or a follow-up changes behaviour, even where the work before it kept it. */
export const asProofOfChange = (proof: UnitSpec['proof']) =>
  proof && { positive: proof.positive, negative: proof.negative };

export function unusedId(workflow: Workflow, wanted: string): string {
  let id = wanted;
  for (let n = 2; workflow.units.has(id) || workflow.jobs.has(id); n++) id = `${wanted}-${n}`;
  return id;
}
