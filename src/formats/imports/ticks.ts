// Ticking a task off changes the few characters that hold its status, and no other byte of the file.
import { isRecord, type Document, type Path } from '../document';
import type { Span } from '../plan-error';

/** Text to put in place of a span. The span counts in the file's plain text, as the readers see it. */
export interface Edit {
  span: Span;
  text: string;
}

/** "Done" in the manner of the status that it replaces. */
export function doneWord(written: string): string {
  if (/^\[.?\]$/.test(written)) return '[x]';
  if (/^no$/i.test(written)) return written.startsWith('N') ? 'Yes' : 'yes';
  if (!/\p{L}/u.test(written)) return '✅';
  if (written === written.toLowerCase()) return 'done';
  return written === written.toUpperCase() ? 'DONE' : 'Done';
}

/** Sets one key of a JSON or YAML record, in the quotes that its value has. A key that is absent comes first. */
export function setting(document: Document, at: Path, key: string, value: string | boolean): Edit[] {
  const record = at.reduce<unknown>((outer, step) => Reflect.get(Object(outer), step), document.value);
  if (!isRecord(record)) return [];
  const { text } = document;
  const [start] = document.locate(at);
  const isJson = text[start] === '{';
  if (!Object.hasOwn(record, key)) {
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start - 1) - 1);
    return isJson
      ? [{ span: [start + 1, start + 1], text: `"${key}": ${JSON.stringify(value)},` }]
      : [{ span: [start, start], text: `${key}: ${value}\n${indent}` }];
  }
  const span = document.locate([...at, key]);
  const quote = /^["']/.exec(text.slice(...span))?.[0] ?? (isJson && typeof value === 'string' ? '"' : '');
  const gap = text[span[0] - 1] === ':' && !isJson ? ' ' : '';
  return [{ span, text: `${gap}${quote}${value}${quote}` }];
}

/** Applies edits to a file as it was written, with its byte order mark and its own line ends. */
export function edited(written: string, edits: Edit[]): string {
  const lineEnd = /\r\n?|\n/.exec(written)?.[0] ?? '\n';
  let [plain, offset] = [0, written.startsWith('\uFEFF') ? 1 : 0];
  const advanceTo = (place: number) => {
    for (; plain < place; plain++) offset += written.startsWith('\r\n', offset) ? 2 : 1;
    return offset;
  };
  let [result, copied] = ['', 0];
  for (const { span, text } of edits.toSorted((a, b) => a.span[0] - b.span[0])) {
    result += written.slice(copied, advanceTo(span[0])) + text.replaceAll('\n', lineEnd);
    copied = advanceTo(span[1]);
  }
  return result + written.slice(copied);
}
