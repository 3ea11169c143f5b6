import { isWriter } from '../../workflow/plan';
import { failureOf } from '../../workflow/proof-status';
import { isSeenToFail, proveWithoutCode } from '../evidence/experiments';
import { experimentOn } from '../evidence/subject';
import type { Candidate } from './candidate';
import { PASS, inconclusive, type Gate } from './gate';

/** Does the proof fail on the old code? This leaves the lane without the patch's code. */
export const failsOnOldCode: Gate = async (candidate) => {
  const { run, spec, unit, attempt } = candidate;
  if (!spec.proof?.positive || !isWriter(spec) || unit.doubts.length > 0) return PASS;
  if (unit.isPreserved || spec.origin?.mends) return PASS;
  const { changes, files } = await candidate.analysis();
  // A patch of tests is meant to pass on the old code, so only the run before the work can speak for it.
  if (changes === 'tests' || changes === 'manifests') return PASS;
  const changesProof = files.some((file) => file.changesTests || (file.kind === 'manifest' && file.changesCode));
  if (!changesProof && isBaselineCurrent(candidate)) {
    return spec.origin?.fixes && unit.baseline?.verdict === 'holds' ? inconclusive({ kind: 'fix_without_test' }) : PASS;
  }

  return experimentOn(candidate, async (subject) => {
    const control = await proveWithoutCode(subject);
    await run.journal.record({ type: 'control_ran', attempt: attempt.id, run: control });
    if (isSeenToFail(control)) return PASS;
    const failure = failureOf(control);
    if (failure) return inconclusive({ kind: 'control_cannot_run', failure });
    return inconclusive({ kind: changesProof ? 'holds_without_code' : 'held_before' });
  });
};

/** Whether the run before the work gave an answer, and on the code that the patch is now laid on. */
function isBaselineCurrent({ unit: { baseline }, attempt, scopeStamp }: Candidate): boolean {
  if (!baseline || (baseline.verdict === 'error' && !isSeenToFail(baseline))) return false;
  // In place, earlier attempts have left their edits, so the baseline is still the first one's.
  return attempt.place.kind === 'lane' ? attempt.start?.scopeStamp === scopeStamp : attempt.number === 1;
}
