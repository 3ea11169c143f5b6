import type { Doubt, Reason } from '../../workflow/reasons';
import type { Candidate } from './candidate';

/** A gate's answer. The first `fail` or `hold` ends the attempt. */
export type Verdict =
  | Passing
  /** The agent can mend it, in a new attempt. */
  | { answer: 'fail'; reason: Reason }
  /** The unit waits for the user. With `ifWaived`, that is the answer once they have accepted this kind of hold. */
  | { answer: 'hold'; reason: Reason; ifWaived?: Passing };

export type Passing =
  | { answer: 'pass' }
  /** The gate could not tell. The work may land, but it is not green. */
  | { answer: 'inconclusive'; doubt: Doubt };

/** One question about a candidate. */
export type Gate = (candidate: Candidate) => Verdict | Promise<Verdict>;

export const PASS: Passing = { answer: 'pass' };
export const inconclusive = (doubt: Doubt): Passing => ({ answer: 'inconclusive', doubt });
export const fail = (reason: Reason): Verdict => ({ answer: 'fail', reason });
export const hold = (reason: Reason, ifWaived?: Passing): Verdict => ({ answer: 'hold', reason, ifWaived });
