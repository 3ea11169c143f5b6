import '../workflow/zod';
import * as z from 'zod';
import { InputError, messageOf } from '../workflow/errors';
import { MAX_UNITS } from '../workflow/limits';
import { ambiguitySchema, complexitySchema, idSchema, scopeEntrySchema } from '../workflow/plan-schema';
import { clip } from '../workflow/words';
import { isRecord } from './document';
import { check } from './schema-problems';
import { plainText } from './text';

// Only the keys that Baton shows or carries on. Digests, receipts and the controller's session are that tool's own.

const texts = z.array(z.string()).default([]);
const ids = z.array(idSchema).default([]);
const scopes = z.array(scopeEntrySchema).default([]);
const threshold = z.int().positive();
const time = z.string().transform(Date.parse).refine(Number.isFinite, 'is not a time');

/** An object keyed by ids, as a Map: `constructor` is a legal id. */
const byId = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string(), value).transform((record) => new Map(Object.entries(record)));

const nodeSchema = z.object({
  id: idSchema,
  title: z.string(),
  role: z.string(),
  priority: z.number().default(0),
  status: z.enum(['pending', 'ready', 'running', 'judging', 'blocked', 'failed', 'done', 'skipped', 'cancelled']),
  launch: z.object({
    state: z.enum(['unclaimed', 'claimed', 'reconcile_required', 'bound', 'running', 'terminal']),
    reconciliation: z.string().optional(),
  }),
  dependencies: ids,
  write_scopes: scopes,
  acceptance: z.array(z.string()).min(1, 'needs at least one criterion'),
  spec: z.object({
    objective: z.string(),
    inputs: texts,
    outputs: texts,
    constraints: texts,
    non_goals: texts,
    requirement_ids: ids,
    open_questions: texts,
  }),
  assessment: z.object({ dimensions: complexitySchema, ambiguity_factors: ambiguitySchema }),
  lineage: z.object({
    parent_id: idSchema.optional(),
    child_ids: ids,
    split_reason: z.string().optional(),
    obligations: z
      .object({
        objectives: texts,
        requirements: ids,
        inputs: texts,
        outputs: texts,
        constraints: texts,
        non_goals: texts,
        acceptance: texts,
      })
      .prefault({}),
  }),
  attempts: z.array(z.object({ outcome: z.string().optional() })).default([]),
  result: z.string().optional(),
  evidence: z.string().optional(),
  evidence_positive_proof_command: z.string().optional(),
  evidence_negative_proof_command: z.string().optional(),
  proof: z.object({ positive_exit_code: z.int(), negative_exit_code: z.int() }).optional(),
  proof_exempt: z.boolean().default(false),
  superseded_by: idSchema.optional(),
});

const documentSchema = z.object({
  schema_version: z.int(),
  workflow_id: idSchema,
  task: z.string(),
  repository: z.object({ path: z.string() }),
  status: z.enum(['planning', 'running', 'blocked', 'completed', 'aborted']),
  revision: z.int().min(0),
  created_at: time,
  updated_at: time,
  conventions: z.object({
    max_parallel: threshold.max(64),
    reserve: z.int().min(0),
    node_complexity_split_threshold: threshold,
    dimension_complexity_split_threshold: threshold,
    node_ambiguity_refine_threshold: threshold,
    factor_ambiguity_refine_threshold: threshold,
  }),
  nodes: byId(nodeSchema),
  requirements: byId(z.object({ text: z.string(), status: z.string() })),
  decisions: z.array(z.object({ text: z.string(), rationale: z.string(), at: time })).default([]),
  blockers: z
    .array(z.object({ node_id: idSchema.optional(), reason: z.string(), needed: z.string(), status: z.string() }))
    .default([]),
  events: z.array(z.object({ kind: z.string(), message: z.string() })).default([]),
  runtime_graph: z
    .object({
      node_metadata: byId(
        z.object({
          iteration: z.int().default(1),
          judge_for: idSchema.optional(),
          loop_id: z.string().optional(),
          generated_by: idSchema.optional(),
        }),
      ),
      gates: byId(z.object({ verdicts: byId(z.enum(['pass', 'fail'])) })),
      loops: byId(z.object({ max_iterations: z.int(), gate_targets: ids })),
    })
    .prefault({ node_metadata: {}, gates: {}, loops: {} }),
});

export type CoordinatorNode = z.output<typeof nodeSchema>;
export type CoordinatorDocument = z.output<typeof documentSchema>;

export const isCoordinatorDocument = (value: unknown) =>
  isRecord(value) && 'schema_version' in value && ('workflow_id' in value || 'nodes' in value);

export const damaged = (file: string, cause: string) =>
  new InputError(`${file} is a damaged Agent Coordinator workflow: ${cause}`);

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(plainText(text));
  } catch (error) {
    throw damaged(file, `it is not complete JSON (${messageOf(error)}).`);
  }
}

export function readCoordinatorDocument(text: string, file: string): CoordinatorDocument {
  const value = parseJson(text, file);
  if (!isRecord(value) || typeof value.schema_version !== 'number') {
    throw new InputError(`${file} is not an Agent Coordinator workflow: it has no schema_version.`);
  }
  if (![6, 7, 8].includes(value.schema_version)) {
    throw new InputError(
      `${file} has the unsupported Agent Coordinator schema version ${value.schema_version}. Baton reads 6, 7 and 8.`,
    );
  }
  if (isRecord(value.nodes) && Object.keys(value.nodes).length > MAX_UNITS) {
    throw damaged(file, 'it has too many nodes.');
  }
  const result = check(documentSchema, value);
  if ('problems' in result) throw damaged(file, clip(result.problems[0]?.message ?? '', 400));
  return result.data;
}
