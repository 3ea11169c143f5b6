import { planKeys, type Limits, type UnitSpec } from '../../workflow/plan';
import { unfitness } from '../../workflow/readiness';
import { unitOf, type JobState, type UnitState, type Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { BUDGET_GUIDANCE, budgetSize } from '../budget';
import followUp from '../prompts/follow-up.md';
import howToPlan from '../prompts/how-to-plan.md';
import planFormat from '../prompts/plan-format.md';
import planner from '../prompts/planner.md';
import refine from '../prompts/refine.md';
import revise from '../prompts/revise.md';
import split from '../prompts/split.md';
import unitFormatTemplate from '../prompts/unit-format.md';
import { roleText } from '../role-text';
import { bullets, fenced, fill, paragraphs, section } from '../template';
import type { PlanningFacts } from './facts';
import { askedOf, saidTo } from './follow-ups';
import { projectSections } from './project';
import { requestSection, requirementsSection } from './request';
import { workSoFar } from './so-far';

/** The whole prompt of a call that plans, refines or splits. */
export function jobPrompt(workflow: Workflow, job: JobState, facts: PlanningFacts): string {
  const { budget, limits } = workflow.plan;
  const units = job.units.map((id) => unitOf(workflow, id));
  const specs = units.map(({ spec }) => spec);
  const served = specs.flatMap((spec) => spec.requirements);
  const asked = askedOf(workflow, job.id);
  const prompt = fill({ plan: asked ? followUp : planner, refine, split }[job.kind], {
    follow_up: asked,
    so_far: asked && workSoFar(workflow, facts.landed),
    how_to_plan: howToPlan.trim(),
    plan_format: planFormat.trim(),
    role: roleText('technical_analyst', facts.playbook.roleAdditions),
    request: workflow.request ?? '',
    budget: BUDGET_GUIDANCE[budgetSize(budget)],
    subject: paragraphs(
      ...specs.map((spec) => {
        const unfit = unfitness(spec, limits);
        return subject(spec, unfit && facts.reasonText(unfit.reason));
      }),
      section('From the user', paragraphs(...units.map((unit) => saidTo(workflow, unit)), job.note)),
      requestSection(workflow),
      requirementsSection(workflow, served),
      section('The rest of the plan', surroundings(workflow, job.units)),
    ),
    unit_format: unitFormat(limits, facts.platform),
    project: projectSections(workflow, facts, { withFiles: job.kind !== 'split' }),
  });
  const { rejected } = facts;
  const correction =
    rejected &&
    `${rejected.reason}\n\nAnswer again in full, with that put right. You wrote:\n${fenced(clip(rejected.answer, 100_000))}`;
  return `${paragraphs(prompt, section('Your last answer was refused', correction))}\n`;
}

/** The part of an analyst's brief that lets it rewrite or split a unit that was given back. */
export function revisionPrompt(workflow: Workflow, unit: UnitState, why: string, platform: string): string {
  return fill(revise, { subject: subject(unit.spec, why), unit_format: unitFormat(workflow.plan.limits, platform) });
}

const SHELLS: Record<string, string> = {
  win32: 'Windows (cmd.exe: one line, and double quotes only)',
  darwin: 'macOS (sh)',
};

function unitFormat({ split_total, split_dimension, refine_total, refine_factor }: Limits, platform: string): string {
  const shell = SHELLS[platform] ?? 'Linux (sh)';
  return fill(unitFormatTemplate, { split_total, split_dimension, refine_total, refine_factor, shell });
}

function subject(spec: UnitSpec, why: string | undefined): string {
  return paragraphs(`### ${spec.unit}`, why, fenced(JSON.stringify(planKeys(spec), undefined, 2), 'json'));
}

function surroundings({ plan, units }: Workflow, except: string[]): string {
  const first = units.get(except[0] ?? '')?.index ?? 0;
  const nearby = [...units.values()]
    .slice(Math.max(0, first - 40), first + 60)
    .filter(({ spec }) => !except.includes(spec.unit));
  return paragraphs(
    [plan.title, plan.goal].filter(Boolean).join(': '),
    bullets(
      nearby.map(
        ({ spec, resolution }) =>
          `${spec.unit}${resolution ? ` (${resolution})` : ''}: ${clip(oneLine(spec.goal), 160)}`,
      ),
    ),
  );
}
