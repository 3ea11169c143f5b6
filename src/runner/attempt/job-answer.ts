// What a planner's or an analyst's final message does to the workflow.
import '../../workflow/zod';
import * as z from 'zod';
import { parsePlanValue, parseUnitsValue, validOrThrow } from '../../formats/baton-plan';
import { citationText, citationsIn } from '../../playbook/findings';
import { adoptPlan, adoptRefinement, adoptSplit, keepWhole } from '../../playbook/planning';
import { planIn } from '../../playbook/result';
import { InputError } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { Answer } from '../../workflow/follow-ups';
import type { JobState, UnitState, Workflow } from '../../workflow/state';
import { clip, listed, oneLine } from '../../workflow/words';
import type { RunContext } from '../run-context';
import { checkCitations } from './citations';

// In characters. It goes into the journal.
const LONGEST_ANSWER = 60_000;

const text = z.string().trim().min(1).optional().catch(undefined);
/** What an agent may say in place of units. */
const insteadSchema = z.looseObject({ answer: text, indivisible: text });

/** The changes that a job's message asks for, and the job's end. Throws if the message is to be refused. */
export function jobOutcome(run: RunContext, workflow: Workflow, job: JobState, message: string): WorkflowEvent[] {
  const object = planIn(message, run.mask);
  if (!object) throw new InputError('The answer holds no complete JSON object with "units".');
  const { answer, indivisible, ...plan } = insteadSchema.parse(object);
  const given = [plan.units ?? []].flat().length;
  const end = { type: 'job_ended', job: job.id } as const;
  const [unit = ''] = job.units;

  switch (job.kind) {
    case 'plan': {
      if (answer && given === 0) return [{ ...end, answer: withCheckedCitations(run, answer) }];
      return [...adoptPlan(workflow, validOrThrow(parsePlanValue(plan)).plan, run.playbook), end];
    }
    case 'split':
      if (indivisible && given < 2) return [keepWhole(workflow, unit, clip(oneLine(indivisible), 600)), end];
      return [...adoptSplit(workflow, unit, unitsIn(plan.units), run.playbook), end];
    case 'refine':
      return [...adoptRefinement(workflow, job.units, unitsIn(plan.units), run.playbook), end];
  }
}

/** What an analyst made of a unit that its agent gave back: nothing, a rewrite or a split. Throws as `jobOutcome` does. */
export function revisionOutcome(
  run: RunContext,
  workflow: Workflow,
  unit: UnitState,
  message: string,
): WorkflowEvent[] {
  const units = unitsIn(planIn(message, run.mask)?.units ?? []);
  if (units.length === 0 || unit.resolution) return [];
  return units.length === 1
    ? adoptRefinement(workflow, [unit.spec.unit], units, run.playbook)
    : adoptSplit(workflow, unit.spec.unit, units, run.playbook);
}

const unitsIn = (value: unknown) => validOrThrow(parseUnitsValue(value)).units;

/** One wrong citation is marked for the reader. An answer with none that is right is not worth reading. */
function withCheckedCitations(run: RunContext, answer: string): Answer {
  const citations = citationsIn(answer);
  const { bad } = checkCitations(run.project.root, citations, () => false);
  const cited = [...new Set(citations.map(citationText))];
  if (cited.length > 0 && bad.length === cited.length)
    throw new InputError(`None of the places that the answer cites exists: ${listed(bad)}.`);
  return { text: clip(answer, LONGEST_ANSWER), citations: cited, badCitations: bad };
}
