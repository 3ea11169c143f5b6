import { leaveProject } from '../../runner/scheduling/claims';
import { STOPPED } from '../../runner/endings';
import { recoverProject } from '../../runner/project/landing';
import { RunContext } from '../../runner/run-context';
import type { Engine } from '../../runner/engine';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { action, change, onWorkflow } from '../action';
import { ownWorkflow, refuseFromInsideRun } from '../refusals';
import { isRunnerAlive } from '../look/observe';
import { projectFolder, repo } from '../inputs/project-folder';
import { halt } from './run';

/** Stops everything, and lets go of inline claims too, so that no attempt is left open. */
async function windDown(engine: Engine, id: string, last?: WorkflowEvent): Promise<void> {
  refuseFromInsideRun(engine);
  await halt(engine, id, last);
  const run = new RunContext(engine, engine.store.journal(id));
  await run.journal.change(({ open }) =>
    Array.from(open, (attempt) => ({
      type: 'attempt_ended',
      attempt: attempt.id,
      ...STOPPED,
    })),
  );
  await recoverProject(run);
  await leaveProject(run);
}

/** Ends a workflow for good. What has landed stays, and can still be undone. */
export const abort = action(onWorkflow, async (engine, { id }) => {
  const { status } = ownWorkflow(engine, id);
  if (status === 'completed') throw new Refusal(`Workflow ${id} is completed, so there is nothing to abort.`);
  await windDown(engine, id, status === 'aborted' ? undefined : { type: 'aborted' });
  return { id };
});

/** Deletes a workflow with its logs and kept patches, also one that cannot be read. The project is not touched. */
export const remove = action(onWorkflow, async (engine, { id }) => {
  const { store, catalog } = engine;
  const unreadable = store.has(id) && 'error' in catalog.read(store.journalFile(id));
  if (!unreadable) await windDown(engine, ownWorkflow(engine, id).id);
  store.remove(id);
  return { id };
});

/** Points a workflow at the place that its project has moved to. */
export const move = action({ ...onWorkflow, repo }, async (engine, input) => {
  const folder = projectFolder(input.repo);
  const workflow = ownWorkflow(engine, input.id);
  if (folder === workflow.repo) return { id: input.id };
  if (isRunnerAlive(engine, workflow)) throw new Refusal(`Workflow ${input.id} is running. Stop it first.`);
  // Lanes belong to the old place, so the work in them is taken out first.
  await windDown(engine, input.id);
  return change(engine, input, () => [{ type: 'moved', repo: folder }]);
});
