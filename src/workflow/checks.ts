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
export type Doubt =
  | 'cannot_run'
  | 'unreadable'
  /** Something does not compile or load, so no test runs. */
  | 'no_test_runs'
  /** It fails in tests that did not get to run before. */
  | 'first_seen'
  /** More tests are skipped, and the runner does not say which. */
  | 'unnamed_skips'
  /** Other tests fail each time. */
  | 'flaky';

/** How one check on a changed tree compares with the same check before the change. */
export type Comparison =
  { verdict: 'no_worse' } | { verdict: 'worse'; failures: CheckFailure[] } | { verdict: 'not_judged'; doubt: Doubt };

export type CheckStatus = 'pending' | 'passes' | 'fails' | 'error';
