import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { readPlan } from '../../formats/read-plan';
import { unservedRequirementsOf } from '../../playbook/closeout';
import type { Engine } from '../../runner/engine';
import { InputError } from '../../workflow/errors';
import { standingOf } from '../../workflow/readiness';
import type { Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { SLOW_CHANGE, action, edit } from '../action';
import { projectFolder, repo } from '../inputs/project-folder';
import { retried } from '../settle/retry';
import { checksChange, checksInput, checksOfNew } from './checks';
import { digestOf, launchesEnded, requireEnded } from './continuation';
import { requestFrom } from './document';
import { isPlanOf } from './file/find-workflow';
import { planPathOf, readPlanAt, sourceOf, storedPathOf } from './file/read';
import { editsText, reread, type NewReading } from './file/reread';

const planInputs = {
  file: z.string().optional().describe('The plan file, or a folder of Backlog.md tasks'),
  text: z.string().optional().describe('The plan itself, in place of a file'),
  tag: z.string().optional().describe('Which tag of a Task Master file to read'),
};

function planIn({ file, text, tag }: z.output<z.ZodObject<typeof planInputs>>) {
  if (text !== undefined) return { ...readPlan(text, file ?? 'plan', { tag }), file: undefined };
  if (file === undefined) throw new InputError('Give a plan, as a file or as text.');
  const found = planPathOf(file);
  return { ...readPlanAt(found, tag), file: found };
}

interface Added {
  id: string;
  format: string;
  /** `finished`: its workflow was completed, and the plan asks for nothing more. */
  outcome: 'created' | 'continued' | 'finished';
  warnings: string[];
}

/** Makes a draft from a plan in any supported format. It runs nothing, and never changes the file. */
export const add = action(
  {
    repo,
    ...planInputs,
    launches_ended: launchesEnded,
    checks: checksInput,
    resume: z
      .boolean()
      .optional()
      .describe('If this plan has a workflow in this folder, bring that up to date instead'),
    document: z.string().optional().describe('The text that the plan was written from, which every agent then gets'),
  },
  async (engine, input): Promise<Added> => {
    const folder = projectFolder(input.repo);
    const plan = planIn(input);
    const { format, draft, warnings, coordinator } = plan;
    const digest = digestOf(draft, coordinator?.openLaunches);
    const source = sourceOf(plan, plan.file && storedPathOf(folder, plan.file));

    const isOwn = (each: Workflow) => each.digest === digest || (!coordinator && isPlanOf(each, source, draft));
    const here = input.resume ? engine.catalog.workflows().filter((each) => each.repo === folder) : [];
    const known = here.find((each) => each.source === 'baton' && each.phase !== 'aborted' && isOwn(each));
    if (known) return goOnWith(engine, known, { draft, source, digest }, warnings);

    if (coordinator) requireEnded(coordinator.openLaunches, input.launches_ended);
    const request = input.document === undefined ? undefined : requestFrom({ text: input.document }).request;
    const checks = await checksOfNew(engine, folder, draft, input.checks);
    const { id } = await engine.store.create({
      repo: folder,
      checks,
      draft,
      digest,
      source,
      request,
      continues: coordinator?.id,
    });
    const unserved = unservedRequirementsOf(draft.requirements, draft.units);
    const open =
      unserved.length > 0
        ? [`No unit serves ${listed(unserved)}, so the workflow cannot complete until one does.`]
        : [];
    const unreadable = input.resume ? unreadableJournals(engine, 0, 'this new one does its work again') : [];
    return { id, format, outcome: 'created', warnings: [...unreadable, ...warnings, ...open] };
  },
  SLOW_CHANGE,
);

/**
 * Warns of those that were written after `since`. Nothing says which plan such a journal belongs to, so it may be the
 * one that the user meant to continue.
 */
function unreadableJournals({ store, catalog }: Engine, since: number, consequence: string): string[] {
  const isRecent = (file: string) => (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since;
  const entries = store.ids().map((id) => catalog.read(store.journalFile(id)));
  return entries.flatMap((entry) =>
    'error' in entry && isRecent(entry.file) ? `${entry.error} If that was this plan's workflow, ${consequence}.` : [],
  );
}

async function goOnWith(
  engine: Engine,
  { id, digest, createdAt, repo: folder }: Workflow,
  reading: NewReading,
  warnings: string[],
): Promise<Added> {
  // Those of an unchanged file have been seen.
  const told = digest === reading.digest ? [] : [...warnings];
  const usualChecks = await checksOfNew(engine, folder, reading.draft);
  await edit(engine, { id }, (workflow) => {
    const { events, edits } = reread(workflow, reading);
    told.unshift(...editsText(edits));
    const hasOtherChecks = !isDeepStrictEqual(reading.draft.checks, workflow.plan.checks);
    return [...events, ...(hasOtherChecks ? checksChange(workflow, usualChecks) : [])];
  });
  await edit(engine, { id }, retriesIfAllFailed);
  const outcome = engine.catalog.workflow(id).phase === 'completed' ? 'finished' : 'continued';
  const unreadable = unreadableJournals(engine, createdAt, `${id} is an older one, which knows nothing of its work`);
  return { id, format: reading.source.format, outcome, warnings: [...unreadable, ...told] };
}

/** Running a plan again that has had nothing but failures can only mean "try again". */
function retriesIfAllFailed(workflow: Workflow) {
  if (workflow.phase !== 'stopped' || workflow.attempts.some(({ end }) => end?.outcome !== 'failed')) return [];
  return [...workflow.units.values()].flatMap((unit) =>
    standingOf(workflow, unit).status === 'failed' ? retried(unit) : [],
  );
}

/** The launches that the user must say have ended before this plan can be added. */
export const openLaunchesIn = action(planInputs, (_, input) => planIn(input).coordinator?.openLaunches ?? [], {
  ownProcess: 'blocks',
});
