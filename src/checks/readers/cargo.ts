import { INSIDE, sumOf, type Reading, type TestResult } from '../report';
import { matchesOf, sectionsOf, tallyIn } from './text';

/** Reads `cargo test`, whose JSON is not to be had on stable Rust. */
export function readCargo(text: string): Reading {
  const unbuilt = matchesOf(text, /^error: could not compile `(?<name>.+?)`/gm).map(({ name = '' }) => name);
  const unloaded = [...new Set(unbuilt)].map((name) => ({ name }));
  const summaries = matchesOf(text, /^test result: \w+\. (?<summary>\d+ passed; .*)$/gm);
  // Which program runs is said on stderr, and its results on stdout. The two keep their own order only.
  const programs = matchesOf(text, /^ +(?:Running .*[\\/](?<program>\w+)-[\da-f]{16}(?:\.exe)?\)?|Doc-tests \S+)$/gm);
  const runs = sectionsOf(text, /^running \d+ tests?$/gm, /^test result: /m);
  const tests = runs.flatMap(({ body }, index) => testsOf(body, programs[index]?.program));
  return { tests, unloaded, tally: sumOf(summaries.map(({ summary = '' }) => tallyIn(summary))) };
}

function testsOf(run: string, program: string | undefined): TestResult[] {
  const failures = sectionsOf(run, /^---- (?<title>.+) stdout ----$/gm, /^(failures|stack backtrace):$/m);
  const details = new Map(failures.map(({ title, body }) => [title, body]));
  const results = matchesOf(
    run,
    /^(?:test )?(?<title>\S.*?)(?: - should panic| - compile(?: fail)?)? (?:\.\.\.|---) (?<word>ok|FAILED|ignored)\b/gm,
  );
  return results.map(({ title = '', word }) => {
    // A documentation test is named by its line, which moves.
    const steady = title.replace(/ \(line \d+\)/, '');
    const name = program === undefined ? steady : `${program}${INSIDE}${steady}`;
    if (word === 'FAILED') return { name, outcome: 'failed', detail: details.get(title) };
    return { name, outcome: word === 'ok' ? 'passed' : 'skipped' };
  });
}
