import { isUtf8 } from 'node:buffer';
import type { ContentStore } from '../store/content';
import type { FileState } from '../workflow/patch';
import { commentPatternOf, languageOf } from './languages';
import type { Language } from './languages/language';
import { contains, type Span, type SyntaxNode } from './syntax/node';
import { parse } from './syntax/parsers';
import { tokensOf } from './syntax/tokens';

/** Nobody writes a larger source file by hand, so it is taken as data. */
const LARGEST_SOURCE = 1 << 20;

/** A file's text. Bytes that are not UTF-8 are read one to a character, so that writing them back changes none. */
export interface FileText {
  text: string;
  encoding: 'utf8' | 'latin1';
}

/** One line of a file as a compiler sees it: without comments, and with one space between tokens. */
export interface Line {
  number: number;
  content: string;
  /** Empty if the file is not parsed. */
  tokens: SyntaxNode[];
}

/** One version of a file. */
export interface Source extends FileText {
  syntax?: { language: Language; root: SyntaxNode };
  /** The tests that lie among its code. */
  inlineTests: Span[];
}

/** An absent file is empty. Undefined for a link, a binary file or a very large one. */
export function fileTextOf(state: FileState | null, content: ContentStore): FileText | undefined {
  if (state === null) return { text: '', encoding: 'utf8' };
  if (state.kind !== 'file' || content.sizeOf(state.hash) > LARGEST_SOURCE) return undefined;
  const bytes = content.get(state.hash);
  if (bytes.includes(0)) return undefined;
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encoding };
}

export async function sourceOf(path: string, file: FileText, wasmFolder: string): Promise<Source> {
  const language = languageOf(path);
  if (!language) return { ...file, inlineTests: [] };
  const root = await parse(file.text, language.grammar, wasmFolder);
  const inlineTests = (language.inlineTests?.(root) ?? []).map(({ start, end }) => ({ start, end }));
  return { ...file, syntax: { language, root }, inlineTests };
}

/** The lines that hold more than comments. In a parsed file, `skips` leaves out further nodes. */
export function linesOf(path: string, { text, syntax }: Source, skips?: (node: SyntaxNode) => boolean): Line[] {
  if (!syntax) return plainLines(path, text);
  const lines: Line[] = [];
  for (const token of tokensOf(syntax.root, syntax.language, skips)) {
    const last = lines.at(-1);
    if (last?.number === token.line) {
      last.content += ` ${token.text}`;
      last.tokens.push(token);
    } else {
      const indent = syntax.language.grammar === 'python' ? '\t'.repeat(blockDepth(token)) : '';
      lines.push({ number: token.line, content: indent + token.text, tokens: [token] });
    }
  }
  return lines;
}

const blockDepth = (node: SyntaxNode) => [...node.upward()].filter(({ type }) => type === 'block').length;

function plainLines(path: string, text: string): Line[] {
  const comments = commentPatternOf(path);
  const keepLineBreaks = (comment: string) => comment.replace(/[^\n]/g, '');
  const bare = comments ? text.replace(comments, keepLineBreaks) : text;
  const lines = bare.split('\n').map((line, at) => ({ number: at + 1, content: line, tokens: [] }));
  // In a file of an unknown kind, even a blank line may matter.
  return comments ? lines.filter((line) => line.content.trim() !== '') : lines;
}

export const isInlineTest = ({ inlineTests }: Source, node: Span) => inlineTests.some((span) => contains(span, node));
