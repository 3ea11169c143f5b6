import { diffArrays } from 'diff';
import fs from 'node:fs';
import path from 'node:path';
import { mergeStates } from '../../lanes/merge/merge-file';
import type { RunContext } from '../../runner/run-context';
import type { Conflict, FileState } from '../../workflow/patch';
import { listed, rangesOf } from '../../workflow/words';

const DIFF_TIMEOUT_MS = 1000;

/** Where a conflict lies in the user's file, such as "a.js (lines 3-4, 9)". Only the path, if no line can be named. */
export function placeOf({ project, content }: RunContext, base: FileState | null, conflict: Conflict): string {
  const linesOf = (state: FileState | null | undefined) =>
    state?.kind === 'file' && content.has(state.hash) ? content.get(state.hash).toString('latin1').split('\n') : [];
  const own = linesOf(conflict.yours);
  const file = path.join(project.root, conflict.path);
  const isOnDisk = own.length > 0 && fs.existsSync(file) && fs.readFileSync(file, 'latin1') === own.join('\n');
  if (!isOnDisk || conflict.agents?.kind !== 'file' || own.some((line) => line.includes('\0'))) return conflict.path;

  // Both merges change the lines that do not conflict. Only the one that gives way changes those that do.
  const changedIfKeeping = (side: 'yours' | 'agents') =>
    changedLines(own, linesOf(mergeStates({ ...conflict, base }, content, side)));
  const anyway = new Set(changedIfKeeping('yours'));
  const lines = changedIfKeeping('agents').filter((line) => !anyway.has(line));
  if (lines.length === 0) return conflict.path;
  return `${conflict.path} (${lines.length === 1 ? 'line' : 'lines'} ${listed(rangesOf(lines))})`;
}

/** The lines of `before`, from 1, that are gone in `after`, or in front of which it has new ones. */
function changedLines(before: string[], after: string[]): number[] {
  const changed: number[] = [];
  let line = 1;
  let isReplacing = false;
  for (const { added, removed, value } of diffArrays(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? []) {
    if (removed) for (const index of value.keys()) changed.push(line + index);
    if (added && !isReplacing) changed.push(line);
    if (!added) line += value.length;
    isReplacing = removed;
  }
  return changed;
}
