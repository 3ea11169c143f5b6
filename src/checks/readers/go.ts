import '../../workflow/zod';
import * as z from 'zod';
import { orElse } from '../../workflow/errors';
import { INSIDE, tallyOf, type Reading, type TestOutcome, type TestResult } from '../report';
import { matchesOf, sectionsOf } from './text';

const OUTCOMES: Partial<Record<string, TestOutcome>> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const UNBUILT = /^FAIL\t(?<name>\S+) \[(?:build|setup) failed\]$/gm;

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
});

function eventIn(line: string) {
  if (!/^\{"(Time|ImportPath|Action)":/.test(line)) return undefined;
  return orElse(() => eventSchema.parse(JSON.parse(line)), undefined);
}

/** Turns the events of `go test -json` back into the text that they carry. */
export function withoutGoEvents(text: string): string {
  return text.replace(/^\{".*\n?/gm, (line) => eventIn(line)?.Output ?? line);
}

export function readGoEvents(text: string): Reading | undefined {
  const events = text.split('\n').flatMap((line) => eventIn(line) ?? []);
  if (events.length === 0) return undefined;
  const printed = new Map<string, string>();
  const unfinished = new Set<string>();
  const tests: TestResult[] = [];
  const failedPackages: string[] = [];
  for (const { Action, Package, Test, Output } of events) {
    const name = Test === undefined ? Package : `${Package}${INSIDE}${Test}`;
    if (!/^ *(=== |--- )/.test(Output)) printed.set(name, (printed.get(name) ?? '') + Output);
    if (Action === 'run') unfinished.add(name);
    const outcome = OUTCOMES[Action];
    if (!outcome) continue;
    unfinished.delete(name);
    if (Test !== undefined) tests.push({ name, outcome, detail: outcome === 'failed' ? printed.get(name) : undefined });
    else if (outcome === 'failed') failedPackages.push(Package);
  }
  // A test that times out, or ends the process, gets no result.
  for (const name of unfinished) tests.push({ name, outcome: 'failed', detail: printed.get(name) });
  const hasFailedTest = (name: string) =>
    tests.some((test) => test.outcome === 'failed' && test.name.startsWith(name + INSIDE));
  const unbuilt = matchesOf(withoutGoEvents(text), UNBUILT).map(({ name = '' }) => name);
  const unloaded = [...new Set([...unbuilt, ...failedPackages])].filter((name) => !hasFailedTest(name));
  const leaves = withoutParents(tests);
  return {
    tests: leaves,
    tally: tallyOf(leaves),
    unloaded: unloaded.map((name) => ({ name, detail: printed.get(name) })),
  };
}

/** Reads plain `go test`. Without `-v` it names only the failures, and gives no totals. */
export function readGo(text: string): Reading {
  const endings = [...text.matchAll(/^(?:ok {2}|FAIL|\? {3})\t(?<name>\S+)(?<note>.*)$/gm)];
  if (endings.length === 0) return {};
  const results = endings.flatMap((ending, index) => {
    const output = text.slice(endings[index - 1]?.index ?? 0, ending.index);
    return sectionsOf(output, /^ *--- (?<word>PASS|FAIL|SKIP): (?<test>\S+) \(.*$/gm, /^(=== |FAIL$|PASS$)/m).map(
      ({ word = '', test, body }): TestResult => ({
        name: `${ending.groups?.name}${INSIDE}${test}`,
        outcome: OUTCOMES[word.toLowerCase()] ?? 'failed',
        detail: word === 'FAIL' ? body.trim() || loggedBy(test, output) : undefined,
      }),
    );
  });
  const tests = withoutParents(results);
  const namesAll = /^=== RUN /m.test(text) || endings.every(({ groups }) => /\[no test/.test(groups?.note ?? ''));
  const unloaded = matchesOf(text, UNBUILT).map(({ name = '' }) => ({ name }));
  return { tests, unloaded, tally: namesAll ? tallyOf(tests) : undefined };
}

/** With `-v`, what a test logs comes while it runs, and not below its result. */
function loggedBy(test: string | undefined, output: string): string {
  const stretches = sectionsOf(output, /^=== \w+ +(?<name>\S+)$/gm, /^ *--- /m);
  return stretches.flatMap(({ name, body }) => (name === test ? body : [])).join('');
}

/** A test with subtests passes or fails with them, and counts only if it failed by itself. */
function withoutParents(tests: TestResult[]): TestResult[] {
  const parents = new Set<string>();
  const parentsOfFailures = new Set<string>();
  for (const { name, outcome } of tests) {
    for (let end = name.lastIndexOf('/'); end > name.indexOf(INSIDE); end = name.lastIndexOf('/', end - 1)) {
      parents.add(name.slice(0, end));
      if (outcome === 'failed') parentsOfFailures.add(name.slice(0, end));
    }
  }
  return tests.filter(({ name, outcome }) => !(outcome === 'failed' ? parentsOfFailures : parents).has(name));
}
