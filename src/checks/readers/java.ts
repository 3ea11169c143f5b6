// What Maven and Gradle print for people. Both also write JUnit reports, which name every test.
import { INSIDE, sumOf, type Reading, type TestResult } from '../report';
import { amountAfter, amountOf, matchesOf, sectionsOf, tallyOutOf } from './text';

export function readMaven(text: string): Reading {
  // A class's own totals go on with the time it took.
  const summaries = matchesOf(
    text,
    /^(?:\[\w+\] )?(?<summary>Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/gm,
  );
  const failures = sectionsOf(
    text,
    /^(?:\[ERROR\] )?(?!Tests run)(?<title>\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/gm,
    /^\[\w+\]/m,
  );
  const tallies = summaries.map(({ summary = '' }) => {
    const failed = amountAfter(summary, 'Failures') + amountAfter(summary, 'Errors');
    return tallyOutOf(amountAfter(summary, 'Tests run'), failed, amountAfter(summary, 'Skipped'));
  });
  const untested = /^\[INFO\] (No tests to run|Tests are skipped)\.$/m.test(text) ? [tallyOutOf(0, 0, 0)] : [];
  const unbuilt = matchesOf(
    text,
    /^\[ERROR\] Failed to execute goal .* on project (?<name>\S+): Compilation failure/gm,
  );
  return {
    tests: failures.map(({ title = '', body }) => ({ name: title, outcome: 'failed', detail: body })),
    unloaded: unbuilt.map(({ name = '' }) => ({ name })),
    tally: sumOf([...tallies, ...untested]),
  };
}

/** Gradle gives totals only when a test fails. */
export function readGradle(text: string): Reading {
  if (!/^BUILD (FAILED|SUCCESSFUL) in /m.test(text)) return {};
  const failures = sectionsOf(text, new RegExp(`^(?<title>[^\\s>].*${INSIDE}.+) FAILED$`, 'gm'), /^\S/m);
  const summaries = matchesOf(text, /^(?<summary>\d+ tests? completed, .*)$/gm);
  const tallies = summaries.map(({ summary = '' }) =>
    tallyOutOf(amountOf(summary, 'tests? completed'), amountOf(summary, 'failed'), amountOf(summary, 'skipped')),
  );
  return {
    tests: failures.map(({ title = '', body }): TestResult => ({ name: title, outcome: 'failed', detail: body })),
    unloaded: matchesOf(text, /^> Task (?<name>\S*:compile\w*) FAILED$/gm).map(({ name = '' }) => ({ name })),
    tally: sumOf(tallies),
  };
}
