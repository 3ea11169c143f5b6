import { insert, wrap } from '../syntax/edits';
import type { SyntaxNode } from '../syntax/node';
import { endsFunction, hasType, type Language } from './language';

const isFunction = hasType('function_declaration', 'method_declaration', 'func_literal');
const isSimpleStatement = hasType(
  'expression_statement',
  'assignment_statement',
  'inc_statement',
  'dec_statement',
  'send_statement',
  'defer_statement',
  'go_statement',
  'return_statement',
  'break_statement',
  'continue_statement',
);

/** `*new(T)` is the zero value of any type. Named results already have theirs. */
function zeroResults(fn: SyntaxNode): string {
  const result = fn.child('result');
  if (!result) return '';
  if (result.type !== 'parameter_list') return `*new(${result.text})`;
  if (result.parts.some((part) => part.child('name'))) return '';
  return result.parts.map((part) => `*new(${part.text})`).join(', ');
}

export const go: Language = {
  grammar: 'go',
  not: '!',
  isFunction,

  empty(fn, broken) {
    const [statements] = fn.child('body')?.parts ?? [];
    return statements && [insert(statements.start, `if ${broken} { return ${zeroResults(fn)} }; `)];
  },

  isCondition: (node) =>
    node.role === 'condition' || (node.parent?.type === 'for_statement' && node.type.endsWith('_expression')),

  isDroppable: (node) =>
    isSimpleStatement(node) &&
    node.parent?.type === 'statement_list' &&
    !(node.type === 'return_statement' && endsFunction(node, isFunction)),
  drop: (statement, broken) => wrap(statement, `if ${!broken} { `, ' }'),
};
