import type { Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';

/** Whether its task list had a task open when Baton last read it, and that task is done now. */
export function hasTasksToTick({ planSource, units }: Workflow): boolean {
  if (!planSource?.isTaskList || planSource.path === undefined) return false;
  return [...units.values()].some(({ resolution, written }) => resolution === 'done' && written && !written.spec.prior);
}

export function tickedText({ file, ticked, unticked }: { file: string; ticked: string[]; unticked: string[] }): string {
  const done =
    ticked.length > 0 ? `Ticked ${count(ticked.length, 'task')} off in ${file}.` : `Ticked nothing in ${file}.`;
  return unticked.length > 0 ? `${done} These are done, and have no box or status there: ${listed(unticked)}.` : done;
}
