import type { Ending, Hold } from '../workflow/events';
import { listed } from '../workflow/words';

export const failed = (reason: string): Ending => ({ outcome: 'failed', reason });

export const held = (hold: Hold): Ending => ({ outcome: 'blocked', reason: hold.reason, hold });

/** `what` leads up to the paths: "The agent changed files outside the scope". */
export const outOfScope = (what: string, paths: string[]) =>
  held({ kind: 'scope', reason: `${what}: ${listed(paths, 10)}.`, paths });

export const STOPPED: Ending = { outcome: 'interrupted', reason: 'It was stopped.' };

/** Costs no attempt, but trying again unasked would only fail again. */
export const notStarted = (reason: string): Ending => ({
  outcome: 'interrupted',
  reason,
  hold: { kind: 'trouble', reason },
});
