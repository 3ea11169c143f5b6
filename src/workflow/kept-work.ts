// What can be done with an attempt's work after it has ended, with no new agent call.
import { keptChanges } from './changes';
import type { NextStep } from './events';
import { moveOf, requestedPaths, type Reason } from './reasons';
import { scopeMatcher } from './scope';
import type { Attempt, UnitState } from './state';

/** The unit's last attempt, if its agent finished and what it changed is still at hand. */
function wholeWork({ attempts }: UnitState): Attempt | undefined {
  const last = attempts.at(-1);
  if (!last?.capture || last.undone || last.agent?.cutShort) return undefined;
  if (last.end?.reason && moveOf(last.end.reason) === 'host') return undefined;
  return last.end?.outcome === 'done' ? undefined : last;
}

/** Whether a unit is held with work that could still land. */
export function hasAcceptableWork(unit: UnitState): boolean {
  const work = wholeWork(unit);
  if (!unit.hold || work?.end?.outcome !== 'blocked') return false;
  return work.capture?.mergedByHand !== undefined || keptChanges(work).some((ref) => ref.files.length > 0);
}

/** Whether work that is held in a lane's patch asks only for files that the unit's scope now has. */
export function isScopeGranted(unit: UnitState): boolean {
  const asked = requestedPaths(unit.hold);
  return asked.length > 0 && wholeWork(unit)?.place.kind === 'lane' && asked.every(scopeMatcher(unit.spec.scope));
}

const MAY_PASS_LATER = new Set<Reason['kind']>(['proof_failed', 'proof_disputed', 'checks_failed']);

/** What a Retry begins with. Work that may have failed for a reason which is gone is judged again first. */
export function stepAfterRetry(unit: UnitState, guidance: 'new' | 'none'): NextStep {
  const work = wholeWork(unit);
  const reason = work?.end?.reason;
  if (!work || !reason) return 'new_attempt';
  // Its patch is in the folder and only what follows a landing failed, so an agent would find nothing to do.
  if (work.landed) return 'judge_again';
  // In place, the folder has moved on from what was captured.
  if (guidance === 'new' || work.place.kind === 'in_place') return 'new_attempt';
  if (work.end?.outcome === 'interrupted') return 'finish_judging';
  const mayPassNow = moveOf(reason) === 'machine' || MAY_PASS_LATER.has(reason.kind) || isScopeGranted(unit);
  return mayPassNow ? 'judge_again' : 'new_attempt';
}

/** The attempts whose work and failures the next one goes on from. */
export const attemptsToBuildOn = ({ attempts, discarded }: UnitState) => attempts.slice(discarded);
