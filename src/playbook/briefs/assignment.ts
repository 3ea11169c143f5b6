// The head of a brief: what the unit is, and the terms on which it is done.
import { predecessorOf } from '../../workflow/conversations';
import { splitAncestors } from '../../workflow/edits';
import { isWriter, type UnitSpec } from '../../workflow/plan';
import { roleOf } from '../../workflow/roles';
import type { Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { ROLE_DEFINITIONS } from '../role-text';
import { bullets, fenced, paragraphs } from '../template';
import type { BriefFacts } from './facts';

export function unitLines(spec: UnitSpec): string {
  return fieldLines({
    Unit: spec.unit,
    Goal: spec.goal,
    Scope: spec.scope.join(', '),
    Spec: spec.spec,
    Acceptance: spec.acceptance.map((criterion) => criterion.replace(/\.$/, '')).join(', '),
    'Skills required': spec.skills_required.join(', '),
    Fallback: spec.fallback,
  });
}

/** Criteria may hold commas themselves, so the one line above does not show where each ends. */
export function acceptanceList({ acceptance }: UnitSpec): string | undefined {
  return acceptance.length > 1 ? bullets(acceptance) : undefined;
}

/** In characters, for each unit. */
const DETAILS_OF_THE_WHOLE = 8000;

/** The details of the units that this one was split from. They hold the user's answers, which a split may drop. */
export function detailsOfTheWhole(workflow: Workflow, part: UnitSpec): string {
  const wholes = splitAncestors(workflow, part).reverse();
  return paragraphs(
    ...wholes.map(
      ({ spec: { goal, spec } }) => spec && `${oneLine(goal)}\n${fenced(clip(spec, DETAILS_OF_THE_WHOLE))}`,
    ),
  );
}

export function assignment(workflow: Workflow, spec: UnitSpec, facts: BriefFacts): string {
  const readingRole = roleOf(spec) === 'implementer' ? 'explorer' : roleOf(spec);
  return fieldLines({
    Objective: objective(workflow, spec),
    Output: ROLE_DEFINITIONS[isWriter(spec) ? 'implementer' : readingRole].output,
    Constraints: constraints(spec, facts),
    'Done when': doneWhen(spec),
  });
}

function fieldLines(fields: Record<string, string | undefined>): string {
  // Later lines of a value are indented, so that none can pass for a field of its own.
  const lines = Object.entries(fields).map(([name, value]) => value && `${name}: ${value.replace(/\r?\n/g, '\n  ')}`);
  return lines.filter(Boolean).join('\n');
}

function objective(workflow: Workflow, spec: UnitSpec): string {
  const { title, goal } = workflow.plan;
  const whole = oneLine(`"${title}"${goal ? ` (${goal})` : ''}`);
  if (spec.origin) return `Meet the goal above. It follows on the work for ${whole}.`;
  return hasOtherUnits(workflow, spec)
    ? `Meet the goal above. It is one part of ${whole}; the rest is other units' work.`
    : `Meet the goal above. It is all the work for ${whole}.`;
}

/** Other units of the plan itself: a review or fix that Baton added takes over none of the work. */
function hasOtherUnits({ units }: Workflow, own: UnitSpec): boolean {
  for (const { spec, resolution } of units.values()) {
    if (spec.unit !== own.unit && !spec.origin && (resolution ?? 'done') === 'done') return true;
  }
  return false;
}

function constraints(spec: UnitSpec, { inPlace, inline }: BriefFacts): string {
  const place = inPlace
    ? "You are in the user's own folder, which may hold their unfinished edits."
    : 'You are in a private copy of the project; stay in it.';
  const deliverable =
    isWriter(spec) &&
    roleOf(spec) !== 'implementer' &&
    'Although your role usually only reads, this unit delivers its work as files in the scope.';
  const setup = spec.setup && `Baton runs \`${spec.setup}\` before the proof.`;
  const alone = !inline && 'Start no other agents. Nobody can answer questions while you work.';
  const versionControl = spec.role !== 'gitops' && 'Do not commit.';
  const changes = isWriter(spec) ? scopeRule(inPlace) : 'Change no file.';
  return [place, changes, deliverable, setup, versionControl, alone].filter(Boolean).join(' ');
}

function scopeRule(inPlace: boolean): string {
  const newFile = inPlace ? 'is not counted as your work' : 'is set aside, and the proof runs without it';
  return `Keep to the scope, which includes its manifests' lock files and its tests' snapshots. A new file outside it ${newFile}. If you edit or delete one outside it, your work waits for the user to allow that, so do it only where the goal needs it, and say why.`;
}

function doneWhen(spec: UnitSpec): string {
  const { proof } = spec;
  if (!proof?.positive) return 'Every acceptance criterion is met, and you have given your result.';
  const negative = proof.negative ? ` and \`${proof.negative}\` exits non-zero` : '';
  return `Every acceptance criterion is met, and \`${proof.positive}\` exits 0${negative}. Baton runs this itself after you end.${isWriter(spec) ? ` ${evidenceRule(spec)}` : ''}`;
}

function evidenceRule(spec: UnitSpec): string {
  if (spec.proof?.preserves) return 'Keep the behaviour, and change nothing that the tests expect.';
  if (predecessorOf(spec))
    return 'It holds already, so add a test that fails without your change, if the scope allows.';
  return 'It then breaks your code in small ways, and the proof must notice.';
}
