import type { Edit } from '../syntax/edits';
import type { Span, SyntaxNode } from '../syntax/node';
import type { Grammar } from '../syntax/parsers';

/**
 * What differs between the languages that Baton parses.
 *
 * Code is broken by putting it behind a condition, never by removing it, so that every name stays in use and strict
 * compilers accept the result. With `broken` false the same condition is set the other way, and changes nothing.
 */
export interface Language {
  grammar: Grammar;
  /** The operator that negates a condition. */
  not: string;

  isFunction(node: SyntaxNode): boolean;
  /** Makes a function return at once. Undefined if it does nothing anyway. */
  empty(fn: SyntaxNode, broken: boolean): Edit[] | undefined;
  isCondition(node: SyntaxNode): boolean;
  /** Whether this is a simple statement that the code around it can do without. */
  isDroppable(node: SyntaxNode): boolean;
  drop(statement: SyntaxNode, broken: boolean): Edit[];

  /** Whether this is text for readers that the grammar does not call a comment. */
  isProse?(node: SyntaxNode): boolean;
  /** Whether the whole file is tests, whatever its name. */
  isTestSuite?(root: SyntaxNode): boolean;
  /** The tests that lie among a file's code, in order. */
  inlineTests?(root: SyntaxNode): Span[];
  /** The declarations without which the compiler would not find the tests of another file. */
  moduleDeclarations?(root: SyntaxNode): Span[];
}

export const hasType =
  (...types: string[]) =>
  (node: SyntaxNode | undefined) =>
    node !== undefined && types.includes(node.type);

/** Whether a statement is a function's last, so that dropping it would leave the function without a result. */
export function endsFunction(statement: SyntaxNode, isFunction: Language['isFunction']): boolean {
  const fn = statement.closest(isFunction);
  const block = statement.parent;
  // Go has one more node between a function and its statements.
  const isBody = block?.parent === fn || (block?.type === 'statement_list' && block.parent?.parent === fn);
  return isBody && block?.parts.at(-1) === statement;
}

// Java's grammar and JavaScript's agree on the following.

export const isSimpleStatement = hasType(
  'expression_statement',
  'return_statement',
  'throw_statement',
  'break_statement',
  'continue_statement',
);

/** In `if (condition)` the parentheses belong to the `if`, so the condition is what they hold. */
export function isConditionInParentheses(node: SyntaxNode): boolean {
  if (!node.isNamed || hasType('parenthesized_expression', 'empty_statement')(node)) return false;
  const holder = node.parent?.type === 'parenthesized_expression' ? node.parent : node;
  return holder.role === 'condition' && holder.parent?.type !== 'switch_expression';
}
