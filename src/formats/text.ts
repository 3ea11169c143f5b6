import { paragraphs } from '../playbook/template';
import { clip, oneLine } from '../workflow/words';
import type { Span } from './plan-error';

/** Text without its byte order mark and with `\n` line ends. Lines and columns stay as an editor shows them. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export interface Line {
  text: string;
  span: Span;
}

/** The lines that are not empty. */
export function* linesOf(text: string): Generator<Line> {
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) yield { text: line, span: [index, index + line.length] };
}

/** The folders and name of a path from any platform. */
export const segmentsOf = (file: string) => file.split(/[\\/]/);

export const nameOf = (file: string) => segmentsOf(file).at(-1) ?? file;

/** The first sentence, short enough for a title. */
export function headline(text: string, most = 100): string {
  const [sentence = ''] = text.trim().split(/(?<=[.!?])\s+(?=\p{Lu})|\n\n/u, 1);
  return clip(oneLine(sentence).replace(/(?<!\.)\.$/, ''), most);
}

/** The parts that are not blank, as paragraphs; nothing if all are. */
export function prose(...parts: (string | false | undefined)[]): string | undefined {
  return paragraphs(...parts.map((part) => part && part.trim())) || undefined;
}

/** `Label: a; b`, unless there is nothing to put after the label. */
export function labelled(label: string, items: string | string[] | undefined): string | undefined {
  const text = [items ?? []].flat().join('; ').trim();
  return text ? `${label}: ${text}` : undefined;
}

/** One plain space for each no-break or zero-width one, as pasted from a web page, so that nothing moves. */
export const withPlainSpaces = (text: string) => text.replace(/(?! )[\p{Zs}\u200B\u2060\uFEFF]/gu, ' ');
