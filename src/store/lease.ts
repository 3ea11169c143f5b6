// A runner takes its lease before `started` is recorded, and gives it up after `stopped` or `completed` is. Readers
// take no lock, so they may see the journal and the lease at different moments.
import { orElse } from '../workflow/errors';
import { wantsRunner, type Workflow } from '../workflow/state';
import { lockHolder } from './lock';
import type { Store } from './store';

export const isLeaseHeld = (store: Store, id: string) => lockHolder(store.lease(id)) !== undefined;

/** Whether a runner is at work. If it has ended since `workflow` was read, `workflow` is brought up to date. */
export function isRunnerAlive({ store }: { store: Store }, workflow: Workflow): boolean {
  const { source, id, phase, revision } = workflow;
  if (source !== 'baton' || phase === 'stopped' || phase === 'completed') return false;
  if (isLeaseHeld(store, id)) return true;
  if (!wantsRunner(workflow)) return false;
  // Only a runner that has died leaves no last word in the journal.
  const latest = orElse(() => store.journal(id).read(), workflow);
  return latest.revision !== revision && isRunnerAlive({ store }, latest);
}
