import { diffArrays } from 'diff';

const SEARCH_MS = 100;

/** Where a line of one text, from 1, is in a later text. A line that was rewritten is at what took its place. */
export function movedLine(line: number, from: string, to: string): number {
  const [before, after] = [from.split(/\r?\n/), to.split(/\r?\n/)];
  const parts = diffArrays(before, after, { timeout: SEARCH_MS }) ?? [];
  let passedBefore = 0;
  let passedAfter = 0;
  for (const [at, { added, removed, count }] of parts.entries()) {
    if (!added && line <= passedBefore + count) {
      const offset = line - passedBefore;
      const replacement = parts[at + 1]?.added ? (parts[at + 1]?.count ?? 1) : 1;
      return Math.min(after.length, passedAfter + (removed ? Math.min(offset, replacement) : offset));
    }
    if (!added) passedBefore += count;
    if (!removed) passedAfter += count;
  }
  return Math.min(after.length, line);
}
