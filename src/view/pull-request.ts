// A change as its reviewer needs it. How the run went is in `report.ts`.
import { citationText } from '../playbook/findings';
import { bullets, paragraphs, section } from '../playbook/template';
import type { Finding } from '../workflow/events';
import type { Plan } from '../workflow/plan';
import { listed } from '../workflow/words';
import { codeSpan, inertMarkdown, quoted } from './authored';
import type { CheckView } from './checks';
import { markdownText } from './escape';
import { PROOF_LOOKS, UNIT_LOOKS } from './labels';
import type { UnitDetail } from './unit-detail';
import { markText } from './untested';
import type { WorkflowView } from './workflow-view';

export interface Described {
  view: WorkflowView;
  units: UnitDetail[];
  requirements: Plan['requirements'];
  /** Those that are not fixed, answered or dismissed. */
  findings: Finding[];
}

const MOST_PLACES = 4;

export function pullRequest({ view, units, requirements, findings }: Described): string {
  const current = units.filter(({ status }) => status !== 'replaced' && status !== 'cancelled');
  const writers = current.filter(({ status, scope }) => status === 'done' && scope.length > 0);
  const unfinished = current.filter(({ status }) => status !== 'done');
  const asked = [view.request ?? [], view.follow_ups].flat().map((text) => quoted(inertMarkdown(text)));
  const ofKind = (...kinds: Finding['kind'][]) => findings.filter(({ kind }) => kinds.includes(kind)).map(findingItem);
  const untested = [...writers.flatMap(doubtAbout), ...writers.flatMap(untestedItems), ...ofKind('test_gap')];
  return `${paragraphs(
    `# ${markdownText(view.title)}`,
    view.goal && inertMarkdown(view.goal),
    section('Why', paragraphs(...asked)),
    section('What changed', bullets(writers.filter((unit) => unit.files_changed.length > 0).map(changeItem))),
    section('Not finished', bullets([...unfinished.map(unfinishedItem), ...ofKind('defect')])),
    section('Requirements', bullets(requirementItems(requirements, current))),
    section('Checks', bullets(view.checks.map(checkItem))),
    section('Not tested', bullets(untested)),
    section('Risks', bullets(ofKind('regression_risk'))),
    section('Manual checks', bullets(manualChecks(current, ofKind('manual_check')))),
  )}\n`;
}

const CHANGED_SINCE = 'The task was changed after this work was done, so the work may not meet it.';

function changeItem({ goal, files_changed, changed_since_done }: UnitDetail): string {
  const item = `${inertMarkdown(goal)} (${listed(files_changed.map(codeSpan), 12)})`;
  return changed_since_done ? `${item}. ${CHANGED_SINCE}` : item;
}

function checkItem({ command, summary }: CheckView): string {
  return `${codeSpan(command)}: ${inertMarkdown(summary)}`;
}

function unfinishedItem({ goal, status }: UnitDetail): string {
  return `${inertMarkdown(goal)} (${UNIT_LOOKS[status].label})`;
}

/** A plan with no requirements has its units' acceptance criteria in their place. */
function requirementItems(requirements: Plan['requirements'], units: UnitDetail[]): string[] {
  const stated = requirements.map(({ id, text }) => ({
    text,
    serving: units.filter((unit) => unit.requirements.includes(id)),
  }));
  const criteria = units
    .filter(({ scope, origin }) => scope.length > 0 && !origin)
    .map((unit) => ({ text: unit.acceptance.join('; '), serving: [unit] }));
  return (stated.length > 0 ? stated : criteria).map(({ text, serving }) => {
    const evidence = serving.length > 0 ? serving.map(evidenceOf) : ['No work serves it.'];
    return `${inertMarkdown(text)}\n${bullets([...new Set(evidence)])}`;
  });
}

/** What Baton saw, and where to look. What the agent said of its own work is no evidence. */
function evidenceOf(unit: UnitDetail): string {
  if (unit.status !== 'done') return `Not met yet: ${unfinishedItem(unit)}`;
  const { positive, negative } = unit.commands;
  const commands = [positive && codeSpan(positive), negative && `${codeSpan(negative)}, which must fail`];
  const { label, meaning } = PROOF_LOOKS[unit.proof];
  const cited = unit.evidence.flatMap(({ citation, bad }) => (citation && !bad ? citationText(citation) : []));
  const places = [...new Set(cited.length > 0 ? cited : unit.files_changed)].map(codeSpan);
  return [
    positive ? `${commands.filter(Boolean).join(' and ')}: **${label}**. ${meaning}` : 'No command tests it.',
    unit.changed_since_done && CHANGED_SINCE,
    places.length > 0 && `See ${listed(places, MOST_PLACES)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function doubtAbout({ goal, proof, flags }: UnitDetail): string[] {
  const { tone, meaning } = PROOF_LOOKS[proof];
  if (tone === 'proved') return [];
  const [weakness] = proof === 'weak' ? flags : [];
  return [`${inertMarkdown(goal)}: ${inertMarkdown(weakness ?? meaning)}`];
}

function untestedItems({ unnoticed }: UnitDetail): string[] {
  return unnoticed.map((line) => `${codeSpan(citationText(line))} ${inertMarkdown(markText([line]))}.`);
}

function findingItem({ path, line, text }: Finding): string {
  return `${path === undefined ? '' : `${codeSpan(citationText({ path, line }))} `}${inertMarkdown(text)}`;
}

/** A checklist covers what the reviews asked to have checked, so their own words are needed only without one. */
function manualChecks(units: UnitDetail[], fromReviews: string[]): string[] {
  const checks = units.flatMap(({ checklist }) => checklist);
  if (checks.length === 0) return fromReviews.map((check) => `[ ] ${check}`);
  return checks.map(({ text, ticked }) => `[${ticked ? 'x' : ' '}] ${inertMarkdown(text)}`);
}
