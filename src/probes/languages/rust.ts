import { insert, wrap } from '../syntax/edits';
import type { Span, SyntaxNode } from '../syntax/node';
import { endsFunction, hasType, type Language } from './language';

const isFunction = hasType('function_item');
const isSimpleExpression = hasType(
  'call_expression',
  'macro_invocation',
  'assignment_expression',
  'compound_assignment_expr',
  'try_expression',
  'await_expression',
  'return_expression',
  'break_expression',
  'continue_expression',
);

const FOR_TESTS_ONLY = /^#\[\s*(cfg\(\s*(all\(\s*)?test\b|(\w+::)*(rs)?test\b)/;

/** Each item of a file or module, with the attributes that stand before it. */
function itemsOf(container: SyntaxNode) {
  const items: (Span & { item: SyntaxNode; attributes: SyntaxNode[] })[] = [];
  let attributes: SyntaxNode[] = [];
  for (const part of container.parts) {
    if (part.type === 'attribute_item') {
      attributes.push(part);
      continue;
    }
    items.push({ start: (attributes[0] ?? part).start, end: part.end, item: part, attributes });
    attributes = [];
  }
  return items;
}

function testsIn(container: SyntaxNode): Span[] {
  return itemsOf(container).flatMap(({ start, end, item, attributes }) => {
    if (attributes.some(({ text }) => FOR_TESTS_ONLY.test(text))) return [{ start, end }];
    const body = item.type === 'mod_item' ? item.child('body') : undefined;
    return body ? testsIn(body) : [];
  });
}

export const rust: Language = {
  grammar: 'rust',
  not: '!',
  isFunction,

  empty(fn, broken) {
    const first = fn.child('body')?.parts.find((part) => part.type !== 'inner_attribute_item');
    const givesResult = /^(\w+::)*Result\b/.test(fn.child('return_type')?.text ?? '');
    const nothing = givesResult ? 'Ok(Default::default())' : 'Default::default()';
    return first && [insert(first.start, `if ${broken} { return ${nothing}; } `)];
  },

  isCondition: (node) => node.role === 'condition' && !hasType('let_condition', 'let_chain')(node),

  isDroppable: (node) =>
    node.type === 'expression_statement' &&
    isSimpleExpression(node.parts[0]) &&
    !(node.parts[0]?.type === 'return_expression' && endsFunction(node, isFunction)),
  drop: (statement, broken) => wrap(statement, `if ${!broken} { `, ' }'),

  inlineTests: testsIn,
  moduleDeclarations: (root) => itemsOf(root).filter(({ item }) => item.type === 'mod_item' && !item.child('body')),
};
