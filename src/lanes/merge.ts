// diff3 libraries call edits of neighbouring lines a conflict, as Git does, and set no time limit. Baton promises that
// other lines merge, and can afford to: it proves the merged result.
import { diffArrays } from 'diff';

const DIFF_TIMEOUT_MS = 1000;

/** Replaces the base's lines from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

/** A way to read bytes as text that loses none of them. Latin-1 does that for every encoding that extends ASCII. */
interface Codec {
  encoding: 'latin1' | 'utf16le';
  lf: string;
  crlf: string;
}

const BYTES: Codec = { encoding: 'latin1', lf: '\n', crlf: '\r\n' };
const UTF16_BY_MARK: Record<string, Codec> = {
  fffe: { encoding: 'utf16le', lf: '\n', crlf: '\r\n' },
  feff: { encoding: 'utf16le', lf: '\u0a00', crlf: '\u0d00\u0a00' },
};

function codecOf(bytes: Buffer): Codec | undefined {
  const utf16 = bytes.length % 2 === 0 ? UTF16_BY_MARK[bytes.toString('hex', 0, 2)] : undefined;
  return utf16 ?? (bytes.includes(0) ? undefined : BYTES);
}

/** Merges two versions of a text by lines. Undefined if they change the same lines differently, or are binary. */
export function mergeText(base: Buffer, yours: Buffer, theirs: Buffer): Buffer | undefined {
  const codec = codecOf(base);
  if (!codec || codecOf(yours) !== codec || codecOf(theirs) !== codec) return undefined;
  const { encoding, lf, crlf } = codec;
  let texts = [base, yours, theirs].map((bytes) => bytes.toString(encoding));

  // Converting a whole file's line ends is one change, and not an edit of every line.
  const ends = texts.map((text) => lineEndOf(text, codec));
  const converted = ends.includes(undefined) ? undefined : ends.find((end) => end !== ends[0]);
  if (converted) texts = texts.map((text) => text.replaceAll(crlf, lf));

  const [original = [], ...versions] = texts.map(
    (text) => text.match(new RegExp(`[^${lf}]*${lf}|[^${lf}]+`, 'g')) ?? [],
  );
  const [left, right] = versions.map((lines) => editsBetween(original, lines));
  const merged = left && right && applyEdits(original, [...left, ...right]);
  // A last line without an end must not run into one that the other side added.
  if (!merged?.slice(0, -1).every((line) => line.endsWith(lf))) return undefined;
  const text = merged.join('');
  return Buffer.from(converted ? text.replaceAll(lf, converted) : text, encoding);
}

/** The line end that a text uses throughout, if it has one. */
function lineEndOf(text: string, { lf, crlf }: Codec): string | undefined {
  if (!text.includes(crlf)) return text.includes(lf) ? lf : undefined;
  return text.replaceAll(crlf, '').includes(lf) ? undefined : crlf;
}

function editsBetween(base: string[], version: string[]): Edit[] | undefined {
  const parts = diffArrays(base, version, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      let edit = edits.at(-1);
      if (edit?.end !== line) edits.push((edit = { start: line, end: line, lines: [] }));
      if (added) edit.lines = edit.lines.concat(value);
      else edit.end += value.length;
    }
    if (!added) line += value.length;
  }
  return edits;
}

function applyEdits(base: string[], edits: Edit[]): string[] | undefined {
  const pieces: string[][] = [];
  let previous: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (previous && isSameEdit(previous, edit)) continue;
    if (previous && collide(previous, edit)) return undefined;
    pieces.push(base.slice(previous?.end ?? 0, edit.start), edit.lines);
    previous = edit;
  }
  return [...pieces, base.slice(previous?.end ?? 0)].flat();
}

function isSameEdit(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');
}

/** Neighbouring edits merge, unless their order is open or both seem to add the same line. */
function collide(first: Edit, second: Edit): boolean {
  if (first.end !== second.start) return first.end > second.start;
  if (first.start === second.end) return true;
  const added = new Set(first.lines);
  return second.lines.some((line) => added.has(line));
}
