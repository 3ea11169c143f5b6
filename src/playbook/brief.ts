import type { AgentResult, RecordedRun } from '../workflow/events';
import { isWriter, type UnitSpec } from '../workflow/plan';
import { weaknessOf } from '../workflow/proof-status';
import { shapeOf } from '../workflow/readiness';
import { roleOf } from '../workflow/roles';
import { resultOf, unitOf, type UnitState, type Workflow } from '../workflow/state';
import { clip, clipStart, listed, oneLine } from '../workflow/words';
import { revisionPrompt } from './planning-prompts';
import resultFormat from './prompts/result.md';
import { isReviewer, writersUnder } from './review';
import { findingText } from './findings';
import { ROLE_DEFINITIONS, roleText } from './role-text';
import { findSkill, type Playbook } from './rules';
import { bullets, fenced, fill, paragraphs, section } from './template';

// In characters. Together they stay far below the 1,048,576 that Codex accepts.
const BOUNDS = { oneResult: 8_000, results: 40_000, reviewedUnits: 20_000, patch: 120_000, output: 4_000 };

export interface BriefFacts {
  playbook: Playbook;
  platform: string;
  inPlace: boolean;
  /** The work is done in a chat or by a person, so the user is at hand. */
  inline: boolean;
  /** For a reviewer: the patch of the writers under it. */
  diff?: string;
  /** Reads a command's output from the content store. */
  outputOf(run: RecordedRun): string;
  /** The files that an interrupted attempt left changed, which this one starts from. */
  carried?: string[];
}

/** All that an agent is told about a unit. */
export function briefFor(workflow: Workflow, unit: UnitState, facts: BriefFacts): string {
  const { spec } = unit;
  const revised = spec.origin?.revises;
  return `${paragraphs(
    roleText(spec.role, facts.playbook.roleAdditions),
    unitLines(spec),
    [
      `Objective: ${objective(workflow, spec)}`,
      `Output: ${ROLE_DEFINITIONS[isWriter(spec) ? 'implementer' : readingRole(spec)].output}`,
      `Constraints: ${constraints(spec, facts)}`,
      `Done when: ${doneWhen(spec)}`,
    ].join('\n'),
    section('From the user', unit.guidance),
    section('Skills', skills(spec, facts.playbook)),
    section('Results of the units that this one depends on', dependencyResults(workflow, spec)),
    isReviewer(unit) && section('The patch under review', underReview(workflow, unit, facts.diff)),
    revised !== undefined &&
      revisionPrompt(workflow, unitOf(workflow, revised), spec.origin?.reason ?? '', facts.platform),
    section('The last attempt', lastAttempt(unit, facts)),
    section(
      'Your result',
      fill(resultFormat, { unit: spec.unit, handoffs: handOffOptions(workflow, spec, facts.playbook) }),
    ),
  )}\n`;
}

const readingRole = (spec: UnitSpec) => (roleOf(spec) === 'implementer' ? 'explorer' : roleOf(spec));

function unitLines(spec: UnitSpec): string {
  const fields = {
    Unit: spec.unit,
    Goal: spec.goal,
    Scope: spec.scope.join(', '),
    Spec: spec.spec,
    Acceptance: spec.acceptance.join(', '),
    'Skills required': spec.skills_required.join(', '),
    Fallback: spec.fallback,
  };
  // Later lines of a value are indented, so that none can pass for a field of its own.
  const lines = Object.entries(fields).map(([name, value]) => value && `${name}: ${value.replace(/\r?\n/g, '\n  ')}`);
  return lines.filter(Boolean).join('\n');
}

function objective({ plan }: Workflow, spec: UnitSpec): string {
  const served = plan.requirements.filter(({ id }) => spec.requirements.includes(id)).map(({ text }) => text);
  const whole = `Meet the goal above. It is one part of "${plan.title}"${plan.goal ? ` (${plan.goal})` : ''}; the rest is other units' work.`;
  return oneLine(served.length > 0 ? `${whole} It serves these requirements: ${served.join('; ')}` : whole);
}

function constraints(spec: UnitSpec, { inPlace, inline }: BriefFacts): string {
  const place = inPlace
    ? "You are in the user's own folder, which may hold their unfinished edits."
    : 'You are in a private copy of the project; stay in it.';
  const changes = isWriter(spec)
    ? 'Change only what the scope names. An edit anywhere else stops the unit, so if one is needed, say so.'
    : 'Change no file.';
  const deliverable =
    isWriter(spec) &&
    roleOf(spec) !== 'implementer' &&
    'Although your role usually only reads, this unit delivers its work as files in the scope.';
  const setup = spec.setup && `Baton runs \`${spec.setup}\` before the proof.`;
  const alone = !inline && 'Start no other agents. Nobody can answer questions while you work.';
  const versionControl = spec.role !== 'gitops' && 'Do not commit.';
  return [place, changes, deliverable, setup, versionControl, alone].filter(Boolean).join(' ');
}

function doneWhen({ proof }: UnitSpec): string {
  if (!proof?.positive) return 'Every acceptance criterion is met, and you have given your result.';
  const negative = proof.negative ? ` and \`${proof.negative}\` exits non-zero` : '';
  return `Every acceptance criterion is met, and \`${proof.positive}\` exits 0${negative}. Baton runs this itself after you end.`;
}

function skills(spec: UnitSpec, playbook: Playbook): string | undefined {
  const required = spec.skills_required.flatMap((name) => findSkill(playbook, name) ?? []);
  const others = playbook.skills.filter((skill) => skill.local && !required.includes(skill)).slice(0, 30);
  const list = (some: typeof required) =>
    bullets(some.map(({ name, file, description }) => `${name} (${file}): ${clip(description, 200)}`));
  return paragraphs(
    required.length > 0 &&
      `Read and follow these, ahead of your role's general advice, and name them in \`skills_used\`:\n${list(required)}`,
    others.length > 0 &&
      `If one of the project's skills fits the task, it comes before your role's general advice:\n${list(others)}`,
  );
}

function dependencyResults(workflow: Workflow, spec: UnitSpec): string {
  const share = Math.min(BOUNDS.oneResult, Math.max(500, BOUNDS.results / spec.depends_on.length));
  const shown = spec.depends_on.slice(0, BOUNDS.results / share);
  const results = shown.map((id) => {
    const dependency = unitOf(workflow, id);
    const files = dependency.landed.flatMap((patch) => patch.files);
    const facts = [
      ...(files.length > 0 ? [`Changed ${listed(files, 20)}`] : []),
      ...statements(resultOf(dependency)),
      ...(dependency.spec.prior?.evidence ?? []),
    ];
    return clip(
      `### ${id} (${dependency.spec.role}): ${oneLine(dependency.spec.goal)}\n${bullets(facts)}`.trim(),
      share,
    );
  });
  const rest = spec.depends_on.slice(shown.length);
  return paragraphs(...results, rest.length > 0 && `Left out for length: ${listed(rest, 20)}.`);
}

function statements(result: AgentResult | undefined): string[] {
  if (!result) return [];
  const findings = result.findings.map((finding) => `${finding.kind}: ${findingText(finding)}`);
  return [...result.evidence, ...findings, ...(result.uncertainty ? [`Unsure of: ${result.uncertainty}`] : [])];
}

function underReview(workflow: Workflow, reviewer: UnitState, diff = ''): string | undefined {
  const writers = writersUnder(workflow, reviewer);
  if (writers.length === 0) return undefined;
  const intents = writers.map(
    ({ spec }) => `${spec.unit} (${listed(spec.scope)}): ${spec.goal}. Acceptance: ${spec.acceptance.join('; ')}`,
  );
  const weak = writers.flatMap((unit) =>
    unit.proof && weaknessOf(unit) ? [`${unit.spec.unit}: ${weaknessOf(unit)}`] : [],
  );
  const editedTests = writers.flatMap((unit) => unit.attempts.at(-1)?.capture?.editedTests ?? []);
  return paragraphs(
    `It is already applied in your folder. It was meant to do this:\n${clip(bullets(intents), BOUNDS.reviewedUnits)}`,
    weak.length > 0 &&
      `These proofs are weak, so check that the work does what it claims:\n${clip(bullets(weak), BOUNDS.output)}`,
    editedTests.length > 0 &&
      `It edits or deletes existing tests. Check that none was weakened: ${listed(editedTests, 50)}`,
    diff !== '' && fenced(clip(diff, BOUNDS.patch), 'diff'),
    diff.length > BOUNDS.patch && 'The patch is cut here for length. Read the rest in the files of the scopes above.',
  );
}

function lastAttempt(unit: UnitState, facts: BriefFacts): string {
  const last = unit.attempts.findLast((attempt) => attempt.end && attempt.end.outcome !== 'interrupted');
  // A unit that was done and is being done again failed a later proof, not its own attempt.
  const [proof, reason] =
    last?.end?.outcome === 'done' ? [unit.proof, unit.proof?.reason] : [last?.proof, last?.end?.reason];
  const failed = proof?.verdict === 'holds' ? undefined : (proof?.negative ?? proof?.positive ?? last?.setup);
  const { carried = [] } = facts;
  return paragraphs(
    reason && `It did not succeed. ${reason}`,
    reason &&
      failed?.log &&
      `\`${failed.command}\` printed:\n${fenced(clipStart(facts.outputOf(failed), BOUNDS.output))}`,
    carried.length > 0 &&
      `Earlier work on this unit is already in your folder. Check it, and go on from there: ${listed(carried, 50)}`,
  );
}

function handOffOptions(workflow: Workflow, spec: UnitSpec, { rules }: Playbook): string {
  const planned = (shapeOf(workflow).dependents.get(spec.unit) ?? []).map((id) => roleOf(unitOf(workflow, id).spec));
  const open = rules.filter(({ from, to, on }) => from === roleOf(spec) && on === 'request' && !planned.includes(to));
  if (open.length === 0) return 'The work that follows yours is already arranged.';
  const options = open.map(({ to, when }) => `to \`${to}\` when ${when}`).join(', or ');
  return `You may hand off ${options}. Never hand off a change that the user did not ask for.`;
}
