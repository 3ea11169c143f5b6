import type { Budget } from '../workflow/plan';
import type { ReasonOf } from '../workflow/reasons';
import type { Workflow } from '../workflow/state';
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
  return workflow.spent.calls + Math.max(10, 3 * estimatedCalls);
}

export function callCap({ plan, approval }: Workflow): number | undefined {
  return plan.limits.agent_calls ?? approval?.agentCalls;
}

/** The cap that keeps a new call from starting, if any. */
export function reachedCap(workflow: Workflow): ReasonOf<'cap_reached'> | undefined {
  const { calls, tokens, credits, premiumRequests } = workflow.spent;
  const caps = [
    { limit: 'agent_calls', used: calls, value: callCap(workflow) },
    { limit: 'tokens', used: tokens, value: workflow.plan.limits.tokens },
    { limit: 'ai_credits', used: credits, value: workflow.plan.limits.ai_credits },
    { limit: 'premium_requests', used: premiumRequests, value: workflow.plan.limits.premium_requests },
  ];
  for (const { limit, used, value } of caps) {
    if (value !== undefined && used >= value) return { kind: 'cap_reached', limit, value, used };
  }
  return undefined;
}
