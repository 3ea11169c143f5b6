// The project's checks, as every front end shows them.
import { failureLine, failuresText } from '../playbook/briefs/check-failures';
import { checksInUse, oldTestsOf } from '../playbook/checks';
import {
  newFailuresOf,
  type CheckDoubt,
  type CheckFailure,
  type CheckResult,
  type CheckState,
  type CheckStatus,
} from '../workflow/checks';
import type { UnitState, Workflow } from '../workflow/state';
import { clip, count, listed, oneLine } from '../workflow/words';
import type { Look } from './labels';

/** How a check stands, all things considered. */
export type CheckVerdict = 'pending' | 'passes' | 'no_worse' | 'worse' | 'not_judged';

export const CHECK_LOOKS: Record<CheckVerdict, Omit<Look, 'label'>> = {
  pending: { icon: 'circle-large-outline', tone: 'quiet' },
  passes: { icon: 'pass', tone: 'settled' },
  no_worse: { icon: 'circle-large-filled', tone: 'quiet' },
  worse: { icon: 'error', tone: 'failed' },
  not_judged: { icon: 'question', tone: 'attention' },
};

export interface CheckOutcome {
  command: string;
  verdict: CheckVerdict;
  /** The verdict in a few words. */
  summary: string;
  /** Each new failure, with the lines that explain it. */
  failures?: string;
}

export interface CheckView extends CheckOutcome {
  before: CheckStatus;
  now: CheckStatus;
  /** It runs once, when every writer has landed. */
  slow: boolean;
  /** What a slow check noticed about all the patches together. */
  remark?: string;
}

const DOUBTS: Record<CheckDoubt, string> = {
  cannot_run: 'it gave no result before the work either',
  not_run_before: 'it fails, and was not run before the work',
  unreadable: 'it failed before too, and does not say which test or line fails',
  stops_early: 'an old failure stops it before it has checked everything',
  first_seen: 'it fails in code that did not run before',
  unnamed_skips: 'it skips more tests, and does not say which',
  flaky: 'other tests fail each time',
};

export const commandName = (command: string) => `\`${clip(oneLine(command), 120)}\``;

export function checkViews(workflow: Workflow): CheckView[] {
  return checksInUse(workflow).map((check) => ({
    ...(check.now ? outcomeOf(check.now) : awaited(check)),
    before: check.before?.status ?? 'pending',
    now: check.now?.status ?? 'pending',
    slow: check.pace === 'slow',
    remark: check.oldTests && `The work ${oldTestsText(check.oldTests)}.`,
  }));
}

function awaited({ command, pace, before }: CheckState): CheckOutcome {
  if (pace === 'slow')
    return { command, verdict: 'pending', summary: 'slow, so it runs once, when all changes have landed' };
  return { command, verdict: 'pending', summary: before ? beforeText(before) : 'not run yet' };
}

export function resultsText(results: CheckResult[]): string {
  const summaryOf = (result: CheckResult) => {
    if (!result.comparison) return beforeText(result);
    // The line that follows in the history names the failures.
    return result.comparison.verdict === 'worse' ? 'newly fails' : outcomeOf(result).summary;
  };
  return results.map((result) => `${commandName(result.command)} ${summaryOf(result)}`).join('; ');
}

function beforeText({ status, error, failing }: CheckResult): string {
  if (status === 'error') return `gives no result before the work: ${error}`;
  if (status === 'passes') return 'passes before the work';
  return `already fails before the work${failing ? ` (${count(failing, 'failure')})` : ''}`;
}

export function outcomeOf(result: CheckResult): CheckOutcome {
  const { command, status, error, comparison, passedTests, failing } = result;
  if (comparison?.verdict === 'worse') {
    const summary = newFailuresText(comparison.failures, comparison.failures.length + (result.unlistedFailures ?? 0));
    return { command, verdict: 'worse', summary, failures: failuresText(newFailuresOf(result)) };
  }
  if (comparison?.verdict === 'not_judged') {
    return { command, verdict: 'not_judged', summary: `not judged: ${error ?? DOUBTS[comparison.doubt]}` };
  }
  if (status === 'passes') {
    return { command, verdict: 'passes', summary: passedTests ? `passes (${count(passedTests, 'test')})` : 'passes' };
  }
  return {
    command,
    verdict: 'no_worse',
    summary: `shows no new failure (${failing ? count(failing, 'old one') : 'it failed before too'})`,
  };
}

/** "2 new failures: cart > totals fails; src/a.ts:3: …". */
export function newFailuresText(failures: CheckFailure[], amount: number): string {
  const named = failures.slice(0, 3).map((failure) => clip(failureLine(failure), 160));
  const more = amount > named.length ? `; and ${amount - named.length} more` : '';
  return `${count(amount, 'new failure')}: ${named.join('; ')}${more}`;
}

/** What the checks noticed about a unit's landed work, though they let it land. */
export function checkFlags(unit: UnitState): string[] {
  const results = unit.resolution === 'done' ? (unit.attempts.at(-1)?.checks ?? []) : [];
  const unjudged = results.map(outcomeOf).filter(({ verdict }) => verdict === 'not_judged');
  const oldTests = oldTestsOf(unit).flatMap(({ failures }) => failures);
  return [
    ...unjudged.map(({ command, summary }) => `The check ${commandName(command)} was ${summary}.`),
    ...(oldTests.length > 0 ? [`It ${oldTestsText(oldTests)}.`] : []),
  ];
}

function oldTestsText(failures: CheckFailure[]): string {
  const names = failures.map(({ kind, name, file }) =>
    clip(oneLine(kind === 'diagnostic' ? (file ?? name) : name), 120),
  );
  return `edits or removes tests that its code would fail: ${listed([...new Set(names)])}`;
}

const WORST_FIRST: CheckVerdict[] = ['worse', 'not_judged', 'pending', 'no_worse', 'passes'];
const COUNTED: Record<CheckVerdict, [one: string, several: string]> = {
  worse: ['newly fails', 'newly fail'],
  not_judged: ['not judged', 'not judged'],
  pending: ['pending', 'pending'],
  no_worse: ['no worse', 'no worse'],
  passes: ['passing', 'passing'],
};

/** All checks in one line, such as "1 newly fails, 2 passing", with the worst verdict among them. */
export function checksAtAGlance(checks: CheckOutcome[]): { verdict: CheckVerdict; text: string } | undefined {
  const present = WORST_FIRST.map((verdict) => ({
    verdict,
    amount: checks.filter((check) => check.verdict === verdict).length,
  })).filter(({ amount }) => amount > 0);
  const text = listed(present.map(({ verdict, amount }) => count(amount, ...COUNTED[verdict])));
  return present[0] && { verdict: present[0].verdict, text };
}
