import type { Document } from '../document';
import { readJsonPart } from '../json-document';
import type { Source } from '../plan-error';
import { linesOf } from '../text';

/** The last fenced JSON object that has one of these keys. Its problems are placed in the whole file. */
export function readFencedJson(source: Source, keys: string[]): Document | undefined {
  const { text } = source;
  const blocks: [start: number, end: number][] = [];
  let start: number | undefined;
  for (const { text: line, span } of linesOf(text)) {
    if (!/^\s*(```|~~~)/.test(line)) continue;
    if (start !== undefined) blocks.push([start, span[0]]);
    start = start === undefined ? span[1] : undefined;
  }
  if (start !== undefined) blocks.push([start, text.length]);

  const block = blocks.findLast((span) => {
    const code = text.slice(...span);
    return /^\s*\{/.test(code) && keys.some((key) => code.includes(`"${key}"`));
  });
  return block && readJsonPart(source, block);
}
