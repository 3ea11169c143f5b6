import * as z from 'zod';
import { readPlan } from '../../formats/read-plan';
import { unservedRequirementsOf } from '../../playbook/closeout';
import { InputError } from '../../workflow/errors';
import { isOver, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { action } from '../action';
import { digestOf, launchesEnded, requireEnded } from './continuation';
import { projectFolder, repo } from '../inputs/project-folder';
import { readInput } from '../inputs/read-input';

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
  async (engine, input) => {
    const { file = 'plan', tag } = input;
    if (input.file === undefined && input.text === undefined)
      throw new InputError('Give a plan, as a file or as text.');
    const folder = projectFolder(input.repo);
    const { format, draft, warnings, coordinator } = readPlan(input.text ?? readInput(file), file, { tag });
    const digest = digestOf(draft, coordinator?.openLaunches);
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
    const { id } = await engine.store.create({ repo: folder, draft, digest, continues: coordinator?.id });
    const unserved = unservedRequirementsOf(draft.requirements, draft.units);
    const open =
      unserved.length > 0
        ? [`No unit serves ${listed(unserved)}, so the workflow cannot complete until one does.`]
        : [];
    return { id, format, warnings: [...warnings, ...open] };
  },
  { outsideRun: true, ownProcess: 'blocks' },
);

/** The launches that the user must say have ended before this plan can be added. */
export const openLaunchesIn = action(
  { file: z.string(), text: z.string().optional(), tag: z.string().optional() },
  (_, { file, text, tag }) => readPlan(text ?? readInput(file), file, { tag }).coordinator?.openLaunches ?? [],
  { ownProcess: 'blocks' },
);

/** One that stopped with nothing but failures has nothing to lose by starting again. */
function isWorthResuming(workflow: Workflow): boolean {
  const { phase, attempts } = workflow;
  if (phase === 'stopped' && attempts.length > 0) return attempts.some(({ end }) => end?.outcome !== 'failed');
  return !isOver(workflow);
}
