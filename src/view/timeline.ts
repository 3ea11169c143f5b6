import { addCosts, type Cost } from '../workflow/cost';
import { timeIn, workMs, type Span, type TimeKind } from '../workflow/time';
import { pushTo } from './graph/order';
import { duration } from './labels';
import type { AttemptSummary } from './unit-detail';

export type { TimeKind };

/** A pause longer than this, in which nothing ran, is cut out of the timeline. */
const LONGEST_IDLE_MS = 30_000;

export interface TimeScale {
  /** The time shown, without the cuts. */
  ms: number;
  /** Where a moment lies, from 0 to 1. */
  at: (time: number) => number;
  cuts: { at: number; ms: number }[];
}

/** Work on one attempt without a break. */
export interface Bar {
  attempt: AttemptSummary;
  slot: number;
  from: number;
  to: number;
  spans: Required<Span>[];
}

/** An attempt that waited, for the user or for a runner, has one bar before that and one after. */
export function barsOf(attempt: AttemptSummary, now: number): Bar[] {
  const bars: Bar[] = [];
  let bar: Bar | undefined;
  for (const { kind, slot, from, to = Math.max(from, now) } of attempt.spans) {
    if (kind === 'waiting') {
      bar = undefined;
      continue;
    }
    if (!bar) bars.push((bar = { attempt, slot, from, to, spans: [] }));
    bar.to = to;
    bar.spans.push({ kind, slot, from, to });
  }
  return bars;
}

/** Spreads bars over a width, so that a workflow left overnight still shows its minutes of work. */
export function timeScale(bars: readonly Pick<Bar, 'from' | 'to'>[]): TimeScale {
  const sorted = bars.toSorted((a, b) => a.from - b.from);
  const start = sorted[0]?.from ?? 0;
  const idle: { from: number; ms: number }[] = [];
  let end = start;
  for (const { from, to } of sorted) {
    if (from - end > LONGEST_IDLE_MS) idle.push({ from: end, ms: from - end });
    end = Math.max(end, to);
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

/** A cost with the work that is going on at this moment. */
export function costSoFar(cost: Cost, workingSince: number | number[] | undefined, now: number): Cost {
  const ms = [workingSince ?? []].flat().reduce((sum, since) => sum + Math.max(0, now - since), cost.ms);
  return { ...cost, ms };
}

export const attemptCost = ({ cost, spans }: AttemptSummary, now: number): Cost => ({
  ...cost,
  ms: workMs(spans, now),
});

/** What the attempts of each kind have cost, the longest first. An open attempt counts up to `now`. */
export function spendingBy(
  attempts: readonly AttemptSummary[],
  kindOf: (attempt: AttemptSummary) => string,
  now: number,
): { kind: string; cost: Cost; time: Record<TimeKind, number> }[] {
  const groups = new Map<string, AttemptSummary[]>();
  for (const attempt of attempts) pushTo(groups, kindOf(attempt), attempt);
  return Array.from(groups, ([kind, members]) => {
    const spans = members.flatMap((attempt) => attempt.spans);
    return {
      kind,
      cost: members.map((attempt) => attemptCost(attempt, now)).reduce(addCosts),
      time: timeIn(spans, now),
    };
  }).sort((a, b) => b.cost.ms - a.cost.ms);
}

/** Such as "agent 12 s · Baton 3.0 s · waiting 2 min 9 s". */
export function timeText({ spans }: AttemptSummary, now: number): string {
  const { agent, baton, waiting } = timeIn(spans, now);
  const waited = waiting > 0 ? ` · waiting ${duration(waiting)}` : '';
  return `agent ${duration(agent)} · Baton ${duration(baton)}${waited}`;
}
