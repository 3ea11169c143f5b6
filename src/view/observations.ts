import { isInlineClaim, type Attempt } from '../workflow/state';

/** What the journal cannot say. */
export interface Observations {
  runnerAlive: boolean;
  repoExists: boolean;
  /** Units whose scope has changed since their proof held. */
  changed: ReadonlySet<string>;
  /** The latest step of each running agent, by attempt. */
  steps: ReadonlyMap<number, string>;
}

export const NOTHING_OBSERVED: Observations = {
  runnerAlive: false,
  repoExists: true,
  changed: new Set(),
  steps: new Map(),
};

/** When the present phase of an open attempt began, unless nobody is at work on it. */
export const workingSince = (attempt: Attempt, seen: Observations) =>
  isOrphaned(attempt, seen) ? undefined : attempt.phases.at(-1)?.at;

/** An open attempt that needs a runner and has none. */
export const isOrphaned = (attempt: Attempt, seen: Observations) => !seen.runnerAlive && !isInlineClaim(attempt);
