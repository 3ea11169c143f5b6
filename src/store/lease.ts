// A runner takes its lease before `started` is recorded, and gives it up after `stopped` or `completed` is. Readers
// take no lock, so they may see the journal and the lease at different moments.
import { orElse } from '../workflow/errors';
import { wantsRunner, type Workflow } from '../workflow/state';
import { lockHolder } from './lock';
import type { Store } from './store';

export const isLeaseHeld = (store: Store, id: string) => lockHolder(store.lease(id)) !== undefined;

/** Whether a runner is at work. If one has begun or ended since `workflow` was read, that is brought up to date. */
export function isRunnerAlive({ store }: { store: Store }, workflow: Workflow): boolean {
  const { source, id, phase, revision } = workflow;
  if (source !== 'baton') return false;
  const isHeld = isLeaseHeld(store, id);
  if (isHeld && phase !== 'stopped' && phase !== 'completed') return true;
  if (!isHeld && !wantsRunner(workflow)) return false;
  // The two disagree. If the journal has no later word, the runner has died, or is only about to take over or let go.
  const latest = orElse(() => store.journal(id).read(), workflow);
  return latest.revision !== revision && isRunnerAlive({ store }, latest);
}
