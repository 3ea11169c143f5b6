// What `list` and `status` answer, apart from those actions' input schemas: the command line calls these directly,
// since loading zod would double the time that they take.
import type { Engine } from '../../runner/engine';
import { storedSummaries, type Listing } from '../../store/summaries';
import { workflowView, type WorkflowView } from '../../view/workflow-view';
import { observe } from './observe';

/** Every workflow, the newest first, then the files that cannot be read. */
export function listings({ store, catalog }: Engine): Listing[] {
  const createdAt = (listing: Listing) => ('id' in listing ? listing.created_at : 0);
  return storedSummaries(store, catalog).sort((a, b) => createdAt(b) - createdAt(a));
}

export async function viewOf(engine: Engine, id: string): Promise<WorkflowView> {
  const workflow = engine.catalog.workflow(id);
  return workflowView(workflow, await observe(engine, workflow));
}
