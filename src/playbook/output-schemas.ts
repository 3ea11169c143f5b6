import '../workflow/zod';
import * as z from 'zod';
import { FINDING_KINDS } from '../workflow/events';
import { ambiguitySchema, complexitySchema } from '../workflow/plan-schema';
import { ROLE_NAMES, TIERS } from '../workflow/roles';

// What a host is told to make its model answer with. Strict structured output wants every key required and no other
// allowed, so what is optional is nullable here. Answers are read by the more forgiving schemas elsewhere.

const strings = z.array(z.string());
const maybe = z.string().nullable();
const scores = (keys: object) =>
  z.strictObject(Object.fromEntries(Object.keys(keys).map((key) => [key, z.literal([0, 1, 2, 3, 4])])));

const units = z.array(
  z.strictObject({
    unit: z.string(),
    role: z.enum(ROLE_NAMES),
    goal: z.string(),
    spec: maybe,
    acceptance: strings,
    scope: strings,
    depends_on: strings,
    proof: z.strictObject({ positive: z.string(), negative: maybe, preserves: z.boolean() }).nullable(),
    setup: maybe,
    complexity: scores(complexitySchema.shape),
    ambiguity: scores(ambiguitySchema.shape),
    open_questions: strings,
    requirements: strings,
    skills_required: strings,
    tier: z.enum(TIERS),
    tier_reason: maybe,
    risk: z.enum(['high']).nullable(),
    fallback: maybe,
  }),
);

const result = z.strictObject({
  unit: z.string(),
  status: z.enum(['done', 'blocked', 'ambiguous', 'too_big']),
  skills_used: strings,
  files_changed: strings,
  commands_run: strings,
  tests_run: strings,
  confidence: z.number(),
  uncertainty: z.string(),
  evidence: strings,
  findings: z.array(
    z.strictObject({ kind: z.enum(FINDING_KINDS), path: maybe, line: z.number().nullable(), text: z.string() }),
  ),
  proposed_proof: maybe,
  handoff: z.strictObject({ to: z.string(), reason: z.string(), scope: strings, proof: maybe }).nullable(),
});

const OUTPUTS = {
  result,
  revision: result.extend({ units }),
  replies: result.extend({ replies: z.array(z.strictObject({ comment: z.number().nullable(), text: z.string() })) }),
  units: z.strictObject({ units }),
  split: z.strictObject({ units, indivisible: maybe }),
  plan: z.strictObject({
    title: z.string(),
    goal: z.string(),
    answer: maybe,
    requirements: z.array(z.strictObject({ id: z.string(), text: z.string() })),
    units,
  }),
};

export type OutputKind = keyof typeof OUTPUTS;

export function outputSchema(kind: OutputKind): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(OUTPUTS[kind]);
  return schema;
}
