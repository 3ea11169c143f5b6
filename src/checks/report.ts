export type TestOutcome = 'passed' | 'failed' | 'skipped';

export interface TestResult {
  /** The test's title, after those of the suites around it. */
  name: string;
  file?: string;
  outcome: TestOutcome;
  /** What the runner says of a failure. */
  detail?: string;
}

/** A compiler's or a linter's complaint. */
export interface Diagnostic {
  file: string;
  line?: number;
  severity: 'error' | 'warning';
  message: string;
}

/** A test file or a package that did not compile or load, so that none of its tests ran. */
export interface Unloaded {
  name: string;
  detail?: string;
}

export type Tally = Record<TestOutcome, number>;

/** What the tools behind one command have reported. */
export interface Report {
  /** The tests that were named. Many runners name only those that fail. */
  tests: TestResult[];
  /** The runners' own totals, where they give any. */
  tally?: Tally;
  unloaded: Unloaded[];
  diagnostics: Diagnostic[];
}

/** One tool's share of a report. */
export type Reading = Partial<Report>;

/** Stands between the titles of a suite and of what it holds. */
export const INSIDE = ' > ';

export function tallyOf(tests: TestResult[]): Tally {
  const tally = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of tests) tally[outcome]++;
  return tally;
}

export function sumOf(tallies: Tally[]): Tally | undefined {
  if (tallies.length === 0) return undefined;
  const total = (outcome: TestOutcome) => tallies.reduce((sum, tally) => sum + tally[outcome], 0);
  return { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
}

export function combined(readings: Reading[]): Report {
  return {
    tests: readings.flatMap(({ tests }) => tests ?? []),
    tally: sumOf(readings.flatMap(({ tally }) => tally ?? [])),
    unloaded: readings.flatMap(({ unloaded }) => unloaded ?? []),
    diagnostics: readings.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

export const testKey = ({ file, name }: TestResult) => `${file ?? ''}\0${name}`;

/** The same for a diagnostic wherever its line moves. Messages name lines and lengths too, so numbers do not count. */
export function diagnosticKey({ file, message }: Diagnostic): string {
  return `${file}\0${message.replace(/(?<![\w'"`])\d+(?![\w'"`])/g, '0')}`;
}

export function hasFailures({ tests, tally, unloaded, diagnostics }: Report): boolean {
  const failedTests = tests.some(({ outcome }) => outcome === 'failed') || (tally?.failed ?? 0) > 0;
  // Warnings beside tests that pass are the compiler's, and not why the command failed.
  const complaints = diagnostics.filter(({ severity }) => severity === 'error' || !tally);
  return failedTests || unloaded.length > 0 || complaints.length > 0;
}

/** Adds to a report what a second run, of a part of the same command, has that it lacks. */
export function merged(whole: Report, part: Report): Report {
  const adding = <Item>(known: Item[], more: Item[], keyOf: (item: Item) => string) => {
    const keys = new Set(known.map(keyOf));
    return [...known, ...more.filter((item) => !keys.has(keyOf(item)))];
  };
  const tests = adding(whole.tests, part.tests, testKey);
  const isRepeat = whole.tally !== undefined && tests.length === whole.tests.length;
  return {
    tests,
    tally: isRepeat ? whole.tally : sumOf([whole.tally ?? [], part.tally ?? []].flat()),
    unloaded: adding(whole.unloaded, part.unloaded, ({ name }) => name),
    diagnostics: adding(whole.diagnostics, part.diagnostics, diagnosticKey),
  };
}

/** The same report, with every text in it rewritten. */
export function withTexts(report: Report, rewrite: (text: string) => string): Report {
  const optional = (text: string | undefined) => (text ? rewrite(text) : undefined);
  return {
    tally: report.tally,
    tests: report.tests.map(({ name, file, outcome, detail }) => ({
      name: rewrite(name),
      file: optional(file),
      outcome,
      detail: optional(detail),
    })),
    unloaded: report.unloaded.map(({ name, detail }) => ({ name: rewrite(name), detail: optional(detail) })),
    diagnostics: report.diagnostics.map((each) => ({
      ...each,
      file: rewrite(each.file),
      message: rewrite(each.message),
    })),
  };
}
