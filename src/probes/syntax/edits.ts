import type { Span } from './node';

/** Puts `text` in the place of a span. */
export interface Edit extends Span {
  text: string;
}

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

export const replace = ({ start, end }: Span, text: string): Edit => ({ start, end, text });

export const wrap = ({ start, end }: Span, before: string, after: string) => [
  insert(start, before),
  insert(end, after),
];

/** The edits must not overlap. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: Edit[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    pieces.push(text.slice(copied, edit.start), edit.text);
    copied = edit.end;
  }
  return pieces.join('') + text.slice(copied);
}
