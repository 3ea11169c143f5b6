import { INSIDE, sumOf, type Reading, type Tally, type TestOutcome, type TestResult } from '../report';
import { amountAfter, indentOf, matchesOf, sectionsOf } from './text';

const RESULT = /^ *(?<mark>[▶✔✖﹣⚠]) (?<title>.+?)(?<time> \([\d.]+ms\))?(?<directive> # .*)?$/;
const FAILURE_LIST = /^✖ failing tests:$/m;

/** Node's runner reports a file that fails to load as one failed test, named by its path. */
export function isUnloadedFile({ name, outcome }: TestResult): boolean {
  return outcome === 'failed' && !name.includes(INSIDE) && /^(\S+|([A-Z]:)?[\\/].*)\.[cm]?[jt]sx?$/.test(name);
}

/** The totals that Node's runner prints, each line after the same mark. */
export function nodeTallies(text: string, mark: '#' | 'ℹ'): Tally[] {
  const summaries = matchesOf(text, new RegExp(`^(?<summary>${mark} pass \\d+\n(?:${mark} \\w+ \\d+\n?){4})`, 'gm'));
  return summaries.map(({ summary = '' }) => ({
    passed: amountAfter(summary, 'pass'),
    failed: amountAfter(summary, 'fail') + amountAfter(summary, 'cancelled'),
    skipped: amountAfter(summary, 'skipped') + amountAfter(summary, 'todo'),
  }));
}

/** Reads the `spec` reporter of Node's runner, which since Node 23 is the default in a pipe too. */
export function readNodeSpec(text: string): Reading {
  const tally = sumOf(nodeTallies(text, 'ℹ'));
  if (!tally) return {};
  const [results = '', failureList = ''] = text.split(FAILURE_LIST);
  const failures = sectionsOf(failureList, /^test at (?<place>.+)\n✖ (?<title>.+?)(?: \([\d.]+ms\))?$/gm, /^\S/m);
  const details = new Map(failures.map(({ title, place, body }) => [title, `${place}${body}`]));

  const tests: TestResult[] = [];
  const suites: { title: string; indent: number; firstTest: number }[] = [];
  for (const line of results.split('\n')) {
    const { mark, title, time, directive } = RESULT.exec(line)?.groups ?? {};
    if (title === undefined) continue;
    if (mark === '▶' && !time) {
      suites.push({ title, indent: indentOf(line), firstTest: tests.length });
      continue;
    }
    // ESLint's summary has the same mark.
    if (/^\d+ problems? \(/.test(title)) continue;
    const outcome = outcomeOf(mark, directive);
    const ended = suites.at(-1)?.indent === indentOf(line) ? suites.pop() : undefined;
    // A suite's last line counts only if it failed by itself, as when one of its hooks throws.
    const failedInside = ended && tests.slice(ended.firstTest).some((test) => test.outcome === 'failed');
    if (ended && (outcome !== 'failed' || failedInside)) continue;
    const name = [...suites.map((suite) => suite.title), title].join(INSIDE);
    tests.push({ name, outcome, detail: outcome === 'failed' ? details.get(title) : undefined });
  }
  return {
    tests: tests.filter((test) => !isUnloadedFile(test)),
    unloaded: tests.filter(isUnloadedFile).map(({ name }) => ({ name, detail: printedBefore(results, name) })),
    tally,
  };
}

function outcomeOf(mark: string | undefined, directive: string | undefined): TestOutcome {
  if (directive || mark === '﹣') return 'skipped';
  return mark === '✖' ? 'failed' : 'passed';
}

/** Why a file did not load is printed before its result. */
function printedBefore(results: string, name: string): string {
  const earlier = results.slice(0, results.indexOf(`✖ ${name}`)).split('\n');
  return earlier.slice(earlier.findLastIndex((line) => RESULT.test(line)) + 1).join('\n');
}
