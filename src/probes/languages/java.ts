import { insert, wrap } from '../syntax/edits';
import type { SyntaxNode } from '../syntax/node';
import { endsFunction, hasType, isConditionInParentheses, isSimpleStatement, type Language } from './language';

const isFunction = hasType('method_declaration', 'constructor_declaration');

function defaultResult(fn: SyntaxNode): string {
  const type = fn.child('type');
  if (!type || type.type === 'void_type') return '';
  if (type.type === 'boolean_type') return 'false';
  return hasType('integral_type', 'floating_point_type')(type) ? '0' : 'null';
}

export const java: Language = {
  grammar: 'java',
  not: '!',
  isFunction,

  empty(fn, broken) {
    const first = fn.child('body')?.parts.find((part) => part.type !== 'explicit_constructor_invocation');
    return first && [insert(first.start, `if (${broken}) return ${defaultResult(fn)}; `)];
  },

  isCondition: isConditionInParentheses,

  isDroppable: (node) =>
    isSimpleStatement(node) &&
    node.parent?.type !== 'switch_rule' &&
    !(node.type !== 'expression_statement' && endsFunction(node, isFunction)),
  drop: (statement, broken) => wrap(statement, `{ if (${!broken}) { `, ' } }'),

  isTestSuite: ({ parts }) => parts.some((part) => /^import org\.(junit|testng)\b.*\.Test;/.test(part.text)),
};
