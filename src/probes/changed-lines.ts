import { diffArrays } from 'diff';
import type { Line } from './source';

/** Past this many differing lines the comparison stops, and the file counts as rewritten. */
const MOST_EDITS = 2000;

/** One run of lines that differ. `previous` and `next` are the new file's unchanged lines around it. */
export interface Hunk {
  removed: Line[];
  added: Line[];
  previous?: Line;
  next?: Line;
}

export function hunksBetween(before: Line[], after: Line[]): Hunk[] {
  const contents = (lines: Line[]) => lines.map(({ content }) => content);
  const runs = diffArrays(contents(before), contents(after), { maxEditLength: MOST_EDITS });
  if (!runs) return [{ removed: before, added: after }];

  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of runs) {
    if (added || removed) {
      if (!open) hunks.push((open = { removed: [], added: [], previous: after[newAt - 1] }));
      if (added) open.added = after.slice(newAt, newAt + count);
      else open.removed = before.slice(oldAt, oldAt + count);
    } else if (open) {
      open.next = after[newAt];
      open = undefined;
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return hunks;
}
