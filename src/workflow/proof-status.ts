import type { ProofRun, RecordedRun } from './events';
import type { Doubt, ProofFailure } from './reasons';
import type { UnitState } from './state';

export type ProofStatus =
  'none' | 'pending' | 'failed' | 'proved' | 'preserved' | 'weak' | 'stale' | 'exempt' | 'claimed';

export const isGreen = (status: ProofStatus) => status === 'proved' || status === 'preserved';

/** A unit's proof status, given whether its scope has changed since the proof last held. */
export function proofStatusOf(unit: UnitState, scopeChanged: boolean): ProofStatus {
  const { spec, proof } = unit;
  if (!proof && unit.inheritedProof) return unit.inheritedProof;
  if (!spec.proof?.positive) return spec.proofWaiver ? 'exempt' : 'none';
  if (!proof) return 'pending';
  if (proof.verdict !== 'holds') return 'failed';
  // Work that holds in a lane has proved nothing about the user's folder until it lands.
  if (unit.resolution !== 'done' && unit.resolution !== 'replaced') return 'pending';
  if (scopeChanged || unit.proofDue === 'edited_meanwhile') return 'stale';
  if (doubtAbout(unit)) return 'weak';
  return unit.isPreserved ? 'preserved' : 'proved';
}

/** Why a proof that holds would be no evidence for the unit's work, if it would not. */
export function doubtAbout(unit: UnitState): Doubt | undefined {
  const doubt = unit.doubts[0] ?? unit.gutted;
  if (doubt) return doubt;
  // A control that did not fail has raised a doubt of its own.
  if (unit.control || unit.isPreserved) return undefined;
  // What failed before such a fix is one of the project's checks.
  if (unit.spec.origin?.mends && unit.baseline) return undefined;
  if (unit.baseline?.verdict === 'holds') return { kind: 'held_before' };
  return unit.baseline || unit.inheritedProof === 'proved' ? undefined : { kind: 'not_run_before' };
}

/** The run of the command that kept a proof from holding, if one did. */
export function failedRunOf(proof: ProofRun | undefined): RecordedRun | undefined {
  return proof?.verdict === 'holds' ? undefined : (proof?.negative ?? proof?.positive ?? proof?.setup);
}

/** The command that kept a proof from holding. Nothing if it held, or if another tool ran it. */
export function failureOf(proof: ProofRun): ProofFailure | undefined {
  if (proof.verdict === 'holds') return undefined;
  for (const part of ['negative', 'positive', 'setup'] as const) {
    const run = proof[part];
    if (!run) continue;
    const failure = { part, command: run.command, exitCode: run.exitCode, error: run.error };
    const passedNoTest = part === 'positive' && run.exitCode === 0 && run.tests?.passed === 0;
    return passedNoTest ? { ...failure, noTestPassed: { skipped: run.tests?.skipped ?? 0 } } : failure;
  }
  return undefined;
}
