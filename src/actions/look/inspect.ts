import * as z from 'zod';
import { readActivity } from '../../agents/activity';
import { netChanges } from '../../commits/replay';
import { unifiedDiff } from '../../lanes/capture/diff';
import { stdinFile } from '../../process/launch';
import { maskFor } from '../../runner/project/mask';
import { readText } from '../../store/files';
import { isRunnerAlive } from '../../store/lease';
import { historyOf, type HistoryEntry } from '../../view/history';
import type { LogView } from '../../view/log';
import { NOTHING_OBSERVED } from '../../view/observations';
import { attemptSummary, runView } from '../../view/unit-detail';
import { InputError } from '../../workflow/errors';
import { unitOf, type Attempt, type UnitState } from '../../workflow/state';
import { keptChanges, landedInOrder } from '../../workflow/changes';
import { attemptsToBuildOn } from '../../workflow/kept-work';
import { action, onUnit, onWorkflow } from '../action';
import { ownWorkflow } from '../refusals';
import { detailOf, outputReader } from './observe';

/** All that is known of one unit. */
export const show = action(onUnit, (engine, { id, unit }) => detailOf(engine, id, unit));

export const history = action(onWorkflow, (engine, { id }) => {
  const entries: HistoryEntry[] = [];
  ownWorkflow(engine, id);
  engine.store.replay(id, (change, workflow) => historyOf(change, workflow).forEach((entry) => entries.push(entry)));
  return entries;
});

export const timeline = action(onWorkflow, (engine, { id }) => {
  const workflow = engine.catalog.workflow(id);
  const seen = { ...NOTHING_OBSERVED, runnerAlive: isRunnerAlive(engine, workflow) };
  return workflow.attempts.map((attempt) => attemptSummary(workflow, attempt, seen));
});

/** The brief and the end of the agent's output, for the last attempt of a unit or planning job, or an earlier one. */
export const log = action({ ...onUnit, attempt: z.int().positive().optional() }, (engine, input): LogView => {
  const workflow = ownWorkflow(engine, input.id);
  const { attempts } = workflow.units.get(input.unit) ?? workflow.jobs.get(input.unit) ?? unitOf(workflow, input.unit);
  const attempt = attempts.findLast(({ number }) => number === (input.attempt ?? number));
  if (!attempt && input.attempt) throw new InputError(`"${input.unit}" has no attempt ${input.attempt}.`);
  if (!attempt) return { attempt: null, folder: null, brief: '', activity: [], commands: [] };

  const folder = engine.store.attemptFolder(workflow.id, attempt.id);
  const mask = maskFor(engine, workflow.repo);
  const { host } = attempt.route;
  const outputOf = outputReader(engine, workflow);
  const runs = [attempt.proof?.setup, attempt.proof?.positive, attempt.proof?.negative].filter(
    (run) => run !== undefined,
  );
  return {
    attempt: attempt.number,
    folder,
    brief: mask(readText(stdinFile(folder)) ?? ''),
    activity: readActivity(host, folder).map(mask),
    commands: runs.map((run) => runView(run, outputOf)),
  };
});

/** An undone unit shows what was taken out, until it is retried. */
function attemptsNotLanded(unit: UnitState): Attempt[] {
  if (unit.resolution === 'done') return [];
  return unit.hold?.kind === 'undone' ? unit.attempts : attemptsToBuildOn(unit);
}

const ofUnitOrAll = { ...onWorkflow, unit: onUnit.unit.optional() };

/** What a workflow or a unit has landed; for a unit that is not done, its last attempt's work, unless that was set aside. */
export const changes = action(ofUnitOrAll, (engine, input) => {
  const workflow = ownWorkflow(engine, input.id);
  const content = engine.store.content(workflow.id);
  const unit = input.unit === undefined ? undefined : unitOf(workflow, input.unit);
  const attempts = unit ? attemptsNotLanded(unit) : [];
  const last = attempts.findLast((each) => keptChanges(each).some((ref) => ref.files.length > 0));
  const refs = last ? keptChanges(last) : landedInOrder(unit ? [unit] : [...workflow.units.values()]);
  const patches = refs.map((ref) => content.getPatch(ref));
  return { landed: !last, patch: netChanges(patches, content) };
});

export const diff = action(
  { ...ofUnitOrAll, binary: z.boolean().optional().describe('Include binary files, for git apply') },
  async (engine, { binary, ...input }) => {
    const { landed, patch } = await changes.perform(engine, input);
    const mask = maskFor(engine, ownWorkflow(engine, input.id).repo);
    const exact = unifiedDiff(patch, engine.store.content(input.id), { binary });
    const shown = mask(exact);
    const workflow = ownWorkflow(engine, input.id);
    const units = input.unit === undefined ? [...workflow.units.values()] : [unitOf(workflow, input.unit)];
    return {
      landed,
      files: [...new Set(patch.map((change) => change.path))],
      diff: shown,
      masked: shown !== exact,
      untested: units.flatMap(({ probes }) => probes?.untested ?? []),
    };
  },
);
