import { structuredPatch } from 'diff';
import type { ContentStore } from '../store/content';
import type { FileChange, FileState, Patch } from '../workflow/patch';
import { SMALL_FILE } from './files';

const LARGEST_SHOWN = 8 * SMALL_FILE;
/** For a whole patch. Past it, a file that is hard to compare is shown as replaced whole, which is still correct. */
const SEARCH_MS = 1000;
const ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** A patch in git's format. */
export function unifiedDiff(patch: Patch, content: ContentStore): string {
  const deadline = Date.now() + SEARCH_MS;
  return patch
    .flatMap(splitKindChange)
    .flatMap((change) => fileDiff(change, content, Math.max(5, deadline - Date.now())))
    .map((line) => `${line}\n`)
    .join('');
}

/** Git shows a file that becomes a link as a deletion and an addition. */
function splitKindChange(change: FileChange): FileChange[] {
  const { before, after } = change;
  return before && after && before.kind !== after.kind
    ? [
        { ...change, after: null },
        { ...change, before: null },
      ]
    : [change];
}

function fileDiff({ path, before, after }: FileChange, content: ContentStore, timeout: number): string[] {
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const header = [`diff --git ${a} ${b}`, ...modeLines(before, after)];
  if (before?.kind === 'file' && after?.kind === 'file' && before.hash === after.hash) return header;
  const [from, to] = [before ? a : '/dev/null', after ? b : '/dev/null'];
  const [oldText, newText] = [textOf(before, content), textOf(after, content)];
  if (oldText === undefined || newText === undefined) return [...header, `Binary files ${from} and ${to} differ`];
  if (oldText === newText) return header;

  const hunks = structuredPatch('', '', oldText, newText, '', '', { context: 3, timeout })?.hunks;
  const body = (hunks ?? [wholeFileHunk(oldText, newText)]).flatMap((hunk) =>
    [`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`].concat(hunk.lines),
  );
  const ended = (name: string) => (name.includes(' ') ? `${name}\t` : name);
  return [...header, `--- ${ended(from)}`, `+++ ${ended(to)}`].concat(body);
}

function modeLines(before: FileState | null, after: FileState | null): string[] {
  const [old, now] = [before && gitMode(before), after && gitMode(after)];
  if (!old) return [`new file mode ${now}`];
  if (!now) return [`deleted file mode ${old}`];
  return old === now ? [] : [`old mode ${old}`, `new mode ${now}`];
}

function gitMode(state: FileState): string {
  return state.kind === 'link' ? '120000' : state.mode & 0o100 ? '100755' : '100644';
}

/** Undefined for what git too would call binary: content with a NUL, or of great size. */
function textOf(state: FileState | null, content: ContentStore): string | undefined {
  if (state?.kind !== 'file') return state?.target ?? '';
  if (content.sizeOf(state.hash) > LARGEST_SHOWN) return undefined;
  const bytes = content.get(state.hash);
  if (bytes.includes(0)) return undefined;
  return bytes.toString();
}

function wholeFileHunk(oldText: string, newText: string) {
  const side = (text: string, sign: string) => {
    const lines = text.split('\n').map((line) => sign + line);
    if (text === '' || text.endsWith('\n')) return { count: lines.length - 1, lines: lines.slice(0, -1) };
    return { count: lines.length, lines: lines.concat('\\ No newline at end of file') };
  };
  const [old, now] = [side(oldText, '-'), side(newText, '+')];
  return { oldStart: 1, oldLines: old.count, newStart: 1, newLines: now.count, lines: old.lines.concat(now.lines) };
}

function range(start: number, lines: number): string {
  return lines === 1 ? `${start}` : `${lines === 0 ? start - 1 : start},${lines}`;
}

function quoted(name: string): string {
  const octal = (text: string) =>
    [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const escaped = name.replace(/["\\\p{Cc}]/gu, (found) => ESCAPES[found] ?? octal(found));
  return escaped === name ? name : `"${escaped}"`;
}
