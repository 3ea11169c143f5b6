import { HOSTS } from '../agents/catalog';
import type { Attempt } from './state';
import { spansOf, workMs } from './time';

/** Null is unknown. A sum is `partial` when some call reported nothing, so the true figure is higher. */
export interface Cost {
  calls: number;
  tokens: number | null;
  premiumRequests: number | null;
  partial: boolean;
  /** The work of agents and of Baton, in the phases that are over. */
  ms: number;
}

/** Inline work spends nothing of Baton's, and neither does a claim whose agent never started. */
const isCall = (attempt: Attempt) => HOSTS[attempt.route.host].spendsCalls && !attempt.agent?.unspent;

export function costOf(attempts: Iterable<Attempt>): Cost {
  const cost: Cost = { calls: 0, tokens: null, premiumRequests: null, partial: false, ms: 0 };
  for (const attempt of attempts) {
    cost.ms += workMs(spansOf(attempt));
    if (!isCall(attempt)) continue;
    cost.calls++;
    const { inputTokens, outputTokens, premiumRequests } = attempt.agent?.usage ?? {};
    if (inputTokens === undefined && outputTokens === undefined) cost.partial = true;
    else cost.tokens = (cost.tokens ?? 0) + (inputTokens ?? 0) + (outputTokens ?? 0);
    if (premiumRequests !== undefined) cost.premiumRequests = (cost.premiumRequests ?? 0) + premiumRequests;
  }
  return cost;
}
