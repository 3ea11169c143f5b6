import type { Document } from '../document';
import { readJsonPart } from '../json-document';
import type { Source, Span } from '../plan-error';

export interface Fence {
  /** With its fence lines. */
  whole: Span;
  code: Span;
  isClosed: boolean;
}

const FENCE_LINE = /(?<=^|\n)([ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}(?!`)|~{3,}(?!~))([^`\n]*)(?=\n|$)/g;

/**
 * Fenced code as its writer meant it. CommonMark ends a fence where the indentation drops, and lets a fence inside a
 * Markdown example end the example. Models write both, and the tasks that follow would be taken for code.
 */
export function* fencesIn(text: string): Generator<Fence> {
  let open: { span: Span; marker: string; indent: number; holdsMarkdown: boolean; inner: number } | undefined;
  for (const match of text.matchAll(FENCE_LINE)) {
    const [line, margin = '', marker = '', rest = ''] = match;
    const span: Span = [match.index, match.index + line.length];
    const language = rest.trim();
    if (!open) {
      open = { span, marker, indent: margin.length, holdsMarkdown: /^(md|markdown)$/i.test(language), inner: 0 };
    } else if (!marker.startsWith(open.marker) || margin.length > open.indent + 3) continue;
    else if (language !== '') open.inner += open.holdsMarkdown ? 1 : 0;
    else if (open.inner > 0) open.inner--;
    else {
      yield { whole: [open.span[0], span[1]], code: [open.span[1], span[0]], isClosed: true };
      open = undefined;
    }
  }
  if (open) yield { whole: [open.span[0], text.length], code: [open.span[1], text.length], isClosed: false };
}

/** The last fenced JSON object that has one of these keys. Its problems are placed in the whole file. */
export function readFencedJson(source: Source, keys: string[]): Document | undefined {
  const fence = [...fencesIn(source.text)].findLast(({ code }) => {
    const json = source.text.slice(...code);
    return /^\s*\{/.test(json) && keys.some((key) => json.includes(`"${key}"`));
  });
  return fence && readJsonPart(source, fence.code);
}
