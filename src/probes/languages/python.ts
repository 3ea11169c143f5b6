import { insert } from '../syntax/edits';
import type { SyntaxNode } from '../syntax/node';
import { endsFunction, hasType, type Language } from './language';

const isFunction = hasType('function_definition');
const isSimpleStatement = hasType(
  'expression_statement',
  'return_statement',
  'raise_statement',
  'break_statement',
  'continue_statement',
  'delete_statement',
);

const isDocstring = (node: SyntaxNode) =>
  node.type === 'expression_statement' && node.parts.length === 1 && node.parts[0]?.type === 'string';

const startsItsLine = (node: SyntaxNode) => node.lead.trim() === '';

const literal = (value: boolean) => (value ? 'True' : 'False');

/** The first assignment to a name declares it, so without it the next use fails whatever the tests check. */
function declaresName(statement: SyntaxNode): boolean {
  const [assignment] = statement.parts;
  const target = assignment?.type === 'assignment' ? assignment.child('left') : undefined;
  if (!target || hasType('attribute', 'subscript')(target)) return false;
  const earlier = statement.file.slice(statement.closest(isFunction)?.start, statement.start);
  return !earlier.split(/[^\p{L}\p{N}_]+/u).includes(target.text);
}

export const python: Language = {
  grammar: 'python',
  not: 'not ',
  isFunction,

  empty(fn, broken) {
    const first = fn.child('body')?.parts.find((statement) => !isDocstring(statement));
    if (!first || /^(pass|\.\.\.)$/.test(first.text)) return undefined;
    // An `if` cannot follow the colon of `def f(): return 1`.
    if (!startsItsLine(first)) return [insert(first.start, broken ? 'return; ' : 'pass; ')];
    return [insert(first.start, `if ${literal(broken)}: return\n${first.lead}`)];
  },

  isCondition: (node) =>
    node.role === 'condition' ||
    (node.parent?.type === 'conditional_expression' && node.parent.parts[1] === node) ||
    (node.parent?.type === 'if_clause' && node.isNamed),

  isDroppable: (node) =>
    isSimpleStatement(node) &&
    startsItsLine(node) &&
    !declaresName(node) &&
    !(node.type === 'return_statement' && endsFunction(node, isFunction)),
  drop: (statement, broken) => [insert(statement.start, `if ${literal(!broken)}: `)],

  isProse: isDocstring,

  inlineTests({ parts }) {
    // Without pytest, `test_connection` may well be part of the product.
    const usesPytest = parts.some((part) => /^(import|from) pytest\b/.test(part.text));
    return parts.filter((part) => {
      const definition = part.child('definition') ?? part;
      const isTestCase = /TestCase\b/.test(definition.child('superclasses')?.text ?? '');
      return isTestCase || (usesPytest && /^(def test_|async def test_|class Test)/.test(definition.text));
    });
  },
};
