// Carrying an Agent Coordinator workflow on as a Baton one.
import * as z from 'zod';
import { continueCoordinator } from '../../formats/coordinator';
import type { Engine } from '../../runner/engine';
import { isFolder } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import type { Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { action, onWorkflow } from '../action';
import { projectFolder, repo } from '../inputs/project-folder';

export const launchesEnded = z
  .boolean()
  .optional()
  .describe("The user's word that launches still open in Agent Coordinator have ended");

export function requireEnded(openLaunches: string[], confirmed: boolean | undefined): void {
  if (openLaunches.length === 0 || confirmed) return;
  throw new Refusal(
    `Agent Coordinator still has launches open for ${listed(openLaunches)}. Once they have ended, say so with --launches-ended.`,
  );
}

function continuationOf({ catalog }: Engine, id: string): Workflow | undefined {
  return catalog.workflows().find(({ continues, status }) => continues === id && status !== 'aborted');
}

/** What to tell the user before continuing an Agent Coordinator workflow. With `continued_as` there is nothing to ask. */
export const previewContinuation = action(onWorkflow, (engine, { id }) => {
  const workflow = engine.catalog.workflow(id);
  return {
    continued_as: continuationOf(engine, id)?.id,
    open_launches: continueCoordinator(workflow).openLaunches,
    /** Absent if that folder is not on this machine. */
    repo: isFolder(workflow.repo) ? workflow.repo : undefined,
  };
});

/** Carries an Agent Coordinator workflow on as a Baton one, once. Its own document is left as it is. */
export const continueWorkflow = action(
  { ...onWorkflow, repo: repo.optional(), launches_ended: launchesEnded },
  async (engine, input) => {
    const workflow = engine.catalog.workflow(input.id);
    const known = workflow.source === 'baton' ? workflow : continuationOf(engine, input.id);
    if (known) return { id: known.id };
    const { draft, openLaunches } = continueCoordinator(workflow);
    requireEnded(openLaunches, input.launches_ended);
    if (input.repo === undefined && !isFolder(workflow.repo)) {
      throw new Refusal(`Its folder, ${workflow.repo}, is not on this machine. Name the folder with --repo.`);
    }
    return {
      id: (
        await engine.store.create({ repo: projectFolder(input.repo ?? workflow.repo), draft, continues: workflow.id })
      ).id,
    };
  },
);
