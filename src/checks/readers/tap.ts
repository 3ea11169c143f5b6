import { INSIDE, sumOf, tallyOf, type Reading, type TestOutcome, type TestResult } from '../report';
import { isUnloadedFile, nodeTallies } from './node-test';
import { indentOf } from './text';

const POINT = /^ *(?<not>not )?ok(?: \d+(?: -)?| -|$) ?(?<title>.*?)(?: *(?<!\\)# (?<directive>SKIP|TODO|time=).*)?$/i;
/** Tape has no subtests. It puts each test's title in a comment, above its assertions. */
const COMMENT = /^# (?<skip>SKIP )?(?<title>.+)$/;

interface Point extends TestResult {
  indent: number;
}

/** Reads the Test Anything Protocol, as printed by Node's own runner, tap, tape, bats and others. */
export function readTap(text: string): Reading {
  if (!/^(TAP version \d+|1\.\.\d+)$/m.test(text)) return {};
  const hasSubtests = /^ *# Subtest/m.test(text);
  const lines = text.split('\n');
  const points: Point[] = [];
  let heading = '';
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const comment = hasSubtests ? undefined : COMMENT.exec(line)?.groups;
    if (comment?.skip) points.push({ name: comment.title ?? '', outcome: 'skipped', indent: 0 });
    else if (comment) heading = `${comment.title}${INSIDE}`;

    const point = POINT.exec(line)?.groups;
    if (!point) continue;
    const block = yamlBlockAt(lines, index + 1);
    index += block.length;
    const outcome = outcomeOf(point.not, point.directive);
    const detail = outcome === 'failed' ? describe(block) : undefined;
    const isEmptySuite = outcome === 'passed' && block.some((entry) => entry.trim() === "type: 'suite'");
    const name = heading + (point.title ?? '').replace(/\\([#\\])/g, '$1');
    addPoint(points, { name, outcome, detail, indent: indentOf(line) }, isEmptySuite);
  }

  const results = points.map(({ name, outcome, detail }) => ({ name, outcome, detail }));
  return {
    tests: results.filter((result) => !isUnloadedFile(result)),
    // Why a file did not load is printed before its result, in comments.
    unloaded: results.filter(isUnloadedFile).map(({ name }) => ({ name, detail: commentsBefore(text, name) })),
    tally:
      sumOf(nodeTallies(text, '#')) ?? (results.length > 0 || /^1\.\.0/m.test(text) ? tallyOf(results) : undefined),
  };
}

function outcomeOf(not: string | undefined, directive = ''): TestOutcome {
  if (/skip|todo/i.test(directive)) return 'skipped';
  return not ? 'failed' : 'passed';
}

/** A parent's result follows those of its subtests. It counts only if it says something that they do not. */
function addPoint(points: Point[], parent: Point, isSuite: boolean): void {
  const firstChild = points.findLastIndex(({ indent }) => indent <= parent.indent) + 1;
  const children = points.slice(firstChild);
  for (const child of children) {
    child.name = `${parent.name}${INSIDE}${child.name}`;
    child.indent = parent.indent;
  }
  const isExplained = children.some(({ outcome }) => outcome === parent.outcome);
  const isOnlyHeading = parent.outcome === 'passed' && (isSuite || children.length > 0);
  if (!isExplained && !isOnlyHeading) points.push(parent);
}

function yamlBlockAt(lines: string[], start: number): string[] {
  const opening = lines[start];
  if (opening?.trim() !== '---') return [];
  const end = lines.indexOf(opening.replace('---', '...'), start);
  return lines.slice(start, end < 0 ? start : end + 1);
}

function describe(block: string[]): string {
  const bookkeeping = /^ *(duration_ms|type|failureType|code|name|operator|signal): /;
  return block
    .slice(1, -1)
    .filter((line) => !bookkeeping.test(line))
    .join('\n');
}

function commentsBefore(text: string, name: string): string {
  const earlier = text.slice(0, Math.max(0, text.indexOf(`# Subtest: ${name}`))).split('\n');
  const start = earlier.findLastIndex((line) => line !== '' && !line.startsWith('#')) + 1;
  return earlier
    .slice(start)
    .map((line) => line.slice(2))
    .join('\n');
}
