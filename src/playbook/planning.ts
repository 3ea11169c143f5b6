import {
  addUnits,
  editableUnit,
  putUnits,
  refined,
  splitAncestors,
  splitUnit,
  MAX_SPLIT_DEPTH,
} from '../workflow/edits';
import { InputError } from '../workflow/errors';
import type { Job, WorkflowEvent } from '../workflow/events';
import { isWriter, lacksProof, type Plan, type Unit } from '../workflow/plan';
import { unfitness } from '../workflow/readiness';
import { roleOf } from '../workflow/roles';
import { wantsRunner, type Workflow } from '../workflow/state';
import { isTestFile } from '../workflow/test-files';
import { budgetSize } from './budget';
import { unservedRequirementsOf } from './closeout';
import { findSkill, type Playbook } from './rules';

/** A planning call may be corrected twice. */
export const JOB_ATTEMPTS = 3;
/** From a request to a draft in which every unit can run or has a question. */
export const PLANNING_CALLS = 10;
export const REFINE_BATCH = 10;

/** Takes the planner's plan. Limits, waivers and hosts are the user's to set, so any that it gave are left out. */
export function adoptPlan(workflow: Workflow, plan: Plan, playbook: Playbook): WorkflowEvent[] {
  const { units } = plan;
  // A follow-up adds to the plan, which keeps its name.
  const { title, goal } = workflow.units.size > 0 ? workflow.plan : plan;
  const known = new Map(workflow.plan.requirements.map(({ id, text }) => [id, text]));
  const added = plan.requirements.filter(({ id, text }) => known.get(id) !== text);
  const requirements = [...workflow.plan.requirements, ...added];
  refuse([
    ...added.map(({ id }) => known.has(id) && `The requirement id "${id}" is already in use.`),
    ...unitMistakes(workflow, units, playbook),
    ...unservedRequirementsOf(added, units).map((id) => `No unit serves the requirement "${id}".`),
  ]);
  const planned = { ...workflow, plan: { ...workflow.plan, requirements } };
  return [
    { type: 'plan_changed', changes: { title, goal, requirements } },
    addUnits(planned, withoutNeedlessReview(units).map(withoutHost), 'planned'),
  ];
}

export function adoptRefinement(workflow: Workflow, ids: string[], units: Unit[], playbook: Playbook): WorkflowEvent[] {
  const answers = ids.map((id) =>
    ids.length === 1 && units.length === 1 ? units[0] : units.find(({ unit }) => unit === id),
  );
  refuse([
    ...unitMistakes(workflow, units, playbook),
    ...ids.map((id, at) => !answers[at] && `The answer has no unit "${id}".`),
  ]);
  const specs = ids.flatMap((id, at) => (answers[at] ? refined(editableUnit(workflow, id).spec, answers[at]) : []));
  return [putUnits(workflow, specs, { kind: 'refined', units: ids })];
}

export function adoptSplit(workflow: Workflow, id: string, units: Unit[], playbook: Playbook): WorkflowEvent[] {
  refuse(unitMistakes(workflow, units, playbook));
  return splitUnit(workflow, id, units.map(withoutHost));
}

/** Lets a unit run although its complexity scores call for a split. */
export function keepWhole(workflow: Workflow, id: string, why: string): WorkflowEvent {
  const { spec } = editableUnit(workflow, id);
  return putUnits(workflow, [{ ...spec, keptWhole: why }], { kind: 'kept_whole', units: [id] });
}

/** A clear one-file change is one unit. Baton reviews it after all if its proof turns out weak. */
function withoutNeedlessReview(units: Unit[]): Unit[] {
  const [only, ...others] = units.filter((unit) => roleOf(unit) !== 'code_reviewer' || isWriter(unit));
  const files = only?.scope.filter((entry) => !isTestFile(entry)) ?? [];
  const isOneFile = files.length === 1 && /^[^*?{]*[^/]\.\w+$/.test(files[0] ?? '');
  if (!only || others.length > 0 || !isOneFile || only.depends_on.length > 0) return units;
  return [{ ...only, requirements: [...new Set(units.flatMap((unit) => unit.requirements))] }];
}

const withoutHost = (unit: Unit): Unit => ({ ...unit, agent: undefined });

function refuse(mistakes: (string | false)[]): void {
  const found = mistakes.filter(Boolean);
  if (found.length > 0) throw new InputError(found.slice(0, 20).join('\n'));
}

/** What a person may write in a plan, but a planner may not. */
function unitMistakes({ plan }: Workflow, units: Unit[], playbook: Playbook): (string | false)[] {
  return units.flatMap((unit) => {
    const name = `Unit "${unit.unit}"`;
    return [
      lacksProof(unit) && unit.open_questions.length === 0 && `${name} has a scope, so it needs proof.positive.`,
      unit.tier === 'deep' && !unit.tier_reason && `${name} has the tier deep, so it needs a tier_reason.`,
      unit.tier === 'deep' &&
        budgetSize(plan.budget) === 'small' &&
        `${name} cannot have the tier deep on a small budget.`,
      ...unit.skills_required.map(
        (skill) => !findSkill(playbook, skill) && `${name} requires "${skill}", which is no skill of this project.`,
      ),
    ];
  });
}

type JobBasis = Pick<Job, 'agent' | 'note' | 'settleWithin'>;

/** The planner's job. The jobs that it leads to share its bound on calls. */
export function queuePlanJob({ attempts }: Workflow, id: string, agent: Job['agent']): WorkflowEvent {
  const settleWithin = attempts.length + PLANNING_CALLS;
  return { type: 'job_queued', job: { id, kind: 'plan', units: [], agent, settleWithin } };
}

/** How many more calls the planning that this job is part of may make. */
export const planningCallsLeft = ({ attempts }: Workflow, { settleWithin = Infinity }: Job) =>
  Math.max(0, settleWithin - attempts.length);

/** Jobs for these units: refinements in batches, splits one each. */
export function queueJobs(
  workflow: Workflow,
  work: { refine?: string[]; split?: string[] },
  basis: JobBasis,
): WorkflowEvent[] {
  const { refine = [], split = [] } = work;
  const batches = Array.from({ length: Math.ceil(refine.length / REFINE_BATCH) }, (_, at) =>
    refine.slice(at * REFINE_BATCH, (at + 1) * REFINE_BATCH),
  );
  const jobs = [
    ...batches.map((units) => ({ kind: 'refine' as const, units })),
    ...split.map((id) => ({ kind: 'split' as const, units: [id] })),
  ];
  return jobs.map((job, at) => ({
    type: 'job_queued',
    job: { ...basis, ...job, id: `${job.kind}-${workflow.jobs.size + at + 1}` },
  }));
}

/** The jobs that refine and split what the planner left unfit to run. A unit with a question is left for the user. */
export function nextPlanningJobs(workflow: Workflow): WorkflowEvent[] {
  const jobs = [...workflow.jobs.values()];
  const last = jobs.at(-1);
  if (last?.settleWithin === undefined || !wantsRunner(workflow) || workflow.approval || jobs.some((job) => !job.end))
    return [];
  const givenUp = new Set(jobs.flatMap((job) => (job.end?.reason === undefined ? [] : job.units)));
  const work = { refine: [] as string[], split: [] as string[] };
  for (const { spec, resolution } of workflow.units.values()) {
    if (resolution || spec.open_questions.length > 0 || givenUp.has(spec.unit)) continue;
    const status = unfitness(spec, workflow.plan.limits)?.status;
    if (status === 'needs_refinement') work.refine.push(spec.unit);
    if (status === 'needs_split' && splitAncestors(workflow, spec).length < MAX_SPLIT_DEPTH) work.split.push(spec.unit);
  }
  const callsLeft = planningCallsLeft(workflow, last);
  return queueJobs(workflow, work, { agent: last.agent, settleWithin: last.settleWithin }).slice(0, callsLeft);
}
