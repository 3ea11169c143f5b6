// The plan's types come from its schemas, which are kept apart so that reading a stored workflow does not load zod.
import type * as z from 'zod';
import type { Findings } from './checks';
import { isDocumentationScope } from './file-kinds';
import type { budgetSchema, limitsSchema, planSchema, proofSchema, unitSchema } from './plan-schema';

export type Unit = z.output<typeof unitSchema>;
export type Plan = z.output<typeof planSchema>;
export type Limits = z.output<typeof limitsSchema>;
export type Budget = z.output<typeof budgetSchema>;
export type Proof = z.output<typeof proofSchema>;

/** What another tool recorded of a unit. It becomes the unit's first state, and after that is only shown. */
export interface Prior {
  status: 'running' | 'verifying' | 'reconciling' | 'done' | 'failed' | 'blocked' | 'replaced' | 'cancelled';
  /** `proved` only where that tool ran the proof commands itself. */
  proof?: 'proved' | 'exempt' | 'claimed';
  reason?: string;
  evidence?: string[];
  attempts?: number;
}

/** The playbook rule that added a unit. */
export interface Origin {
  rule: string;
  reason: string;
  /** The units whose results set the rule off. */
  from: string[];
  /** The writer that a fix unit mends, and whose proof baseline it shares. */
  fixes?: string;
  /** The unit whose work a follow-up goes on with. */
  follows?: string;
  /** The failures of the project's checks that a fix unit was added to mend. */
  mends?: Findings[];
  /** The writer that an analyst may refine or split. */
  revises?: string;
  /** The review round, from 1, of a review or a fix. */
  round?: number;
}

/** A unit in a workflow: the plan's keys, and what only Baton or an import can set. */
export interface UnitSpec extends Unit {
  origin?: Origin;
  prior?: Prior;
  /** Why it may change files without a proof. */
  proofWaiver?: 'predates_proofs';
  /** An open task that an import left without a scope or proof, so it is not known to be evidence-only. */
  unscoped?: boolean;
  /** Why it runs as it is, whatever its complexity scores. */
  keptWhole?: string;
  /** Shares no time with other units, without being high-risk. */
  alone?: boolean;
  /** Those of `depends_on` that an import inferred from order, not from words. */
  inferred?: string[];
  /** The unit that this one was split from. */
  parent?: string;
  /** Only drawn. From Agent Coordinator: the unit that this one judges, with its verdict once given. */
  judges?: { unit: string; verdict?: 'pass' | 'fail' };
  /** Only drawn. From Agent Coordinator: the loop that it belongs to, and the unit of the iteration before. */
  loop?: { id: string; iteration: number; of: number; after?: string };
}

/** A plan from any source, ready to become a workflow. */
export interface Draft extends Omit<Plan, 'units' | '$schema'> {
  units: UnitSpec[];
}

export const isWriter = (unit: Unit) => unit.scope.length > 0;

/** A writer needs a proof, unless it changes only documentation. */
export const lacksProof = (unit: Unit) => isWriter(unit) && !unit.proof?.positive && !isDocumentationScope(unit.scope);

export const runsAlone = (unit: UnitSpec) => unit.risk === 'high' || unit.alone === true;

/** Every command that Baton itself would run for a unit. */
export function commandsOf(unit: Unit): string[] {
  if (!isWriter(unit) && !unit.proof?.positive) return [];
  return [unit.setup, unit.proof?.positive, unit.proof?.negative].filter((command) => command !== undefined);
}

export const hasSameCommands = (a: Unit, b: Unit) => commandsOf(a).join('\0') === commandsOf(b).join('\0');

export function totalScore(scores: Record<string, number> | undefined): number {
  return Object.values(scores ?? {}).reduce((sum, value) => sum + value, 0);
}

const BATON_KEYS: Record<Exclude<keyof UnitSpec, keyof Unit>, true> = {
  origin: true,
  prior: true,
  proofWaiver: true,
  unscoped: true,
  keptWhole: true,
  alone: true,
  inferred: true,
  parent: true,
  judges: true,
  loop: true,
};

/** A unit as a plan file would have it: without Baton's own keys, and without empty lists. */
export function planKeys(spec: UnitSpec): Partial<Unit> {
  const isSet = (value: unknown) => value !== undefined && value !== 0 && !(Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(spec).filter(([key, value]) => !(key in BATON_KEYS) && isSet(value)));
}
