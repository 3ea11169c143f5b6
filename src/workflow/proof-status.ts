import type { UnitState } from './state';

export type ProofStatus = 'none' | 'pending' | 'failed' | 'proved' | 'weak' | 'stale' | 'exempt' | 'claimed';

/** A unit's proof status, given whether its scope has changed since the proof last held. */
export function proofStatusOf(unit: UnitState, scopeChanged: boolean): ProofStatus {
  const { spec, proof } = unit;
  if (!proof && spec.prior?.proof) return spec.prior.proof;
  if (!spec.proof?.positive) return spec.exempt ? 'exempt' : 'none';
  if (!proof) return 'pending';
  if (proof.verdict !== 'holds') return 'failed';
  // Work that holds in a lane has proved nothing about the user's folder until it lands.
  if (unit.resolution !== 'done' && unit.resolution !== 'replaced') return 'pending';
  if (scopeChanged) return 'stale';
  return weaknessOf(unit) === undefined ? 'proved' : 'weak';
}

/** Why a proof that holds would show nothing, if it would. */
export function weaknessOf({ weak, baseline, spec }: UnitState): string | undefined {
  if (baseline?.verdict === 'holds') return 'The proof already held before the work.';
  if (!baseline && spec.prior?.proof !== 'proved') return 'The proof was not run before the work.';
  return weak;
}
