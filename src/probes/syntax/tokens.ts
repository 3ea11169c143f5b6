import type { Language } from '../languages/language';
import type { SyntaxNode } from './node';

const TEXT_LITERAL =
  /^((template_)?string|(raw_|interpreted_)?string_literal|(char|character|rune)_literal|regex|text_block)$/;
const NUMBER = /^(number|integer|float|(int|integer|float|decimal_integer|decimal_floating_point)_literal)$/;

export const isText = (node: SyntaxNode) => node.isNamed && TEXT_LITERAL.test(node.type);
export const isNumber = (node: SyntaxNode) => node.isNamed && NUMBER.test(node.type);
export const isBoolean = (node: SyntaxNode) => node.type === 'true' || node.type === 'false';

/** A tree's words and signs in order, without comments, nor anything under a node that `skips` names. */
export function tokensOf(root: SyntaxNode, language: Language, skips?: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const tokens: SyntaxNode[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.isComment || language.isProse?.(node) || skips?.(node)) continue;
    if (node.children.length > 0 && !isText(node)) {
      for (const child of node.children.toReversed()) waiting.push(child);
    } else if (node.text.trim() !== '') tokens.push(node);
  }
  return tokens;
}

/** The name of what a call or macro calls, such as `console.log`. Undefined for any other node. */
export function calleeOf(node: SyntaxNode): string | undefined {
  if (!/^(call|call_expression|method_invocation|macro_invocation)$/.test(node.type)) return undefined;
  return /^[\w$.:!?]*/.exec(node.text)?.[0];
}
