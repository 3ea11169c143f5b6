import escapeRegExp from 'escape-string-regexp';
import type { CheckFailure } from '../../workflow/checks';
import { groupedBy } from '../../workflow/grouping';
import { INSIDE, testKey, type Report, type TestOutcome, type TestResult } from '../report';
import type { Change } from './change';
import { failingLines } from './failing-lines';

type ByKey = Map<string, TestResult[]>;

const titleOf = ({ name }: TestResult) => name.split(INSIDE).at(-1) ?? name;
const withOutcome = (tests: TestResult[] | undefined, outcome: TestOutcome) =>
  (tests ?? []).filter((test) => test.outcome === outcome);

/** Two runs' tests, side by side. Several tests may share a name, so each name's results are counted. */
export class TestComparison {
  private readonly before: ByKey;
  private readonly now: ByKey;

  constructor(before: Report, now: Report) {
    this.before = groupedBy(before.tests, testKey);
    this.now = groupedBy(now.tests, testKey);
  }

  /** Tests that ran before, and fail now but did not then. */
  broken(): CheckFailure[] {
    const known = [...this.now].filter(([key]) => this.before.has(key));
    const failing = known.flatMap(([key, tests]) =>
      withOutcome(tests, 'failed').slice(withOutcome(this.before.get(key), 'failed').length),
    );
    return failing.map((test) => failureOf('test_fails', test));
  }

  /** Failing tests that the earlier run did not name. An old failure whose file or suite was renamed is not one. */
  firstSeen(): CheckFailure[] {
    const renamed = groupedBy(withOutcome(onlyIn(this.before, this.now), 'failed'), titleOf);
    const failing = withOutcome(onlyIn(this.now, this.before), 'failed');
    return failing.filter((test) => !renamed.get(titleOf(test))?.pop()).map((test) => failureOf('test_fails', test));
  }

  /** Tests that passed and are skipped now, by themselves or with their suite. */
  skipped(): CheckFailure[] {
    const gone = withOutcome(onlyIn(this.before, this.now), 'passed');
    const goneTitles = new Set(gone.map(titleOf));
    const newlySkipped = [...this.now].flatMap(([key, tests]) => {
      const earlier = this.before.get(key);
      const skipped = withOutcome(tests, 'skipped').slice(withOutcome(earlier, 'skipped').length);
      if (earlier) return withOutcome(tests, 'passed').length < withOutcome(earlier, 'passed').length ? skipped : [];
      return skipped.filter((test) => goneTitles.has(titleOf(test)) || gone.some((other) => isInside(other, test)));
    });
    return newlySkipped.map((test) => failureOf('test_skipped', test));
  }

  /** Tests that passed and are still written but no longer run, as after `.only` or a change to the runner's settings. */
  notRun(change: Change): CheckFailure[] {
    const renamed = new Set(onlyIn(this.now, this.before).map(titleOf));
    const gone = withOutcome(onlyIn(this.before, this.now), 'passed').filter((test) => !renamed.has(titleOf(test)));
    const changedText = gone.some((test) => !test.file) ? change.paths.map((path) => change.read(path)).join('\n') : '';
    // A test that was removed may have shared its title with others, which still run.
    const running = [...this.now.values()]
      .flat()
      .flatMap((test) => titlesIn(test).map((title) => ({ file: test.file, title })));
    const namesakes = groupedBy(running, ({ file, title }) => `${file}\0${title}`);
    const stillWritten = [...groupedBy(gone, (test) => test.file ?? '')].flatMap(([file, tests]) => {
      const source = file ? (change.read(file) ?? '') : changedText;
      const timesRun = (test: TestResult) => namesakes.get(`${test.file}\0${titleOf(test)}`)?.length ?? 0;
      return tests.filter((test) => timesWritten(titleOf(test), source) > timesRun(test));
    });
    return stillWritten.map((test) => failureOf('test_not_run', test));
  }
}

/** How often a source declares a test of this title, by a call or as a function. */
function timesWritten(title: string, source: string): number {
  const call = String.raw`\b(?:it|test|specify)[\w.]*\(\s*['"\x60]${escapeRegExp(title)}['"\x60]`;
  const name = escapeRegExp(title.replace(/^.*::|\(\)$/g, ''));
  const definition = String.raw`\b(?:def|fn|func|void|fun) ${name}\s*\(`;
  return source.match(new RegExp(`${call}|${definition}`, 'g'))?.length ?? 0;
}

function onlyIn(one: ByKey, other: ByKey): TestResult[] {
  return [...one].flatMap(([key, tests]) => (other.has(key) ? [] : tests));
}

/** A test's own title, and those of the tests that it is a case or a subtest of. */
function titlesIn({ name }: TestResult): string[] {
  return [...new Set(name.split(INSIDE).flatMap((part) => [part, part.replace(/[[/].*$/s, '')]))];
}

function isInside(test: TestResult, suite: TestResult): boolean {
  return test.name.startsWith(suite.name) && /^( > |[./[])/.test(test.name.slice(suite.name.length));
}

function failureOf(kind: CheckFailure['kind'], { name, file, detail }: TestResult): CheckFailure {
  return { kind, name, file, detail: failingLines(detail) };
}
