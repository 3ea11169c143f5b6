import { INSIDE, sumOf, type Reading, type TestOutcome, type TestResult } from '../report';
import { amountAfter, matchesOf, sectionsOf, tallyIn, tallyOutOf } from './text';

const PYTEST_SUMMARY =
  /^=* ?(?<summary>(?:\d+ [a-z]+(?: [a-z]+)?(?:, )?){1,12}|no tests ran) in [\d.]+(?:s| seconds)\b.*$/gm;
const PYTEST_OUTCOMES: Record<string, TestOutcome> = {
  PASSED: 'passed',
  XPASS: 'passed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};

/** Reads pytest's summary, and with `-v` its line for each test. It is also asked for a report file. */
export function readPytest(text: string): Reading {
  const summaries = matchesOf(text, PYTEST_SUMMARY).map(({ summary = '' }) => summary);
  const runs = summaries.filter((summary) => /passed|failed|skipped|error|deselected|no tests/.test(summary));
  if (runs.length === 0) return {};
  const listed = matchesOf(text, /^(?<file>\S+\.py)::(?<id>.+?) (?<word>PASSED|XPASS|SKIPPED|XFAIL)\b/gm);
  const failures = matchesOf(
    text,
    /^(?:FAILED|ERROR) (?<file>\S+\.py)(?:::(?<id>[^[\s]+(?:\[.*?\])?))?(?: - (?<why>.*))?$/gm,
  );
  const nameOf = (id: string) => id.replaceAll('::', INSIDE);
  return {
    tests: [
      ...listed.map(({ file, id = '', word = '' }) => ({
        name: nameOf(id),
        file,
        outcome: PYTEST_OUTCOMES[word] ?? 'passed',
      })),
      ...failures.flatMap(({ file, id, why }): TestResult[] =>
        id ? [{ name: nameOf(id), file, outcome: 'failed', detail: why }] : [],
      ),
    ],
    unloaded: failures.flatMap(({ file = '', id, why }) => (id ? [] : { name: file, detail: why })),
    tally: sumOf(runs.map(tallyIn)),
  };
}

/** Reads `unittest`, which Django's runner is too. With `-v` it names every test. */
export function readUnittest(text: string): Reading {
  const runs = matchesOf(text, /^Ran (?<total>\d+) tests? in [\d.]+s\n\n(?<summary>(?:OK|FAILED|NO TESTS RAN).*)$/gm);
  if (runs.length === 0) return {};
  // Before Python 3.11 the brackets held only the class.
  const nameOf = (method = '', place = '') => `${place.replace(new RegExp(`\\.${method}$`), '')}${INSIDE}${method}`;
  // A test's docstring, and whatever it prints, come between its name and its result.
  const started = sectionsOf(text, /^(?<method>\w+) \((?<place>[\w.]+)\)(?= \.\.\. |\n.* \.\.\. )/gm, /^[=-]{70}$/m);
  const listed = started.flatMap(({ method, place, body }): TestResult[] => {
    if (/\.\.\. (skipped|expected failure)/.test(body)) return [{ name: nameOf(method, place), outcome: 'skipped' }];
    return /(\.\.\. |^)ok$/m.test(body) ? [{ name: nameOf(method, place), outcome: 'passed' }] : [];
  });
  const heading =
    /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?<method>[\w.]+) \((?<place>[\w.]+)\)(?<subtest>.*)\n(?:.+\n)??-{70}$/gm;
  const failures = sectionsOf(text, heading, /^-{70}\nRan /m);
  const isUnloaded = (place = '') => place.startsWith('unittest.loader.');
  const failed = failures
    .filter(({ place }) => !isUnloaded(place))
    .map(({ method, place, subtest, body }): TestResult => ({
      name: nameOf(method, place) + subtest,
      outcome: 'failed',
      detail: body,
    }));
  const tallies = runs.map(({ total, summary = '' }) => {
    const failedCount = ['[(]failures', 'errors', 'unexpected successes'].reduce(
      (sum, word) => sum + amountAfter(summary, word),
      0,
    );
    return tallyOutOf(
      Number(total),
      failedCount,
      amountAfter(summary, 'skipped') + amountAfter(summary, 'expected failures'),
    );
  });
  return {
    tests: [...listed, ...failed],
    unloaded: failures
      .filter(({ place }) => isUnloaded(place))
      .map(({ method = '', body }) => ({ name: method, detail: body })),
    tally: sumOf(tallies),
  };
}
