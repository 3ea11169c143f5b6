import { failureKey, type CheckDoubt, type CheckFailure, type Comparison } from '../../workflow/checks';
import { count } from '../../workflow/words';
import { tallyOf, type Report, type TestOutcome } from '../report';
import type { CheckRun, Unexplained } from '../run-check';
import type { Change } from './change';
import { newDiagnostics } from './diagnostics';
import { failingLines } from './failing-lines';
import { TestComparison } from './tests';

/** A new failure, or a reason why there may be one that cannot be seen. */
type Sign = CheckFailure | CheckDoubt;

/** Whether a check shows a failure that it did not show before a change. */
export function compareRuns(before: CheckRun, now: CheckRun, change: Change): Comparison {
  if (before.status === 'error' && now.status !== 'passes') return { verdict: 'not_judged', doubt: 'cannot_run' };
  const tests = new TestComparison(before.report, now.report);
  const signs = [...failuresOf(before, now, tests, change), ...skipsOf(before.report, now.report, tests)];
  // A failure or a skip often keeps other tests from running, so lost tests are reported only if nothing else is.
  if (!signs.some(isFailure)) signs.push(...testsLost(before, now, tests, change));

  const failures = signs.filter(isFailure);
  if (failures.length > 0) return { verdict: 'worse', failures };
  const doubt = signs.find(isDoubt);
  return doubt ? { verdict: 'not_judged', doubt } : { verdict: 'no_worse' };
}

/** What two comparisons of the same change agree on. A failure that only one of them shows is a flaky test. */
export function confirmed(first: CheckFailure[], second: Comparison): Comparison {
  if (second.verdict !== 'worse') return second;
  const keys = new Set(first.map(failureKey));
  const failures = second.failures.filter((failure) => keys.has(failureKey(failure)));
  if (failures.length > 0) return { verdict: 'worse', failures };
  // A crash may come at another point each time, and then has another name.
  const crashes = [...first, ...second.failures].some(({ kind }) => kind !== 'test_fails');
  return crashes ? second : { verdict: 'not_judged', doubt: 'flaky' };
}

const isFailure = (sign: Sign) => typeof sign !== 'string';
const isDoubt = (sign: Sign) => typeof sign === 'string';

function failuresOf(before: CheckRun, now: CheckRun, tests: TestComparison, change: Change): Sign[] {
  if (now.status === 'passes') return [];
  // A run that hangs has often named the test that left something open.
  if (now.status === 'error') {
    return [...tests.broken(), commandFailure({ command: now.command, output: `${now.output}\n${now.error}` })];
  }
  const wasUnreadable = before.unexplained.some(({ command }) => command === before.command);
  const unloadedBefore = new Set(before.report.unloaded.map(({ name }) => name));
  const unloadedNow = new Set(now.report.unloaded.map(({ name }) => name));
  const getsFurther = wasUnreadable || [...unloadedBefore].some((name) => !unloadedNow.has(name));
  const unlessHidden = (failures: CheckFailure[], mayBeOld: boolean): Sign[] =>
    mayBeOld && failures.length > 0 ? ['first_seen'] : failures;

  const unloaded = now.report.unloaded
    .filter(({ name }) => !unloadedBefore.has(name))
    .map(({ name, detail }): CheckFailure => ({ kind: 'does_not_load', name, detail: failingLines(detail) }));
  const signs = [
    ...unlessHidden(newDiagnostics(before.report, now.report, change), wasUnreadable),
    ...unlessHidden(unloaded, wasUnreadable),
    ...tests.broken(),
    ...unlessHidden(tests.firstSeen(), getsFurther),
    ...unnamedFailures(before, now),
    ...now.unexplained.map((failure) => unexplainedSign(failure, before, now)),
  ];
  if (stopsBeforeTests(now)) signs.push('stops_early');
  // It passed and now fails, whatever its report says: over warnings that it had before, say, or over coverage.
  if (before.status === 'passes' && !signs.some(isFailure)) return [commandFailure(now)];
  return signs;
}

/** It fails to compile, or a lint step that comes first ends it. */
function stopsBeforeTests({ command, mayRunTests, report }: CheckRun): boolean {
  if (report.unloaded.length > 0) return !report.tally?.passed;
  return mayRunTests && /\btest/.test(command) && !report.tally && report.tests.length === 0;
}

function unexplainedSign(failure: Unexplained, before: CheckRun, now: CheckRun): Sign {
  if (before.unexplained.some(({ command }) => command === failure.command)) return 'unreadable';
  const isOneStep = failure.command !== now.command;
  const crashed = (before.report.tally?.passed ?? 0) > 0 && !now.report.tally;
  return isOneStep || crashed ? commandFailure(failure) : 'unreadable';
}

/** How many tests a runner has counted but not named. */
function unnamedCount({ tally, tests }: Report, outcome: TestOutcome): number {
  return tally && tallyOf(tests)[outcome] === 0 ? tally[outcome] : 0;
}

function unnamedFailures(before: CheckRun, now: CheckRun): Sign[] {
  const amount = unnamedCount(now.report, 'failed');
  if (amount <= now.report.unloaded.length) return [];
  const isMore = before.report.tally !== undefined && amount > before.report.tally.failed;
  return [isMore ? commandFailure(now) : 'unreadable'];
}

function skipsOf(before: Report, now: Report, tests: TestComparison): Sign[] {
  const namesAll = unnamedCount(now, 'skipped') === 0 && unnamedCount(before, 'passed') === 0;
  if (namesAll || !before.tally || !now.tally) return tests.skipped();
  const added = now.tally.skipped - before.tally.skipped;
  if (added <= 0) return [];
  const lost = Math.min(added, before.tally.passed - now.tally.passed);
  return [lost > 0 ? { kind: 'test_skipped', name: count(lost, 'test') } : 'unnamed_skips'];
}

function testsLost(before: CheckRun, now: CheckRun, tests: TestComparison, change: Change): Sign[] {
  const { tally, tests: named } = now.report;
  if (now.isFromCache || !before.report.tally?.passed) return [];
  if (!tally?.passed && !tally?.failed && named.length === 0) {
    return [{ kind: 'no_tests_run', name: now.command, detail: failingLines(now.output) }];
  }
  return unnamedCount(now.report, 'passed') > 0 ? [] : tests.notRun(change);
}

function commandFailure({ command, output }: Unexplained): CheckFailure {
  return { kind: 'command_fails', name: command, detail: failingLines(output) };
}
