// No agent can install a program on the user's machine, or make a proof end that never does, so none is paid to try.
import { isCallerDriven } from '../../agents/catalog';
import type { ProofRun } from '../../workflow/events';
import { failedRunOf } from '../../workflow/proof-status';
import type { Reason } from '../../workflow/reasons';
import type { Attempt, UnitState } from '../../workflow/state';
import { mayBring, missingIn } from '../commands/missing-program';
import { proofLimitMs, timedOutIn } from '../commands/proofs';
import { Obstructed } from '../project/obstructed';
import type { RunContext } from '../run-context';

/** Goes by the baseline, which ran after the unit's setup and on the work of all the units before it. */
export function refuseUnrunnableProof(run: RunContext, { task, route }: Attempt): void {
  const unit = run.unit(task);
  // Whoever works inline costs Baton nothing, and can install what is missing.
  const reason = unit.baseline && !isCallerDriven(route.host) && missingFor(run, unit, unit.baseline);
  if (reason) throw new Obstructed(reason);
}

/** Why a proof that did not hold after the work is not the agent's to mend, if it is not. */
export function machineFault(run: RunContext, unit: UnitState, proof: ProofRun): Reason | undefined {
  const seconds = run.workflow.plan.limits.proof_s;
  // One call is fair, since the hang may be the very fault that the unit is to mend.
  const hung = timedOutIn(unit.baseline, proofLimitMs(run)) && timedOutIn(proof, proofLimitMs(run));
  return hung ? { kind: 'proof_never_ends', command: hung.command, seconds } : missingFor(run, unit, proof);
}

function missingFor(run: RunContext, { spec, guidance }: UnitState, proof: ProofRun): Reason | undefined {
  const failed = failedRunOf(proof);
  const missing = failed && missingIn(failed, run.outputOf(failed));
  if (!failed || !missing || mayBring(spec, failed.command, missing)) return undefined;
  // The user's note may ask the agent to add it.
  return guidance?.includes(missing) ? undefined : { kind: 'cannot_run', command: failed.command, missing };
}
