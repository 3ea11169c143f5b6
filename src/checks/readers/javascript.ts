// What JavaScript's test runners print for people. Mocha, Jest and Vitest are also asked for a report file.
import { INSIDE, sumOf, tallyOf, type Reading, type TestOutcome, type TestResult } from '../report';
import { amountAfter, amountOf, matchesOf, sectionsOf, tallyIn, tallyOutOf, type Groups } from './text';

const talliesOf = (summaries: Groups[]) => sumOf(summaries.map(({ summary = '' }) => tallyIn(summary)));

const failed = (name: string, detail: string, file?: string): TestResult => ({ name, file, outcome: 'failed', detail });

export function readMocha(text: string): Reading {
  const summary = /^ {2}(?<summary>\d+ passing \(.+\)(?:\n {2}\d+ (?:pending|failing))*)$/gm;
  const runs = sectionsOf(text, summary, /^> /m);
  const failures = runs.flatMap(({ body }) =>
    sectionsOf(body, /^ {2}\d+\) (?<titles>(?:.+\n {5,}){0,20}?.+):$/gm, /^-{10}/m),
  );
  return {
    tests: failures.map(({ titles = '', body }) => failed(titles.replace(/\n +/g, INSIDE), body)),
    tally: talliesOf(runs),
  };
}

export function readJest(text: string): Reading {
  const tally = talliesOf(matchesOf(text, /^Tests: +(?<summary>.*\d+ total)$/gm));
  if (!tally) return {};
  // With many files, Jest prints each failure a second time at the end.
  const [firstTime = ''] = text.split(/^Summary of all failing tests$/m);
  const files = sectionsOf(
    firstTime,
    /^ ?FAIL +(?:\.\/)?(?<file>.+?)(?: \([\d.]+ m?s.*\))?$/gm,
    /^( ?PASS|Test Suites:) /m,
  );
  const failures = files.flatMap(({ file = '', body }) =>
    sectionsOf(body, /^ {2}● (?<title>.+)$/gm, /^\S/m)
      .filter(({ title }) => title !== 'Console')
      .map(({ title = '', body: detail }) => failed(title.replaceAll(' › ', INSIDE), detail, file)),
  );
  const isUnloaded = ({ name }: TestResult) => name === 'Test suite failed to run';
  return {
    tests: failures.filter((failure) => !isUnloaded(failure)),
    unloaded: failures.filter(isUnloaded).map(({ file = '', detail }) => ({ name: file, detail })),
    tally,
  };
}

export function readVitest(text: string): Reading {
  const tally = talliesOf(matchesOf(text, /^ +Tests {2}(?<summary>.+ \(\d+\)|no tests)$/gm));
  if (!tally) return {};
  const failures = sectionsOf(text, /^ FAIL +(?:\|.+?\| +)?(?<file>.+?)(?: > (?<title>.+)| \[ .+ \])$/gm, /^⎯/m);
  return {
    tests: failures.flatMap(({ file, title, body }) => (title === undefined ? [] : failed(title, body, file))),
    unloaded: failures.flatMap(({ file = '', title, body }) =>
      title === undefined ? { name: file, detail: body } : [],
    ),
    tally,
  };
}

export function readAva(text: string): Reading {
  const totals = matchesOf(text, /^ {2}(?<amount>\d+) tests? (?<word>passed|failed|skipped|todo)$/gm);
  if (totals.length === 0) return {};
  const [results = '', failures = ''] = text.split(/^ {2}─$/m);
  const lines = matchesOf(
    results,
    /^ {2}(?<mark>✔|✘ \[fail\]:|✖|- \[skip\]|- \[todo\]) (?<title>.+?)(?: \([\d.ms ]+\))?$/gm,
  );
  // A failed test's line ends with its error's message. Its title stands alone above the details.
  const explained = sectionsOf(failures, /(?<=^\n\n|\n{4}) {2}(?<title>\S.*)\n/g, /^ {2}─$/m);
  const tests = lines.map(({ mark = '', title = '' }): TestResult => {
    if (mark === '✔') return { name: title, outcome: 'passed' };
    if (mark.startsWith('-')) return { name: title, outcome: 'skipped' };
    const own = explained.filter((failure) => `${title} `.startsWith(`${failure.title} `));
    const [longest] = own.sort((one, other) => (other.title ?? '').length - (one.title ?? '').length);
    return failed(longest?.title ?? title, longest?.body ?? '');
  });
  const tally = tallyIn(totals.map(({ amount, word }) => `${amount} ${word}`).join());
  const crashes = sectionsOf(
    results,
    /^ {2}(?:Uncaught exception|Unhandled rejection) in (?<file>.+)$/gm,
    /^ {2}[✔✘-] (?!\/)/m,
  );
  return {
    tests: tests.map((test) => ({ ...test, name: test.name.replaceAll(' › ', INSIDE) })),
    unloaded: crashes.map(({ file = '', body }) => ({ name: file, detail: body })),
    // Once a test fails, AVA does not say how many passed.
    tally: { ...tally, passed: tally.passed || tallyOf(tests).passed },
  };
}

const BUN_OUTCOMES: Record<string, TestOutcome> = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' };

export function readBun(text: string): Reading {
  const runs = matchesOf(text, /^(?<summary> +\d+ pass\n(?: +\d+ .+\n){1,8})Ran \d+ tests? across/gm);
  if (runs.length === 0) return {};
  const files = sectionsOf(
    text,
    /^(?<file>\S+\.[cm]?[jt]sx?):$/gm,
    /^( +\d+ pass|\d+ tests? (failed|skipped|todo):)$/m,
  );
  const tests = files.flatMap(({ file, body }) => {
    // What a failed test printed stands before its result.
    const results = /(?<detail>[^]*?)^\((?<word>pass|fail|skip|todo)\) (?<title>.+?)(?: \[[\d.]+m?s\])?$/gmy;
    return matchesOf(body, results).map(({ word = '', title = '', detail }): TestResult => {
      const outcome = BUN_OUTCOMES[word] ?? 'failed';
      return { name: title, file, outcome, detail: outcome === 'failed' ? detail : undefined };
    });
  });
  const crashed = files.filter(({ body }) => body.includes('# Unhandled error between tests'));
  return {
    tests,
    unloaded: crashed.map(({ file = '', body }) => ({ name: file, detail: body })),
    tally: sumOf(runs.map(({ summary = '' }) => ({ ...tallyIn(summary), failed: amountOf(summary, 'fail') }))),
  };
}

export function readJasmine(text: string): Reading {
  const runs = matchesOf(text, /^(?<summary>\d+ specs?, \d+ failures?.*)$/gm);
  if (runs.length === 0) return {};
  const lists = sectionsOf(text, /^(?<list>Failures|Pending):$/gm, /^\d+ specs?, /m);
  const tests = lists.flatMap(({ list, body }) =>
    sectionsOf(body, /^\d+\) (?<title>.+)$/gm, /^\S/m).map(({ title = '', body: detail }): TestResult =>
      list === 'Failures' ? failed(title, detail) : { name: title, outcome: 'skipped' },
    ),
  );
  const tallies = runs.map(({ summary = '' }) =>
    tallyOutOf(amountOf(summary, 'specs?'), amountOf(summary, 'failures?'), amountOf(summary, 'pending')),
  );
  return { tests, tally: sumOf(tallies) };
}

export function readUvu(text: string): Reading {
  const runs = matchesOf(text, /^(?<summary> {2}Total: +\d+\n {2}Passed: +\d+\n {2}Skipped: +\d+)$/gm);
  if (runs.length === 0) return {};
  const failures = sectionsOf(text, /^ +FAIL +(?<title>.*".+")$/gm, /^ {2}Total: /m);
  const tallies = runs.map(({ summary = '' }) => ({
    passed: amountAfter(summary, 'Passed'),
    failed: amountAfter(summary, 'Total') - amountAfter(summary, 'Passed'),
    skipped: amountAfter(summary, 'Skipped'),
  }));
  return { tests: failures.map(({ title = '', body }) => failed(title, body)), tally: sumOf(tallies) };
}
