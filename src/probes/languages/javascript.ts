import { insert, wrap } from '../syntax/edits';
import type { SyntaxNode } from '../syntax/node';
import { endsFunction, hasType, isConditionInParentheses, isSimpleStatement, type Language } from './language';

const isAnyFunction = hasType(
  'function_declaration',
  'function_expression',
  'generator_function',
  'generator_function_declaration',
  'arrow_function',
  'method_definition',
);
const isParenthesized = hasType('parenthesized_expression');

const TEST_FRAMEWORK = /['"](node:test|vitest|tape|tap|ava|uvu|bun:test|@jest\/globals|@playwright\/test)['"]/;
const TEST_CALL = /^(await\s+)?(t\.|tap\.)?(test|it|describe|suite)\b/;

// After a plain `if (true) return`, TypeScript would take the rest as unreachable and forget what it knew of types.
const condition = (value: boolean) => `[].length === ${value ? 0 : 1}`;

/** A function that is called where it stands, or is handed to one that is, as a module's wrapper. */
function isWrapper(fn: SyntaxNode): boolean {
  const outside = (node: SyntaxNode): SyntaxNode =>
    node.parent && isParenthesized(node.parent) ? outside(node.parent) : node;
  const inside = (node?: SyntaxNode): SyntaxNode | undefined => (isParenthesized(node) ? inside(node?.parts[0]) : node);
  const { role, parent } = outside(fn);
  const isCalled = role === 'function' || (role === 'object' && parent?.child('property')?.text === 'call');
  const isHandedOver = parent?.type === 'arguments' && isAnyFunction(inside(parent.parent?.child('function')));
  return (isCalled || isHandedOver) && !fn.parent?.closest(isAnyFunction);
}

const isFunction = (node: SyntaxNode) => isAnyFunction(node) && !isWrapper(node);

/** Directives such as 'use strict' and a constructor's `super()` must stay first. */
function mustStayFirst(statement: SyntaxNode): boolean {
  const [expression] = statement.type === 'expression_statement' ? statement.parts : [];
  return expression?.type === 'string' || expression?.child('function')?.type === 'super';
}

const isFinalReturn = (node: SyntaxNode) => node.type === 'return_statement' && endsFunction(node, isAnyFunction);

function dialect(grammar: Language['grammar'], nothing: string): Language {
  return {
    grammar,
    not: '!',
    isFunction,

    empty(fn, broken) {
      const body = fn.child('body');
      if (!body) return undefined;
      if (body.type !== 'statement_block') return wrap(body, `(${condition(broken)} ? ${nothing} : (`, '))');
      const statements = body.parts;
      const first = statements[statements.findLastIndex(mustStayFirst) + 1];
      const isSetter = fn.children.some(hasType('set'));
      return first && [insert(first.start, `if (${condition(broken)}) return${isSetter ? '' : ` ${nothing}`}; `)];
    },

    isCondition: isConditionInParentheses,
    isDroppable: (node) => isSimpleStatement(node) && !mustStayFirst(node) && !isFinalReturn(node),
    drop: (statement, broken) => wrap(statement, `{ if (${condition(!broken)}) { `, ' } }'),

    isTestSuite: ({ parts }) =>
      parts.some((part) => /import|declaration/.test(part.type) && TEST_FRAMEWORK.test(part.text)) &&
      parts.some((part) => TEST_CALL.test(part.text)),
    inlineTests: ({ parts }) => parts.filter((part) => part.child('condition')?.text === '(import.meta.vitest)'),
  };
}

export const javascript = dialect('javascript', 'undefined');
export const typescript = dialect('typescript', '(undefined as never)');
export const tsx = dialect('tsx', '(undefined as never)');
