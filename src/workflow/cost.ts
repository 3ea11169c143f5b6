import { HOSTS } from '../agents/catalog';
import type { Attempt } from './state';
import { spansOf, workMs } from './time';

/** Null is unknown. A sum is `partial` when some call reported nothing, so the true figure is higher. */
export interface Cost {
  calls: number;
  /** Without the cached ones, which cost little and come again with every request. */
  tokens: number | null;
  cachedTokens: number | null;
  premiumRequests: number | null;
  credits: number | null;
  dollars: number | null;
  partial: boolean;
  /** The work of agents and of Baton, in the phases that are over. */
  ms: number;
}

/** Inline work spends nothing of Baton's, and neither does a claim whose agent never started. */
const isCall = (attempt: Attempt) => HOSTS[attempt.route.host].spendsCalls && !attempt.agent?.unspent;

const NO_COST: Cost = {
  calls: 0,
  tokens: null,
  cachedTokens: null,
  premiumRequests: null,
  credits: null,
  dollars: null,
  partial: false,
  ms: 0,
};

export function costOf(attempts: Iterable<Attempt>): Cost {
  let cost = NO_COST;
  for (const attempt of attempts) cost = addCosts(cost, costOfOne(attempt));
  return cost;
}

const costOfOne = (attempt: Attempt): Cost => ({ ...costOfCall(attempt), ms: workMs(spansOf(attempt)) });

function costOfCall(attempt: Attempt): Cost {
  if (!isCall(attempt)) return NO_COST;
  const {
    inputTokens,
    outputTokens,
    cachedTokens = null,
    premiumRequests = null,
    credits = null,
    dollars = null,
  } = attempt.agent?.usage ?? {};
  const partial = inputTokens === undefined && outputTokens === undefined;
  const tokens = partial ? null : (inputTokens ?? 0) - (cachedTokens ?? 0) + (outputTokens ?? 0);
  return { calls: 1, tokens, cachedTokens, premiumRequests, credits, dollars, partial, ms: 0 };
}

const addKnown = (a: number | null, b: number | null) => (a === null ? b : a + (b ?? 0));

export function addCosts(a: Cost, b: Cost): Cost {
  return {
    calls: a.calls + b.calls,
    tokens: addKnown(a.tokens, b.tokens),
    cachedTokens: addKnown(a.cachedTokens, b.cachedTokens),
    premiumRequests: addKnown(a.premiumRequests, b.premiumRequests),
    credits: addKnown(a.credits, b.credits),
    dollars: addKnown(a.dollars, b.dollars),
    partial: a.partial || b.partial,
    ms: a.ms + b.ms,
  };
}

const CAPPED = ['calls', 'tokens', 'credits', 'premiumRequests'] as const;

/** The sums that caps are held against. They are kept as the journal is read, since each dispatch needs them. */
export type Spent = Record<(typeof CAPPED)[number], number>;

export const nothingSpent = (): Spent => ({ calls: 0, tokens: 0, credits: 0, premiumRequests: 0 });

/** Counts an attempt's call into the sums, or out of them. */
export function countCall(spent: Spent, attempt: Attempt, direction: 'in' | 'out'): void {
  const cost = costOfCall(attempt);
  for (const key of CAPPED) spent[key] += (direction === 'in' ? 1 : -1) * (cost[key] ?? 0);
}
