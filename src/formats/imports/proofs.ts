// The commands that a task's words expect to succeed. Better none than a wrong one: an analyst fills in what is missing.
import type { Proof } from '../../workflow/plan';

const RUNNERS =
  'npm npx pnpm yarn bun bunx node deno vitest jest python python3 pytest uv poetry tox go cargo make just mvn gradle ' +
  'dotnet bundle rspec ruby mix swift flutter dart php composer ctest bash sh';
const RUNS_CHECKS = new RegExp(
  String.raw`^(cd \S+ && )?([A-Z_]+=\S* )*(${RUNNERS.replaceAll(' ', '|')}|\.\/\S+)(\s|$)`,
);
const SUCCEEDS = /^\s*($|[.;,]\s*$|and\s*$|(must |should )?(pass|succeed|exits? 0|(is|are|stays?) green))/i;
const FAILS = /(?<!\b(0|no|zero|without) )\bfail/i;

/** A command that names its author's own folder would test that folder, and not the unit's work. */
const LEAVES_PROJECT = /(^|[\s="'])(\/(?!dev\/null)\w+\/|~\/|[A-Za-z]:[\\/])|^cd (\.\.|\/)/;

const withoutCode = (sentence: string) => sentence.replace(/`[^`]*`/g, '');

/** The commands in a sentence's code spans, if it expects them all to succeed. */
export function commandsIn(sentence: string): string[] {
  const parts = sentence.split('`');
  const spans = parts.flatMap((code, index) => (index % 2 === 1 ? { code, after: parts[index + 1] ?? '' } : []));
  const commands = spans.filter(({ code }) => RUNS_CHECKS.test(code));
  const allSucceed = commands.every(({ after }) => SUCCEEDS.test(after)) && !FAILS.test(withoutCode(sentence));
  return allSucceed ? commands.map(({ code }) => code) : [];
}

/** The commands of a `Run:` line, if the `Expected:` line after it says that they pass. */
export function commandsExpectedToPass(commands: string[], expected: string): string[] {
  const outcome = withoutCode(expected);
  const passes = /\b(pass(es|ed|ing)?|succeeds?|exits? (code )?0|green)\b/i.test(outcome) && !FAILS.test(outcome);
  return passes && commands.every((command) => RUNS_CHECKS.test(command)) ? commands : [];
}

/** One proof that holds when all these commands succeed. */
export function proofOf(commands: string[]): Proof | undefined {
  if (commands.some((command) => LEAVES_PROJECT.test(command))) return undefined;
  const distinct = [...new Set(commands)];
  // Brackets keep one command's `cd`, `;` or `||` from reaching the next.
  const apart = distinct.map((command) =>
    distinct.length > 1 && /^cd |[;|]/.test(command) ? `(${command})` : command,
  );
  return apart.length > 0 ? { positive: apart.join(' && ') } : undefined;
}
