import type { ProofRun } from './events';
import type { Doubt, ProofFailure } from './reasons';
import type { UnitState } from './state';

export type ProofStatus = 'none' | 'pending' | 'failed' | 'proved' | 'weak' | 'stale' | 'exempt' | 'claimed';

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
  return doubtAbout(unit) === undefined ? 'proved' : 'weak';
}

/** Why a proof that holds would be no evidence for the unit's work, if it would not. */
export function doubtAbout({ doubts, baseline, inheritedProof }: UnitState): Doubt | undefined {
  if (baseline?.verdict === 'holds') return { kind: 'held_before' };
  if (!baseline && inheritedProof !== 'proved') return { kind: 'not_run_before' };
  return doubts[0];
}

/** The command that kept a proof from holding. Nothing if it held, or if another tool ran it. */
export function failureOf(proof: ProofRun): ProofFailure | undefined {
  if (proof.verdict === 'holds') return undefined;
  for (const part of ['negative', 'positive', 'setup'] as const) {
    const run = proof[part];
    if (run) return { part, command: run.command, exitCode: run.exitCode, error: run.error };
  }
  return undefined;
}
