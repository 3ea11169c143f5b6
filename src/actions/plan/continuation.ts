// Carrying an Agent Coordinator workflow on as a Baton one. Until the user approves that, the original is what counts.
import { hash } from 'node:crypto';
import * as z from 'zod';
import { continueCoordinator } from '../../formats/coordinator';
import type { Engine } from '../../runner/engine';
import { isFolder } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import type { Draft } from '../../workflow/plan';
import { openJobs, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { action, change, onWorkflow } from '../action';
import { projectFolder, repo } from '../inputs/project-folder';
import { checksOfNew } from './checks';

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

/** To know a plan again. Open launches are part of it, since the user vouched only for those that were open then. */
export const digestOf = (draft: Draft, openLaunches: string[] = []) =>
  hash('sha256', [JSON.stringify(draft), ...openLaunches].join());

function continuationOf({ catalog }: Engine, id: string): Workflow | undefined {
  const all = catalog.workflows().filter(({ continues, phase }) => continues === id && phase !== 'aborted');
  return all.find(({ approval }) => approval) ?? all[0];
}

function continuedNow(original: Workflow) {
  const { draft, openLaunches } = continueCoordinator(original);
  return { draft, openLaunches, digest: digestOf(draft, openLaunches) };
}

/** Brings a draft that carries a document on up to date with that document, which its own tool may still be running. */
export async function followOriginal(engine: Engine, id: string, confirmed?: boolean): Promise<void> {
  const { continues, approval } = engine.catalog.workflow(id);
  if (continues === undefined || approval) return;
  const original = engine.catalog.workflows().find((each) => each.source === 'coordinator' && each.id === continues);
  if (!original) return;
  const { draft, openLaunches, digest } = continuedNow(original);
  await change(engine, { id }, (workflow) => {
    if (workflow.approval || workflow.digest === digest) return [];
    if (openJobs(workflow).length > 0) throw new Refusal(`${continues} has changed. Stop ${id}, and run it again.`);
    if (openLaunches.length > 0 && !confirmed)
      throw new Refusal(
        `Agent Coordinator has launches open for ${listed(openLaunches)}. Run ${continues} once they have ended.`,
      );
    return [{ type: 'redrafted', draft, digest }];
  });
}

/** What to tell the user before continuing an Agent Coordinator workflow. With `continued_as` there is nothing to ask. */
export const previewContinuation = action(onWorkflow, (engine, { id }) => {
  const workflow = engine.catalog.workflow(id);
  const continuation = continuationOf(engine, id);
  return {
    continued_as: continuation?.approval && continuation.id,
    open_launches: continueCoordinator(workflow).openLaunches,
    /** Absent if that folder is not on this machine. */
    repo: [continuation?.repo, workflow.repo].find((folder) => folder !== undefined && isFolder(folder)),
  };
});

/** Carries an Agent Coordinator workflow on as a Baton one, once. Its own document is left as it is. */
export const continueWorkflow = action(
  { ...onWorkflow, repo: repo.optional(), launches_ended: launchesEnded },
  async (engine, input) => {
    const workflow = engine.catalog.workflow(input.id);
    if (workflow.source === 'baton') return { id: workflow.id };
    const known = continuationOf(engine, input.id);
    if (known?.approval) return { id: known.id };

    const { draft, openLaunches, digest } = continuedNow(workflow);
    requireEnded(openLaunches, input.launches_ended);
    if (known) {
      await followOriginal(engine, known.id, input.launches_ended);
      return { id: known.id };
    }
    if (input.repo === undefined && !isFolder(workflow.repo))
      throw new Refusal(`Its folder, ${workflow.repo}, is not on this machine. Name the folder with --repo.`);
    const folder = projectFolder(input.repo ?? workflow.repo);
    const checks = await checksOfNew(engine, folder, draft);
    return { id: (await engine.store.create({ repo: folder, checks, draft, digest, continues: workflow.id })).id };
  },
  { outsideRun: true },
);
