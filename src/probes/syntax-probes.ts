// The probes for a file that Baton parses.
import type { Breakage } from '../workflow/probes';
import { hunksBetween, type Hunk } from './changed-lines';
import type { Language } from './languages/language';
import { isEntryCondition, isLogging, isNameOrMessage, removesFolders } from './left-alone';
import { describerFor, type Probe, type ProbeGroup } from './probe';
import { isInlineTest, linesOf, type Source } from './source';
import { insert, replace, wrap, type Edit } from './syntax/edits';
import { closestFinder, type SyntaxNode } from './syntax/node';
import { isBoolean, isNumber, isText } from './syntax/tokens';

/** Operators and values are changed only where there is no condition or statement to break, and this many at most. */
const MOST_SMALL_PROBES = 2;

const OPPOSITES = [
  ['===', '!=='],
  ['==', '!='],
  ['<', '>='],
  ['>', '<='],
  ['&&', '||'],
  ['and', 'or'],
  ['+', '-'],
  ['*', '/'],
  ['true', 'false'],
  ['True', 'False'],
] as const;
const OPPOSITE = new Map<string, string>(
  OPPOSITES.flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]),
);

const OPERATION = /^(binary_expression|binary_operator|boolean_operator|comparison_operator)$/;

/** A way to break one node. */
type Way = Pick<Probe, 'edits' | 'harmless'> & { breakage: Breakage };
type PlacedWay = Way & { line: number; node: SyntaxNode };

export function syntaxProbes(path: string, before: Source, after: Source, language: Language): ProbeGroup[] {
  const behaviourOf = (source: Source) =>
    linesOf(path, source, (node) => isLogging(node) || isInlineTest(source, node));
  const hunks = hunksBetween(behaviourOf(before), behaviourOf(after));
  const describe = describerFor(path, after.text);

  return [...changesByFunction(hunks, language)].map(([fn, tokens]): ProbeGroup => {
    const inner = fn && removesFolders(fn) ? [] : waysAround(tokens, fn, language);
    const probes: Probe[] = inner.map(({ line, node, breakage, ...edits }) => ({
      ...describe(line, breakage, node.text),
      ...edits,
    }));
    const edits = fn && language.empty(fn, true);
    if (fn && edits) {
      probes.unshift({ ...describe(fn.line, 'emptied', nameOf(fn)), edits, harmless: language.empty(fn, false) });
    }
    const changedLines = new Set(tokens.map(({ line }) => line)).size;
    return { path, place: fn ? 'function' : 'outside_functions', changedLines, probes };
  });
}

/** The changed tokens of each changed function. Those outside all functions are under `undefined`. */
function changesByFunction(hunks: Hunk[], language: Language): Map<SyntaxNode | undefined, SyntaxNode[]> {
  const changes = new Map<SyntaxNode | undefined, SyntaxNode[]>();
  const functionAround = closestFinder((node) => language.isFunction(node));
  const tokensIn = (fn: SyntaxNode | undefined) => {
    const tokens = changes.get(fn) ?? [];
    changes.set(fn, tokens);
    return tokens;
  };

  for (const { added, previous, next } of hunks) {
    // A comparison may take the closing brace of one function for that of the next.
    const tokens = added.flatMap((line) => line.tokens).filter(({ text }) => !/^[()[\]{};,]$/.test(text));
    for (const token of tokens) tokensIn(functionAround(token)).push(token);

    // Lines that were only removed have changed the function around the gap.
    const last = previous?.tokens.at(-1);
    const first = next?.tokens[0];
    if (added.length > 0 || !last || !first) continue;
    const around = last.closest((node) => language.isFunction(node) && node.end >= first.end);
    if (around) tokensIn(around);
  }
  return changes;
}

/** Ways to break the nodes that hold these tokens, one of each kind for each line. */
function waysAround(tokens: SyntaxNode[], fn: SyntaxNode | undefined, language: Language) {
  const large = new Map<string, PlacedWay>();
  const small = new Map<number, PlacedWay>();
  const visited = new Set<SyntaxNode | undefined>([fn]);

  for (const token of tokens) {
    const { line } = token;
    for (const node of token.upward()) {
      if (visited.has(node)) break;
      visited.add(node);
      // Outside functions, a dropped statement is mostly a missing export, which any import notices.
      const largeWay = negation(node, language) ?? (fn && dropping(node, language));
      const key = `${line} ${largeWay?.breakage}`;
      if (largeWay && !large.has(key)) large.set(key, { ...largeWay, line, node });
      if (small.has(line) || small.size === MOST_SMALL_PROBES) continue;
      const smallWay = otherOperator(node) ?? otherValue(node, fn);
      if (smallWay) small.set(line, { ...smallWay, line, node });
    }
  }
  return [...(large.size > 0 ? large : small).values()];
}

function negation(node: SyntaxNode, language: Language): Way | undefined {
  if (!language.isCondition(node) || isEntryCondition(node)) return undefined;
  const { not } = language;
  return { breakage: 'negated', edits: wrap(node, `${not}(`, ')'), harmless: wrap(node, `${not}${not}(`, ')') };
}

function dropping(node: SyntaxNode, language: Language): Way | undefined {
  if (!language.isDroppable(node)) return undefined;
  return { breakage: 'dropped', edits: language.drop(node, true), harmless: language.drop(node, false) };
}

function otherOperator(node: SyntaxNode): Way | undefined {
  const [left, operator, right] = OPERATION.test(node.type) ? node.children : [];
  const opposite = operator && OPPOSITE.get(operator.text);
  if (!left || !operator || !right || !opposite || isEntryCondition(node)) return undefined;
  // Texts can be added and not subtracted.
  if (operator.text === '+' && /["'`]/.test(node.text)) return undefined;
  const harmless = [...wrap(left, '(', ')'), ...wrap(right, '(', ')')];
  return { breakage: 'operator', edits: [replace(operator, opposite)], harmless };
}

function otherValue(node: SyntaxNode, fn: SyntaxNode | undefined): Way | undefined {
  const edit = valueEdit(node);
  if (!edit || node.role === 'key' || isNameOrMessage(node, fn)) return undefined;
  const holder = node.parent;
  if (holder?.type === 'expression_statement' || (holder && OPERATION.test(holder.type) && isEntryCondition(holder))) {
    return undefined;
  }
  return { breakage: 'value', edits: [edit], harmless: wrap(node, '(', ')') };
}

function valueEdit(node: SyntaxNode): Edit | undefined {
  const { text } = node;
  if (isBoolean(node)) return replace(node, OPPOSITE.get(text) ?? text);
  if (node.type === 'regex') return replace(node, '/(?!)/');
  // A text is made longer and never empty, since an empty piece of a path would name the folder above.
  if (node.type.includes('string') && isText(node) && /^\w*(["'`])(?!\1)/.test(text)) return insert(node.end - 1, '_');
  if (!isNumber(node) || !/^\d+(\.\d+)?$/.test(text)) return undefined;
  return replace(node, (Number(text) === 0 ? 1 : 0).toFixed(text.includes('.') ? 1 : 0));
}

/** Its own name, or that of the variable or property that it is given to. */
function nameOf(fn: SyntaxNode): string {
  const holder = fn.role === 'value' || fn.role === 'right' ? fn.parent : undefined;
  return (fn.child('name') ?? holder?.child('name') ?? holder?.child('key') ?? holder?.child('left'))?.text ?? '';
}
