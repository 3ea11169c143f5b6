import { setUpAndProve } from '../commands/proofs';
import type { Candidate } from '../gates/candidate';
import { inconclusive, type Verdict } from '../gates/gate';
import { withSpareLane } from '../project/spare-lane';
import type { Subject } from './experiments';

/**
 * Experiments on a candidate whose proof has held. They never run in the user's folder, so work in place is copied to
 * a lane. A proof that fails there even unbroken would seem to notice everything, so it must first hold there too.
 */
export async function experimentOn(
  candidate: Candidate,
  experiment: (subject: Subject) => Promise<Verdict>,
): Promise<Verdict> {
  const { run, spec, attempt } = candidate;
  const analysis = await candidate.analysis();
  if (attempt.place.kind === 'lane' && attempt.proof) {
    return experiment({ run, spec, analysis, lane: run.project.lane(attempt.place.lane), held: attempt.proof });
  }
  return withSpareLane(run, async (lane) => {
    const held = await setUpAndProve(run, spec, lane);
    return held.verdict === 'holds'
      ? experiment({ run, spec, analysis, lane, held })
      : inconclusive({ kind: 'fails_in_copy' });
  });
}
