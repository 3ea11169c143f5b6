// A conflict is merged by hand in a copy of the file, so that no marker ever stands in the user's own.
import fs from 'node:fs';
import path from 'node:path';
import { withConflictMarkers } from '../../lanes/merge/merge-file';
import { loadChanges } from '../../runner/attempt/stored-changes';
import { openRun, type RunContext } from '../../runner/run-context';
import { Refusal } from '../../workflow/errors';
import type { Conflict, FileChange } from '../../workflow/patch';
import { conflictsOf } from '../../workflow/reasons';
import { action, onUnit } from '../action';
import { ownWorkflow } from '../refusals';

/** A conflicting file, and how far the user has got with merging it. `line` is that of the first marker left. */
export type MergeCopy = { path: string } & (
  | { state: 'untouched' | 'partly_merged'; copy: string; line: number }
  | { state: 'merged'; copy: string }
  /** It has no lines to merge: it is binary or a link, or one side deleted it. */
  | { state: 'whole_file' }
);

const MARKER = /^(<<<<<<< Yours|>>>>>>> The agent's)\r?$/;

/** Writes the copies that are not there yet, each with markers around the lines that conflict and all else merged. */
export const conflicts = action(
  onUnit,
  (engine, { id, unit }): MergeCopy[] => {
    const run = openRun(engine, ownWorkflow(engine, id).id);
    const { hold, attempts } = run.unit(unit);
    const attempt = attempts.at(-1);
    if (!attempt || conflictsOf(hold).length === 0) throw new Refusal(`Unit "${unit}" has no conflict.`);
    const changes = new Map(loadChanges(run, attempt).map((change) => [change.path, change]));
    return conflictsOf(hold).map((conflict) => mergeCopyOf(run, changes.get(conflict.path), conflict));
  },
  { ownProcess: 'blocks' },
);

export function mergeCopyOf(run: RunContext, change: FileChange | undefined, conflict: Conflict): MergeCopy {
  const marked = withConflictMarkers(change?.before ?? null, conflict, run.content);
  if (!marked) return { path: conflict.path, state: 'whole_file' };
  // Named after what it starts as, so that a later conflict in the same file gets a copy of its own.
  const folder = path.join(run.engine.store.dataFolder(run.id), 'merges', run.content.put(marked).slice(0, 8));
  const copy = path.join(folder, conflict.path);
  if (!fs.existsSync(copy)) {
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.writeFileSync(copy, marked);
  }
  const now = fs.readFileSync(copy);
  // The decoder drops a byte order mark, which an editor may have put before the first marker.
  const lines = new TextDecoder().decode(now).split('\n');
  const line = lines.findIndex((text) => MARKER.test(text)) + 1;
  if (line === 0) return { path: conflict.path, state: 'merged', copy };
  return { path: conflict.path, state: now.equals(marked) ? 'untouched' : 'partly_merged', copy, line };
}
