import './zod';
import * as z from 'zod';
import { AGENT_PROGRAMS } from '../agents/catalog';
import { MAX_CHECKS, MAX_UNITS } from './limits';
import { ROLES, ROLE_NAMES, TIERS, roleName, type Tier } from './roles';
import { normaliseScopeEntry, scopeEntryProblem } from './scope';
import { suggestion } from './words';

const text = z.string().trim().min(1, 'must not be empty');

/** People write one item without brackets. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (typeof value === 'string' || typeof value === 'number' ? [value] : value), z.array(item));

/** YAML and the command line give `true` as text, since it may also be a command. */
const yesOrNo = z.preprocess((value) => z.stringbool().safeParse(value).data ?? value, z.boolean());

const distinct = <Item>(items: Item[]) => [...new Set(items)];

export const idSchema = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  text.max(128).regex(/^(?!\.+$)[A-Za-z0-9._-]+$/, 'may hold only letters, digits, ".", "_" and "-"'),
);

export const scopeEntrySchema = z
  .string()
  .superRefine((entry, context) => {
    const problem = scopeEntryProblem(entry);
    if (problem) context.addIssue({ code: 'custom', message: `"${entry}" ${problem}` });
  })
  .transform(normaliseScopeEntry);

const role = text.transform((typed, context) => {
  const name = roleName(typed);
  if (name) return name;
  const message = /^(coordinator|orchestrator)$/i.test(typed)
    ? `"${typed}" cannot be a role: Baton coordinates, and no unit starts other agents`
    : `"${typed}" is not a role (${ROLES.join(', ')}).${suggestion(typed, ROLE_NAMES)}`;
  context.addIssue({ code: 'custom', message });
  return z.NEVER;
});

const TIER_ALIASES = { opus: 'deep', sonnet: 'standard', haiku: 'light' } as const;
export const tierSchema = z
  .enum([...TIERS, 'opus', 'sonnet', 'haiku'])
  .transform((name): Tier => (name === 'opus' || name === 'sonnet' || name === 'haiku' ? TIER_ALIASES[name] : name));

const score = (meaning: string) => z.int().min(0).max(4).default(0).describe(`${meaning}, from 0 to 4`);

export const complexitySchema = z.strictObject({
  breadth: score('How many behaviours the unit adds'),
  change_surface: score('How much it writes'),
  coupling: score('How much else it must agree with'),
  novelty: score('How far it is from anything the project already does'),
  verification: score('How hard it is to check'),
});

export const ambiguitySchema = z.strictObject({
  objective: score('Doubt about the result wanted'),
  inputs: score('Doubt about the source facts'),
  boundaries: score('Doubt about ownership and limits'),
  dependencies: score('Doubt about prerequisites'),
  acceptance: score('Doubt about how success is seen'),
});

export const proofSchema = z.strictObject({
  positive: text.optional().describe('A shell command that exits 0 once the work is done, and fails before'),
  negative: text.optional().describe('A shell command that must exit non-zero once the work is done'),
  preserves: yesOrNo.optional().describe('For a refactoring, rename or upgrade: the proof passes before the work too'),
});

/** A unit's keys as written, before the defaults that depend on other keys. */
export const unitFields = z.strictObject({
  unit: idSchema.describe('The id: letters, digits, ".", "_" and "-"'),
  goal: text.describe('What the unit achieves, in one sentence'),
  acceptance: listOf(text)
    .refine((criteria) => criteria.length > 0, 'needs at least one criterion')
    .describe('When the unit counts as done: one criterion or a list'),
  role: role.optional().meta({
    description: 'Who does the work. Defaults to implementer for a unit with a scope, else explorer',
    examples: ROLE_NAMES,
  }),
  scope: listOf(scopeEntrySchema)
    .transform(distinct)
    .default([])
    .describe('The files, folders or globs that it may change. Without any, the unit only gathers evidence'),
  depends_on: listOf(idSchema).transform(distinct).default([]).describe('Units that must be done first'),
  proof: proofSchema.optional().describe('Commands that Baton runs to see that the work is done'),
  setup: text.optional().describe('A command such as "npm install", run before the proof and again after landing'),
  complexity: complexitySchema.optional().describe('A unit that reaches the split thresholds must be split'),
  ambiguity: ambiguitySchema.optional().describe('A unit that reaches the refine thresholds must be refined'),
  open_questions: listOf(text).default([]).describe('Questions that must be answered before the unit can run'),
  spec: text.optional().describe('Details for the agent, or the path of a file that has them'),
  skills_required: listOf(text).default([]).describe('Skills that the agent must use'),
  fallback: text.optional().describe('What to do if the unit cannot be finished'),
  requirements: listOf(idSchema).default([]).describe("The ids of the plan's requirements that it serves"),
  group: text.optional().describe('A heading that units fold under'),
  priority: z.number().default(0).describe('Among equally urgent units, the higher goes first'),
  risk: z.enum(['low', 'medium', 'high']).optional().describe('A high-risk unit runs alone'),
  tier: tierSchema.optional().describe('How strong a model it needs'),
  tier_reason: text.optional().describe('Why it needs that tier'),
  agent: z.enum(AGENT_PROGRAMS).optional().describe('The host that must do it'),
});

export const unitSchema = unitFields.transform((unit) => ({
  ...unit,
  role: unit.role ?? (unit.scope.length > 0 ? 'implementer' : 'explorer'),
}));

const whole = z.int().positive();
// A timer holds at most 2^31 ms, about 24 days.
const seconds = z.number().positive().max(2_000_000);

export const limitsSchema = z.strictObject({
  max_parallel: whole.max(64).optional().describe('Agents at once (default 4)'),
  max_attempts: whole.default(2).describe('Attempts for each unit'),
  stall_s: seconds.default(900).describe('Seconds of silence that fail an attempt'),
  attempt_s: seconds.default(3600).describe('Seconds in all for an attempt'),
  proof_s: seconds.default(300).describe('Seconds for each proof, setup or check'),
  slow_check_s: seconds.optional().describe('A check that takes longer runs once, not for every patch (default 60)'),
  split_total: whole.default(10).describe('A complexity total that calls for a split'),
  split_dimension: whole.default(4).describe('A single complexity score that calls for a split'),
  refine_total: whole.default(4).describe('An ambiguity total that calls for refinement'),
  refine_factor: whole.default(2).describe('A single ambiguity score that calls for refinement'),
  agent_calls: z
    .int()
    .min(0)
    .optional()
    .describe('The cap on agent calls (default: 3 times the estimate, at least 10)'),
  tokens: whole.optional().describe('No new call starts once this many tokens are used, apart from cached ones'),
  ai_credits: z.number().positive().optional().describe('No new call starts once this many AI credits are used'),
  premium_requests: z.number().positive().optional().describe('No new call starts once this many are used'),
});

export const budgetSchema = z.union([z.enum(['small', 'medium', 'large']), whole], {
  error: 'must be small, medium, large or a number of tokens',
});

export const checksSchema = listOf(text)
  .transform(distinct)
  .refine((commands) => commands.length <= MAX_CHECKS, `may list at most ${MAX_CHECKS} commands`);

export const planSchema = z.strictObject({
  $schema: z.string().optional(),
  title: text.describe('A short name for the workflow'),
  goal: text.optional().describe('What the whole workflow achieves'),
  budget: budgetSchema.optional().describe('small, medium, large, or a number of tokens'),
  requirements: z
    .array(z.strictObject({ id: idSchema, text }))
    .default([])
    .describe('What the result must satisfy. Each must be served by a unit'),
  review_waiver: text.optional().describe('A reason to close the workflow without a review'),
  checks: checksSchema
    .optional()
    .describe("The project's test, type and lint commands. Without this key, Baton finds them"),
  limits: limitsSchema.prefault({}).describe('Bounds on parallelism, attempts, time and cost'),
  units: z.array(unitSchema).min(1, 'needs at least one unit').max(MAX_UNITS).describe('The units of work'),
});
