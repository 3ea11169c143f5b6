import { formatPatch, structuredPatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { isUtf8 } from 'node:buffer';
import type { ContentStore } from '../../store/content';
import type { FileChange, FileState, Patch } from '../../workflow/patch';
import { SMALL_FILE } from '../disk/files';
import { gitBinaryPatch } from './git-binary-patch';

const LARGEST_SHOWN = 8 * SMALL_FILE;
/** For a whole patch. Past it, a file that is hard to compare is shown as replaced whole, which is still correct. */
const SEARCH_MS = 1000;
/** An exact diff cannot spell these out, and printed as they are they would act on a terminal. */
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\r]|\r(?!\n)/u;

export interface DiffOptions {
  /** Includes what is not plain UTF-8 text in Git's binary form, so that `git apply` gives every file byte for byte. */
  binary?: boolean;
}

/** A patch in Git's format. */
export function unifiedDiff(patch: Patch, content: ContentStore, options: DiffOptions = {}): string {
  const deadline = Date.now() + SEARCH_MS;
  return patch
    .flatMap(splitKindChange)
    .map((change) => fileDiff(change, content, Math.max(5, deadline - Date.now()), options))
    .join('');
}

/** Git shows a file that becomes a link as a deletion and an addition. */
function splitKindChange(change: FileChange): FileChange[] {
  const { before, after } = change;
  if (!before || !after || before.kind === after.kind) return [change];
  return [
    { ...change, after: null },
    { ...change, before: null },
  ];
}

function fileDiff(change: FileChange, content: ContentStore, timeout: number, options: DiffOptions): string {
  const { before, after } = change;
  const header = headerOf(change);
  if (before?.kind === 'file' && after?.kind === 'file' && before.hash === after.hash) return formatPatch(header);

  const oldText = textOf(before, content, options);
  const newText = textOf(after, content, options);
  if (oldText === undefined || newText === undefined) {
    if (!options.binary) return formatPatch({ ...header, isBinary: true });
    return formatPatch(header) + gitBinaryPatch(before && bytesOf(before, content), after && bytesOf(after, content));
  }
  const hunks = structuredPatch('', '', oldText, newText, '', '', { context: 3, timeout })?.hunks;
  return formatPatch({ ...header, hunks: hunks ?? [wholeFileHunk(oldText, newText)] });
}

function headerOf({ path, before, after }: FileChange): StructuredPatch {
  const oldMode = before ? gitMode(before) : undefined;
  const newMode = after ? gitMode(after) : undefined;
  return {
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    oldFileName: before ? `a/${path}` : '/dev/null',
    newFileName: after ? `b/${path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    ...(oldMode !== newMode && { oldMode, newMode }),
    hunks: [],
  };
}

function gitMode(state: FileState): string {
  if (state.kind === 'link') return '120000';
  return state.mode & 0o100 ? '100755' : '100644';
}

function bytesOf(state: FileState, content: ContentStore): Buffer {
  return state.kind === 'link' ? Buffer.from(state.target) : content.get(state.hash);
}

/** Undefined for what Git too would call binary: content with a NUL, or of great size. */
function textOf(state: FileState | null, content: ContentStore, { binary }: DiffOptions): string | undefined {
  if (!state) return '';
  if (state.kind === 'file' && content.sizeOf(state.hash) > LARGEST_SHOWN) return undefined;
  const bytes = bytesOf(state, content);
  if (bytes.includes(0)) return undefined;
  const text = bytes.toString();
  return binary && (!isUtf8(bytes) || CONTROL_CHARACTER.test(text)) ? undefined : text;
}

function wholeFileHunk(oldText: string, newText: string): StructuredPatchHunk {
  const side = (text: string, sign: string) => {
    const lines = text.split('\n').map((line) => sign + line);
    if (text === '' || text.endsWith('\n')) return { count: lines.length - 1, lines: lines.slice(0, -1) };
    return { count: lines.length, lines: lines.concat('\\ No newline at end of file') };
  };
  const removed = side(oldText, '-');
  const added = side(newText, '+');
  const lines = removed.lines.concat(added.lines);
  return { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines };
}
