import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { hasPendingLanding, land, recoverLanding } from '../../lanes/landing/landing';
import { withLock } from '../../store/lock';
import type { WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import type { Workflow } from '../../workflow/state';
import type { RunContext } from '../run-context';

/** Holds the project's landing lock, after rolling back any landing that a crash cut short, whichever workflow's. */
function whileLanding<Result>(
  { project, engine: { store } }: RunContext,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLock(path.join(project.folder, 'landing.lock'), async () => {
    await recoverLanding(project, (landing) => {
      const [id = ''] = landing.split('-');
      return store.has(id) && store.journal(id).read().landings.has(landing);
    });
    return work();
  });
}

/** Makes sure that the real folder holds no half of a patch. */
export async function recoverProject(run: RunContext): Promise<void> {
  if (hasPendingLanding(run.project)) await whileLanding(run, () => Promise.resolve());
}

/**
 * Writes a patch into the real folder and records its events, both or neither.
 * False if one of its files has changed since the patch was rebased.
 */
export function landAndRecord(
  run: RunContext,
  patch: Patch,
  events: (workflow: Workflow, landing: string) => WorkflowEvent[],
): Promise<boolean> {
  const id = `${run.id}-${randomUUID()}`;
  const commit = async () => {
    await run.journal.change((workflow) => events(workflow, id));
  };
  return whileLanding(run, () => land(run.project, patch, run.content, { id, commit }));
}
