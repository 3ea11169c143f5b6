// Code that no test is expected to notice, or that is not safe to break.
import { hasType } from './languages/language';
import type { SyntaxNode } from './syntax/node';
import { calleeOf } from './syntax/tokens';

const LOGGER = /(^|\.|::)_*(console|log|logs|logger|logging|slog|tracing|warnings|metrics|telemetry)(\?\.|\.|::)\w/i;
const LOGGING_CALL =
  /^((this\.|self\.)?_?(log|debug|trace|warn)|print|fmt\.Print\w*|System\.(out|err)\.print\w*|(e?print(ln)?|dbg|debug|info|warn|error|trace|debug_assert\w*)!)$/;
const SLEEP = /(^|\.|::)sleep$/i;

const isBlock = hasType('block', 'statement_block', 'statement_list', 'else_clause');

/** A statement that only logs or waits, or an `if` that holds nothing else. */
export function isLogging(node: SyntaxNode): boolean {
  const [expression] = node.type === 'expression_statement' ? node.parts : [];
  if (expression?.type === 'if_expression') return isLogging(expression);
  if (node.type === 'if_statement' || node.type === 'if_expression') {
    const branches = node.children.filter(({ role }) => role === 'consequence' || role === 'alternative');
    return branches.every(holdsOnlyLogging);
  }
  const callee = expression && calleeOf(expression);
  return callee !== undefined && [LOGGER, LOGGING_CALL, SLEEP].some((pattern) => pattern.test(callee));
}

function holdsOnlyLogging(node: SyntaxNode): boolean {
  return isBlock(node) ? node.parts.length > 0 && node.parts.every(holdsOnlyLogging) : isLogging(node);
}

/** Negating one of these runs a program on import, or imports what only a type checker should. */
export const isEntryCondition = ({ text }: SyntaxNode) =>
  /\b(__name__|TYPE_CHECKING|require\.main|import\.meta\.(main|url))\b/.test(text);

/** Inside an import, a type, an annotation or an error that is thrown, a value is a name or a message. */
export function isNameOrMessage(value: SyntaxNode, fn: SyntaxNode | undefined): boolean {
  for (const node of value.upward()) {
    if (node === fn) return false;
    if (/import|throw|raise|assert|annotation|decorator|attribute_item|_type$/.test(node.type)) return true;
    if (/^(require|import|panic|Err|errors\.New|fmt\.Errorf)$|!$/.test(calleeOf(node) ?? '')) return true;
  }
  return false;
}

/** A wrong turn in code that removes folders could remove the wrong one. */
export const removesFolders = ({ text }: SyntaxNode) =>
  /\b(rm|rmSync|rmdir|rmdirSync|rimraf|rmtree|removeSync|emptyDir|RemoveAll|remove_dir_all|deleteDirectory|deleteRecursively)\b/.test(
    text,
  );

/** A bundle or a generator's output. Its source is probed instead. */
export const isGenerated = (path: string, text: string) =>
  /\.min\.\w+$/.test(path) || /@generated|generated.*do not (edit|modify)/i.test(text.slice(0, 500));

/** Benchmarks and examples use the code, and tests do not run them. */
export const isShowcase = (path: string) => /^(bench|benches|benchmarks?|examples?)\//.test(path);
