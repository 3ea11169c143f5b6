import type { Cost } from '../workflow/cost';
import { pushTo } from './graph/order';
import type { AttemptSummary } from './unit-detail';

/** A pause longer than this, in which nothing ran, is cut out of the timeline. */
const LONGEST_IDLE_MS = 30_000;

export interface TimeScale {
  /** The time shown, without the cuts. */
  ms: number;
  /** Where a moment lies, from 0 to 1. */
  at: (time: number) => number;
  cuts: { at: number; ms: number }[];
}

/** Spreads attempts over a width, so that a workflow left overnight still shows its minutes of work. */
export function timeScale(attempts: readonly AttemptSummary[], now: number): TimeScale {
  const sorted = attempts.toSorted((a, b) => a.started_at - b.started_at);
  const start = sorted[0]?.started_at ?? now;
  const idle: { from: number; ms: number }[] = [];
  let end = start;
  for (const { started_at, ended_at = now } of sorted) {
    if (started_at - end > LONGEST_IDLE_MS) idle.push({ from: end, ms: started_at - end });
    end = Math.max(end, started_at, ended_at);
  }
  const shown = (time: number) =>
    idle.reduce((ms, gap) => ms - Math.min(Math.max(time - gap.from, 0), gap.ms), time - start);
  const ms = Math.max(shown(end), 1);
  const at = (time: number) => shown(time) / ms;
  return { ms, at, cuts: idle.map((gap) => ({ at: at(gap.from), ms: gap.ms })) };
}

const TICK_SECONDS = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];

/** Round moments along a length of time, five at most. */
export function ticksOf(ms: number): { at: number; label: string }[] {
  const step = TICK_SECONDS.find((seconds) => seconds * 5000 > ms) ?? Math.ceil(ms / 5 / 86_400_000) * 86_400;
  const [size, unit] = step < 60 ? [1, 's'] : step < 3600 ? [60, 'min'] : [3600, 'h'];
  return Array.from({ length: Math.ceil(ms / 1000 / step) }, (_, index) => ({
    at: (index * step * 1000) / ms,
    label: `${(index * step) / size} ${unit}`,
  }));
}

/** What the attempts of each kind have cost, the longest first. An open attempt counts up to `now`. */
export function spendingBy(
  attempts: readonly AttemptSummary[],
  kindOf: (attempt: AttemptSummary) => string,
  now: number,
): { kind: string; cost: Cost }[] {
  const costs = new Map<string, Cost[]>();
  for (const attempt of attempts)
    pushTo(costs, kindOf(attempt), {
      ...attempt.cost,
      ms: Math.max(0, (attempt.ended_at ?? now) - attempt.started_at),
    });
  return Array.from(costs, ([kind, each]) => ({ kind, cost: each.reduce(added) })).sort(
    (a, b) => b.cost.ms - a.cost.ms,
  );
}

function added(a: Cost, b: Cost): Cost {
  const known = (x: number | null, y: number | null) => (x === null ? y : x + (y ?? 0));
  return {
    calls: a.calls + b.calls,
    tokens: known(a.tokens, b.tokens),
    premiumRequests: known(a.premiumRequests, b.premiumRequests),
    partial: a.partial || b.partial,
    ms: a.ms + b.ms,
  };
}
