// Whose time each phase of an attempt is. Every time that Baton shows is summed from these spans.
import type { Attempt, Stretch } from './state';

/** `baton` is preparing, proving and landing. `waiting` is for the user or for a runner, and is no work. */
export type TimeKind = 'agent' | 'baton' | 'waiting';

const KINDS: Record<Stretch['phase'], TimeKind> = {
  claimed: 'baton',
  running: 'agent',
  exited: 'baton',
  captured: 'baton',
  verified: 'baton',
  landed: 'baton',
  ended: 'waiting',
  unattended: 'waiting',
};

export interface Span {
  kind: TimeKind;
  slot: number;
  from: number;
  /** Unset while it lasts. */
  to?: number;
}

/** The time after an attempt's last end belongs to no span. */
export function spansOf({ phases, phase: current }: Attempt): Span[] {
  const spans = phases.map(({ phase, at, slot }, index) => ({
    kind: KINDS[phase],
    slot,
    from: at,
    to: phases[index + 1]?.at,
  }));
  return current === 'ended' ? spans.slice(0, -1) : spans;
}

/** A span that still lasts counts up to `now`, or not at all without one. */
export function timeIn(spans: readonly Span[], now?: number): Record<TimeKind, number> {
  const time = { agent: 0, baton: 0, waiting: 0 };
  for (const { kind, from, to = now ?? from } of spans) time[kind] += Math.max(0, to - from);
  return time;
}

export function workMs(spans: readonly Span[], now?: number): number {
  const { agent, baton } = timeIn(spans, now);
  return agent + baton;
}
