import { planKeys, type Limits, type UnitSpec } from '../workflow/plan';
import { unfitness } from '../workflow/readiness';
import { unitOf, type JobState, type UnitState, type Workflow } from '../workflow/state';
import { clip, oneLine } from '../workflow/words';
import { BUDGET_GUIDANCE, budgetSize } from './budget';
import planner from './prompts/planner.md';
import refine from './prompts/refine.md';
import revise from './prompts/revise.md';
import split from './prompts/split.md';
import unitFormatTemplate from './prompts/unit-format.md';
import { roleText } from './role-text';
import type { Playbook } from './rules';
import { bullets, fenced, fill, paragraphs, section } from './template';

/** What a planner is shown of the project without having to look. */
export interface ProjectOutline {
  /** AGENTS.md and the like, by name. */
  instructions: Record<string, string>;
  testCommands: string[];
  /** Some of its files, the shallowest first. */
  files: string[];
}

export interface PlanningFacts {
  playbook: Playbook;
  outline: ProjectOutline;
  platform: string;
  /** The last answer, and why Baton refused it. */
  rejected?: { answer: string; reason: string };
}

/** The whole prompt of a call that plans, refines or splits. */
export function jobPrompt(workflow: Workflow, job: JobState, facts: PlanningFacts): string {
  const prompt = fill({ plan: planner, refine, split }[job.kind], {
    role: roleText('technical_analyst', facts.playbook.roleAdditions),
    request: workflow.request ?? '',
    budget: BUDGET_GUIDANCE[budgetSize(workflow.plan.budget)],
    subject: paragraphs(
      ...job.units.map((id) =>
        subject(unitOf(workflow, id).spec, unfitness(unitOf(workflow, id).spec, workflow.plan.limits)?.reason),
      ),
      section('From the user', job.note),
      section('The rest of the plan', surroundings(workflow, job.units)),
    ),
    unit_format: unitFormat(workflow.plan.limits, facts.platform),
    project: projectSections(facts),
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

function unitFormat({ split_total, split_dimension, refine_total, refine_factor }: Limits, platform: string): string {
  const shell = platform === 'win32' ? 'Windows (cmd.exe)' : `${platform === 'darwin' ? 'macOS' : 'Linux'} (sh)`;
  return fill(unitFormatTemplate, { split_total, split_dimension, refine_total, refine_factor, platform: shell });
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
    bullets(plan.requirements.slice(0, 100).map(({ id, text }) => `Requirement ${id}: ${clip(text, 300)}`)),
    bullets(
      nearby.map(
        ({ spec, resolution }) =>
          `${spec.unit}${resolution ? ` (${resolution})` : ''}: ${clip(oneLine(spec.goal), 160)}`,
      ),
    ),
  );
}

function projectSections({ outline, playbook }: PlanningFacts): string {
  const skills = playbook.skills.slice(0, 100).map(({ name, description }) => `${name}: ${clip(description, 300)}`);
  return paragraphs(
    ...Object.entries(outline.instructions).map(([name, text]) =>
      section(`The project's ${name}`, fenced(clip(text, 32_000), 'markdown')),
    ),
    section("The project's test commands", bullets(outline.testCommands)),
    section("The project's skills", bullets(skills) || 'None, so leave `skills_required` empty.'),
    section("Some of the project's files", outline.files.length > 0 ? fenced(outline.files.join('\n')) : undefined),
  );
}
