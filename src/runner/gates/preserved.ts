import { holdsWhenSpoiled } from '../evidence/experiments';
import { experimentOn } from '../evidence/subject';
import type { Candidate } from './candidate';
import { PASS, inconclusive, type Gate, type Verdict } from './gate';

/** For a change that is meant to keep behaviour: did the proof hold before too, on tests that are no weaker now? */
export const behaviourPreserved: Gate = async (candidate) => {
  const { run, spec, unit, attempt } = candidate;
  // A proof that failed before the work shows a change, and is judged as any other.
  if (!spec.proof?.preserves || unit.baseline?.verdict !== 'holds' || unit.doubts.length > 0) return PASS;

  const { weakenedTests } = await candidate.analysis();
  if (weakenedTests.length > 0) return inconclusive({ kind: 'tests_weakened', paths: weakenedTests });
  const before = unit.baseline.positive?.tests?.passed ?? 0;
  const now = attempt.proof?.positive?.tests?.passed ?? 0;
  if (now < before) return inconclusive({ kind: 'fewer_tests_pass', before, now });

  const verdict = await seesTheChange(candidate, now);
  if (verdict.answer === 'pass') await run.journal.record({ type: 'found_preserved', attempt: attempt.id });
  return verdict;
};

/** A proof that holds whatever happens would preserve anything. Where no probe shows better, the files are spoiled. */
async function seesTheChange(candidate: Candidate, testsPassed: number): Promise<Verdict> {
  const { probes } = candidate.unit;
  if (probes) return probes.caught > 0 ? PASS : inconclusive({ kind: 'probes_unnoticed', untested: probes.untested });
  const { changes, files } = await candidate.analysis();
  // Tests run on what a manifest installs, without reading the manifest itself.
  if (changes === 'manifests' && testsPassed > 0) return PASS;

  const changed = files.filter((file) =>
    changes === 'code' ? file.changesCode && file.kind === 'code' : file.changesCode || file.changesTests,
  );
  const remaining = changed.filter(({ change }) => change.after).map(({ change }) => change.path);
  // Nothing is left to spoil of dead code that was removed.
  if (remaining.length === 0 && testsPassed > 0) return PASS;
  return experimentOn(candidate, async (subject) =>
    (await holdsWhenSpoiled(subject, remaining)) ? inconclusive({ kind: 'holds_when_spoiled' }) : PASS,
  );
}
