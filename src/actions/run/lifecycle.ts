// Stopping a workflow, for now or for good.
import { setTimeout as sleep } from 'node:timers/promises';
import { currentBranch } from '../../lanes/git/repository';
import { endTagged } from '../../process/tree';
import { ended, endingFor } from '../../runner/attempt/conclude';
import type { Engine } from '../../runner/engine';
import { recoverProject } from '../../runner/project/landing';
import { RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { leaveProject } from '../../runner/scheduling/claims';
import { isLeaseHeld, isRunnerAlive } from '../../store/lease';
import { Refusal, messageOf } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { isOver, wantsRunner, type Workflow } from '../../workflow/state';
import { SLOW_CHANGE, action, change, onWorkflow } from '../action';
import { projectFolder, repo } from '../inputs/project-folder';
import { ownWorkflow } from '../refusals';

// Agents get 3 s between SIGTERM and SIGKILL. A runner that takes much longer is not listening.
const RUNNER_PATIENCE_MS = 4000;
const GIVE_UP_MS = 60_000;

/** Records why, ends every agent and command of a workflow, keeps their work, and resolves when they are gone. */
async function halt(engine: Engine, id: string, why: (workflow: Workflow) => WorkflowEvent[]): Promise<void> {
  const { store } = engine;
  // With no live runner, this process becomes one that finds itself unwanted, and winds the attempts up.
  await submit(engine, id, { events: why });
  // The commands of `prove`, `finish` and the like, whose processes see the journal and give no verdict.
  await endTagged(store.processTag(id, 'action'));

  const isWindingUp = (workflow: Workflow) => isLeaseHeld(store, id) && !wantsRunner(workflow);
  const began = Date.now();
  for (let forced = false; isWindingUp(store.journal(id).read()); await sleep(20)) {
    const waited = Date.now() - began;
    if (waited > GIVE_UP_MS) throw new Refusal(`The agents of ${id} are stopped, but its runner does not answer.`);
    if (waited < RUNNER_PATIENCE_MS || forced) continue;
    await endTagged(store.processTag(id));
    forced = true;
  }
}

const isUnreadable = ({ store, catalog }: Engine, id: string) =>
  store.has(id) && 'error' in catalog.read(store.journalFile(id));

/** Pauses a workflow. Attempts that are cut short are not counted, and Resume goes on from there. */
export const stop = action(
  onWorkflow,
  async (engine, { id }) => {
    try {
      await halt(engine, ownWorkflow(engine, id).id, () => [{ type: 'paused' }]);
    } catch (error) {
      // A full disk or a damaged journal must not keep the agents spending.
      await endTagged(engine.store.processTag(id));
      if (!isUnreadable(engine, id)) throw error;
      throw new Refusal(`The agents of ${id} are stopped, but its journal cannot be read. ${messageOf(error)}`);
    }
    return { id };
  },
  { ownProcess: 'blocks' },
);

/** Stops everything, and lets go of inline claims too, so that no attempt is left open. */
async function windDown(engine: Engine, id: string, why: (workflow: Workflow) => WorkflowEvent[]): Promise<void> {
  await halt(engine, id, why);
  const run = new RunContext(engine, engine.store.journal(id));
  await run.journal.change(({ open }) =>
    Array.from(open, (attempt) => ended(attempt.id, endingFor({ kind: 'stopped' }))),
  );
  await recoverProject(run);
  await leaveProject(run);
}

const abortUnlessOver = (workflow: Workflow): WorkflowEvent[] => (isOver(workflow) ? [] : [{ type: 'aborted' }]);

/** Ends a workflow for good. What has landed stays, and can still be undone. */
export const abort = action(
  onWorkflow,
  async (engine, { id }) => {
    if (ownWorkflow(engine, id).phase === 'completed')
      throw new Refusal(`Workflow ${id} is completed, so there is nothing to abort.`);
    await windDown(engine, id, abortUnlessOver);
    return { id };
  },
  SLOW_CHANGE,
);

/** Deletes a workflow with its logs and kept patches, also one that cannot be read. The project is not touched. */
export const remove = action(
  onWorkflow,
  async (engine, { id }) => {
    if (!isUnreadable(engine, id)) await windDown(engine, ownWorkflow(engine, id).id, abortUnlessOver);
    engine.store.remove(id);
    return { id };
  },
  SLOW_CHANGE,
);

/** Points a workflow at the place that its project has moved to, and at the branch that is checked out there. */
export const move = action(
  { ...onWorkflow, repo },
  async (engine, input) => {
    const folder = projectFolder(input.repo);
    const workflow = ownWorkflow(engine, input.id);
    const branch = workflow.branch && (await currentBranch(folder));
    const onBranch: WorkflowEvent[] =
      branch && branch !== workflow.branch?.name ? [{ type: 'branch_set', branch }] : [];
    if (folder === workflow.repo) return change(engine, input, () => onBranch);
    if (isRunnerAlive(engine, workflow)) throw new Refusal(`Workflow ${input.id} is running. Stop it first.`);
    // Lanes belong to the old place, so the work in them is taken out first.
    await windDown(engine, input.id, (latest) => (wantsRunner(latest) ? [{ type: 'paused' }] : []));
    return change(engine, input, () => [{ type: 'moved', repo: folder }, ...onBranch]);
  },
  SLOW_CHANGE,
);
