import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { continueCoordinator } from '../formats/coordinator';
import { MAX_PLAN_BYTES } from '../formats/limits';
import { readPlan } from '../formats/read-plan';
import { unservedRequirementsOf } from '../playbook/closeout';
import type { Engine } from '../runner/engine';
import { isFolder, namesIn } from '../store/files';
import { InputError, Refusal, hasCode, messageOf } from '../workflow/errors';
import type { Workflow } from '../workflow/state';
import { listed } from '../workflow/words';
import { action, onWorkflow } from './action';
import { projectFolder, repo } from './project-folder';

const launchesEnded = z
  .boolean()
  .optional()
  .describe("The user's word that launches still open in Agent Coordinator have ended");

/** Makes a draft from a plan in any supported format. It runs nothing, and never changes the file. */
export const add = action(
  {
    repo,
    file: z.string().optional().describe('The plan file'),
    text: z.string().optional().describe('The plan itself, in place of a file'),
    tag: z.string().optional().describe('Which tag of a Task Master file to read'),
    launches_ended: launchesEnded,
    resume: z.boolean().optional().describe('If this very plan is unfinished in this folder, return that workflow'),
  },
  (engine, input) => {
    const { file = 'plan', tag } = input;
    if (input.file === undefined && input.text === undefined)
      throw new InputError('Give a plan, as a file or as text.');
    const folder = projectFolder(input.repo);
    const { format, draft, warnings, coordinator } = readPlan(input.text ?? readPlanFile(file), file, { tag });
    const digest = createHash('sha256').update(JSON.stringify(draft)).digest('hex');
    const known =
      input.resume &&
      engine.catalog
        .workflows()
        .find((each) => each.digest === digest && each.repo === folder && isWorthResuming(each));
    if (known)
      return {
        id: known.id,
        format,
        warnings: [`This plan is unfinished as workflow ${known.id}, which goes on. To start afresh, use baton add.`],
      };

    if (coordinator) requireEnded(coordinator.openLaunches, input.launches_ended);
    const { id } = engine.store.create({ repo: folder, draft, digest, continues: coordinator?.id });
    const unserved = unservedRequirementsOf(draft.requirements, draft.units);
    const open =
      unserved.length > 0
        ? [`No unit serves ${listed(unserved)}, so the workflow cannot complete until one does.`]
        : [];
    return { id, format, warnings: [...warnings, ...open] };
  },
);

/** The launches that the user must say have ended before this plan can be added. */
export const openLaunchesIn = action(
  { file: z.string(), text: z.string().optional(), tag: z.string().optional() },
  (_, { file, text, tag }) => readPlan(text ?? readPlanFile(file), file, { tag }).coordinator?.openLaunches ?? [],
);

/** One that stopped with nothing but failures has nothing to lose by starting again. */
function isWorthResuming({ status, attempts }: Workflow): boolean {
  if (status === 'stopped') return attempts.some(({ end }) => end?.outcome !== 'failed');
  return status !== 'completed' && status !== 'aborted';
}

function readPlanFile(file: string): string {
  try {
    if (fs.statSync(file).size > MAX_PLAN_BYTES)
      throw new Error(`it is larger than the limit of ${MAX_PLAN_BYTES >> 20} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(file));
  } catch (error) {
    const known = [
      hasCode(error, 'ENOENT') && 'there is no such file',
      hasCode(error, 'EISDIR') && 'it is a folder',
      hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') && 'it is not UTF-8 text. Save it as UTF-8',
    ];
    throw new InputError(`${file} cannot be read: ${known.find(Boolean) || messageOf(error)}.`);
  }
}

function requireEnded(openLaunches: string[], confirmed: boolean | undefined): void {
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
  (engine, input) => {
    const workflow = engine.catalog.workflow(input.id);
    const known = workflow.source === 'baton' ? workflow : continuationOf(engine, input.id);
    if (known) return { id: known.id };
    const { draft, openLaunches } = continueCoordinator(workflow);
    requireEnded(openLaunches, input.launches_ended);
    if (input.repo === undefined && !isFolder(workflow.repo)) {
      throw new Refusal(`Its folder, ${workflow.repo}, is not on this machine. Name the folder with --repo.`);
    }
    return {
      id: engine.store.create({ repo: projectFolder(input.repo ?? workflow.repo), draft, continues: workflow.id }).id,
    };
  },
);

/** Copies the example shop into a new folder, and adds its plan. With no account, a scripted agent can run it. */
export const example = action({ folder: z.string() }, (engine, input) => {
  const source = path.join(engine.dist, '..', 'example');
  if (namesIn(input.folder).length > 0) throw new InputError(`${input.folder} is not empty. Name a new folder.`);
  fs.cpSync(path.join(source, 'shop'), input.folder, { recursive: true });
  const file = path.join(input.folder, 'saved-searches.baton.json');
  const agentCommand = `node "${path.join(source, 'scripted-agent.mjs')}"`;
  const fallbackAgent = {
    hosts: ['command' as const],
    named: true,
    agentCommand,
    agentLabel: 'Scripted agent (no model)',
  };
  const { id, repo: folder } = engine.store.create({
    repo: projectFolder(input.folder),
    draft: readPlan(readPlanFile(file), file).draft,
    fallbackAgent,
  });
  return { id, folder };
});
