/** One thing that a project's check has found wrong. */
export interface CheckFailure {
  kind:
    | 'test_fails'
    | 'test_skipped'
    /** It passed and is still written, but the runner no longer gets to it. */
    | 'test_not_run'
    | 'does_not_load'
    | 'diagnostic'
    /** The command fails or gives no verdict, and names no test or line. */
    | 'command_fails'
    | 'no_tests_run';
  /** A test, a test file, a diagnostic's message or a command. */
  name: string;
  file?: string;
  line?: number;
  /** The few lines in which the tool explains it. */
  detail?: string;
}

/** Why Baton cannot tell whether a check got worse. */
export type CheckDoubt =
  | 'cannot_run'
  | 'not_run_before'
  | 'unreadable'
  /** It fails before it gets to its tests, or to all the code, as it did without the change. */
  | 'stops_early'
  /** It fails in tests that did not get to run before. */
  | 'first_seen'
  /** More tests are skipped, and the runner does not say which. */
  | 'unnamed_skips'
  /** Other tests fail each time. */
  | 'flaky';

/** How one check on a changed tree compares with the same check before the change. */
export type Comparison =
  | { verdict: 'no_worse' }
  | { verdict: 'worse'; failures: CheckFailure[] }
  | { verdict: 'not_judged'; doubt: CheckDoubt };

export type CheckStatus = 'pending' | 'passes' | 'fails' | 'error';

/** One run of a check, as the journal has it. */
export interface CheckResult {
  command: string;
  status: Exclude<CheckStatus, 'pending'>;
  /** Why it gave no verdict. */
  error?: string;
  ms: number;
  /** The start and end of its output, in the content store. */
  log?: string;
  passedTests?: number;
  /** How many tests and diagnostics fail in all, old and new. */
  failing?: number;
  /** With the run before the change. It lists only the first few new failures. */
  comparison?: Comparison;
  unlistedFailures?: number;
  /** Its whole report in the content store, and the state of the project's files that it saw. */
  kept?: { report: string; tree: string };
}

export interface CheckState {
  command: string;
  /** A quick check judges every patch. A slow one runs once, when all have landed. */
  pace: 'quick' | 'slow';
  /** On the project before the workflow changed it. */
  before?: CheckResult;
  /** On the project with all that has landed. */
  now?: CheckResult;
  /** For a slow check: tests that the patches edit or remove, and that their code would fail. */
  oldTests?: CheckFailure[];
}

/** What one check has found wrong. */
export interface Findings {
  command: string;
  failures: CheckFailure[];
}

export const failureKey = ({ kind, file, name }: CheckFailure) => [kind, file, name].join('\0');

export function newFailuresOf(result: CheckResult | undefined): CheckFailure[] {
  return result?.comparison?.verdict === 'worse' ? result.comparison.failures : [];
}
