import { isWriter } from '../../workflow/plan';
import { failureOf } from '../../workflow/proof-status';
import { machineFault } from '../attempt/preflight';
import { setUpAndProve } from '../commands/proofs';
import { networkMissedBy, usersServerReached } from '../project/network';
import { disputeIn } from './agent-finished';
import { PASS, fail, hold, type Gate } from './gate';

/** Does the unit's proof hold? */
export const proofHolds: Gate = async (candidate) => {
  const { run, spec, changes } = candidate;
  if (!isWriter(spec) && !spec.proof?.positive) return PASS;
  const proof = await setUpAndProve(run, spec, await candidate.workspace());
  await run.journal.record({ type: 'proof_ran', attempt: candidate.attempt.id, run: proof });

  const failure = failureOf(proof);
  if (!failure) return PASS;
  const failed = proof[failure.part];
  if (failed && failure.part === 'positive' && candidate.attempt.place.kind === 'lane') {
    const port = usersServerReached(run, failed);
    if (port !== undefined) return hold({ kind: 'used_your_server', port, failure });
    const question = await networkMissedBy(run, failed);
    if (question) return hold(question);
  }
  const notTheWork = disputeIn(candidate) ?? machineFault(run, candidate.unit, proof);
  if (notTheWork) return hold(notTheWork);
  const paths = changes.strays.map((change) => change.path);
  if (isWriter(spec) && paths.length > 0) return hold({ kind: 'proof_may_need_files', paths, failure });
  return fail({ kind: 'proof_failed', failure });
};
