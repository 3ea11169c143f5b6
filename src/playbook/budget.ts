import { costOf } from '../workflow/cost';
import type { Budget } from '../workflow/plan';
import type { Workflow } from '../workflow/state';
import { count } from '../workflow/words';
import type { Settings } from './settings';

export type BudgetSize = Exclude<Budget, number>;

export function budgetSize(budget: Budget = 'medium'): BudgetSize {
  if (typeof budget === 'string') return budget;
  return budget <= 50_000 ? 'small' : budget >= 200_000 ? 'large' : 'medium';
}

export const BUDGET_GUIDANCE: Record<BudgetSize, string> = {
  small:
    'small. Use the fewest units that can work, and the cheapest tier that can do each; never `deep`. Units run one at a time.',
  medium: 'medium. Use only the roles that the work needs, and `deep` only for real reasoning.',
  large:
    'large. Use full chains, from exploration to analysis to implementation, where they lower the risk, and fan independent work out.',
};

export function parallelism({ plan }: Workflow, settings: Settings): number {
  if (plan.limits.max_parallel !== undefined) return plan.limits.max_parallel;
  return budgetSize(plan.budget) === 'small' ? 1 : (settings.max_parallel ?? 4);
}

/** The cap that goes with an estimate: room for retries and review rounds, on top of the calls already made. */
export function defaultCallCap(workflow: Workflow, estimatedCalls: number): number {
  return costOf(workflow.attempts).calls + Math.max(10, 3 * estimatedCalls);
}

export function callCap({ plan, approval }: Workflow): number | undefined {
  return plan.limits.agent_calls ?? approval?.agentCalls;
}

export interface ReachedCap {
  limit: 'agent_calls' | 'tokens' | 'premium_requests';
  value: number;
  reason: string;
}

/** The cap that keeps a new call from starting, if any. */
export function reachedCap(workflow: Workflow): ReachedCap | undefined {
  const { calls, tokens, premiumRequests } = costOf(workflow.attempts);
  const caps = [
    ['agent_calls', 'agent call', calls, callCap(workflow)],
    ['tokens', 'token', tokens, workflow.plan.limits.tokens],
    ['premium_requests', 'premium request', premiumRequests, workflow.plan.limits.premium_requests],
  ] as const;
  for (const [limit, noun, used, value] of caps) {
    if (value !== undefined && (used ?? 0) >= value) {
      return { limit, value, reason: `The cap of ${count(value, noun)} (${limit}) is reached.` };
    }
  }
  return undefined;
}
