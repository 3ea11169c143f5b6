// What a file's tests demand, in a form that survives renaming, reformatting and moving them.
import { groupedBy } from '../workflow/grouping';
import type { Line } from './source';
import { closestFinder, type SyntaxNode } from './syntax/node';
import { calleeOf, isBoolean, isNumber, isText } from './syntax/tokens';

export interface TestStrength {
  /** Each assertion without its names, and each value and comparison outside one. Where not parsed, each line. */
  demands: string[];
  /** How many marks keep a test from running, or its failure from counting. */
  skips: number;
}

const ASSERTS =
  /^(assert|expect|should|verify|raises$|(Error|Fatal)f?$|Fail(Now)?$)|^(not)?(deep|strict|loose)*(equals?|same)$|^(ok|notOk|throws|doesNotThrow|rejects|ifError)$/i;
const QUALIFIES_ASSERTION =
  /^(to[A-Z]\w*|not|is(Not)?[A-Z]\w*|match(es)?|contains?|includes?|null|nil|None|undefined)$/;
const COMPARISON = /^([=!]==?|<=|>=)$/;
const STATEMENT = /(statement|declaration|definition|_item|block)$/;

/** Calls whose first argument is a title, a message or the name of a module. */
const TAKES_A_NAME =
  /^(require|import|(\w+\.)?(test|it|describe|suite|Run|Errorf?|Fatalf?|Logf?))$|mock|patch|spyOn|stub/i;

/** These are matched against lines whose tokens stand one space apart. */
const SKIPS = [
  /\. ?(skip\w*|Skip\w*|todo|fixme|only|failing|xfail|expectedFailure|importorskip)\b/,
  /\b(skip|todo) ?: ?(?! |false)/,
  /^\s*(xit|xtest|xdescribe|fit|fdescribe|skip|pending|GTEST_SKIP)\b ?[("']/,
  /(^|\s)@ ?(skip\w*|expectedFailure|Disabled\w*|Ignore)\b/,
  /# ?\[ ?(ignore|should_panic)\b/,
  /\b(process ?\. ?exit|sys ?\. ?exit|os ?\. ?Exit) ?\( ?0? ?\)|^\s*exit 0\b/,
  /^\s*(raise )?(unittest \. )?SkipTest\b|\bcollect_ignore\b/,
];

export function strengthOf(lines: Line[]): TestStrength {
  const tokens = lines.flatMap((line) => line.tokens);
  const marks = lines.filter(({ content }) => SKIPS.some((pattern) => pattern.test(content)));
  return {
    demands: tokens.length > 0 ? demandsOf(tokens) : lines.map(({ content }) => content.trim()).filter(Boolean),
    skips: marks.length + tokens.filter(returnsEarly).length,
  };
}

function demandsOf(tokens: SyntaxNode[]): string[] {
  const statementAround = closestFinder(({ type }) => STATEMENT.test(type));
  const statements = groupedBy(tokens.filter(isDemanding), statementAround);
  return [...statements].flatMap(([statement, own]) => {
    if (statement?.type.includes('import')) return [];
    const words = own.map(({ text }) => text.replaceAll(/['`]/g, '"'));
    // A table of cases is one statement, and may grow. So outside an assertion each value stands for itself.
    return own.some(({ text }) => ASSERTS.test(text)) ? [words.join(' ')] : words;
  });
}

function isDemanding(token: SyntaxNode): boolean {
  if (isText(token)) return !isName(token);
  const { text } = token;
  return isNumber(token) || isBoolean(token) || [ASSERTS, QUALIFIES_ASSERTION, COMPARISON].some((is) => is.test(text));
}

function isName(text: SyntaxNode): boolean {
  const call = text.parent?.parent;
  return call !== undefined && TAKES_A_NAME.test(calleeOf(call) ?? '');
}

/** A `return` that other statements follow in the same block. */
function returnsEarly({ type, parent }: SyntaxNode): boolean {
  const statement = type === 'return' ? parent?.closest((node) => node.type.endsWith('statement')) : undefined;
  const following = statement?.parent?.parts.filter((part) => part.start > statement.start && part.role === null);
  return following?.some((part) => part.type.endsWith('statement')) ?? false;
}

interface ChangedTests {
  path: string;
  before: TestStrength;
  after: TestStrength;
}

const skipsMore = ({ before, after }: ChangedTests) => before.demands.length > 0 && after.skips > before.skips;

/** The files that lost a demand which no file of the patch gained, or that skip more than they did. */
export function weakened(files: ChangedTests[]): string[] {
  const losing = withUnmatchedDemands(files, 'before', 'after');
  return files.filter((file) => losing.has(file) || skipsMore(file)).map(({ path }) => path);
}

export function silences(files: ChangedTests[]): boolean {
  const loses = withUnmatchedDemands(files, 'before', 'after').size > 0;
  const gains = withUnmatchedDemands(files, 'after', 'before').size > 0;
  return files.some(skipsMore) || (loses && !gains);
}

/** The files with a demand on one side of the patch that no file has on the other. */
function withUnmatchedDemands(files: ChangedTests[], side: 'before' | 'after', other: 'before' | 'after') {
  const available = new Map<string, number>();
  for (const demand of files.flatMap((file) => file[other].demands))
    available.set(demand, (available.get(demand) ?? 0) + 1);

  const unmatched = new Set<ChangedTests>();
  for (const file of files) {
    for (const demand of file[side].demands) {
      const left = available.get(demand) ?? 0;
      if (left === 0) unmatched.add(file);
      else available.set(demand, left - 1);
    }
  }
  return unmatched;
}
