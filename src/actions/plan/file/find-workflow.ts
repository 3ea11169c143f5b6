import fs from 'node:fs';
import path from 'node:path';
import type { Draft } from '../../../workflow/plan';
import type { PlanSource } from '../../../workflow/plan-source';
import type { Workflow } from '../../../workflow/state';
import { isAlike, pairTasks, writtenUnits } from './pairing';
import { isUntouched } from './reread';

/** Whether a plan is the one that a workflow was read from, perhaps edited since. */
export function isPlanOf(workflow: Workflow, source: PlanSource, draft: Draft): boolean {
  const known = workflow.planSource;
  const written = writtenUnits(workflow).filter((unit) => unit.written.edit !== 'removed');
  if (written.length === 0 || (known && known.tag !== source.tag)) return false;
  const isSameFile = source.path !== undefined && known?.path === source.path;
  if (isSameFile && isUntouched(workflow)) return true;
  // A workflow whose own file is still there belongs to that file. Any other is known by its title and its tasks.
  const hasOtherFile = known?.path !== undefined && fs.existsSync(path.resolve(workflow.repo, known.path));
  if (!isSameFile && hasOtherFile) return false;

  const pairs = [...pairTasks(workflow, draft.units)];
  const shared = pairs.filter(([task, unit]) => isAlike(unit.written.spec, task)).length;
  const sharesMost = shared * 2 > Math.min(written.length, draft.units.length);
  const sharesTitle = workflow.writtenPlan?.title === draft.title;
  // A file that was emptied and filled with the next feature is a new plan.
  return isSameFile ? sharesMost || (sharesTitle && pairs.length > 0) : sharesMost && sharesTitle;
}
