import { workflowSummary, workflowView, type WorkflowSummary } from '../view/workflow-view';
import { action, onWorkflow } from './action';
import { isRunnerAlive, observe } from './observe';

export type Listing = WorkflowSummary | { file: string; error: string };

/** Every workflow, the newest first, then the files that cannot be read. */
export const list = action({}, (engine): Listing[] => {
  const entries = engine.catalog.entries();
  const workflows = entries.flatMap((entry) => ('workflow' in entry ? entry.workflow : []));
  return [
    ...workflows
      .sort((a, b) => b.createdAt - a.createdAt)
      .map((workflow) => workflowSummary(workflow, workflow.status === 'active' && isRunnerAlive(engine, workflow))),
    ...entries.filter((entry) => 'error' in entry),
  ];
});

export const status = action(onWorkflow, async (engine, { id }) => {
  const workflow = engine.catalog.workflow(id);
  return workflowView(workflow, await observe(engine, workflow));
});
