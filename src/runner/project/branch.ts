// Work belongs to the branch on which it began. After a switch it neither starts nor lands.
import { currentBranch } from '../../lanes/git/repository';
import type { ReasonOf } from '../../workflow/reasons';
import type { RunContext } from '../run-context';

/** Ties the workflow to the branch that is checked out, unless it is tied already. */
export async function noteBranch(run: RunContext): Promise<void> {
  if (run.workflow.branch?.isBinding) return;
  const branch = await currentBranch(run.project.root);
  if (branch === undefined) return;
  await run.journal.change((workflow) => (workflow.branch?.isBinding ? [] : [{ type: 'branch_set', branch }]));
}

/** Set while another branch than the workflow's is checked out. */
export async function otherBranch(run: RunContext): Promise<ReasonOf<'other_branch'> | undefined> {
  const own = run.workflow.branch;
  if (!own?.isBinding) return undefined;
  const current = await currentBranch(run.project.root);
  return current === undefined || current === own.name ? undefined : { kind: 'other_branch', own: own.name, current };
}
