import type { Finding } from '../workflow/events';
import { reachable } from '../workflow/graph';
import { groupedBy } from '../workflow/grouping';
import type { UnitSpec } from '../workflow/plan';
import { normaliseScopeEntry, scopeMatcher } from '../workflow/scope';
import { resultOf, type UnitState, type Workflow } from '../workflow/state';
import { clip, count, oneLine } from '../workflow/words';
import { addedUnit, fixKeysOf } from './added-unit';
import { findingText } from './findings';
import { isReviewer, writersUnder } from './review';
import type { Rule } from './rules';
import { bullets } from './template';

/** The fixes for a review's defects, then the review of those fixes. With a `question`, the user decides first. */
export interface NextRound {
  units: UnitSpec[];
  question?: string;
}

export function nextRound(
  workflow: Workflow,
  reviewer: UnitState,
  defects: Finding[],
  rule: Rule | undefined,
): NextRound {
  const round = reviewer.spec.origin?.round ?? 1;
  const writers = writersUnder(workflow, reviewer).filter((unit) => !unit.spec.origin?.fixes);
  const owned = groupedBy(defects, ({ path }) => ownerOf(path, writers));
  const fixes = [...owned].flatMap(([owner, findings]) =>
    owner ? [fixUnit(workflow, reviewer, owner, findings, round)] : [],
  );
  const units = fixes.length > 0 ? [...fixes, reviewOfFixes(workflow, reviewer, fixes, round + 1)] : [];

  const ask = (why: string, about = defects) => ({
    units,
    question: `${why}: ${clip(oneLine(about.map(findingText).join('; ')), 600)}`,
  });
  const unowned = owned.get(undefined);
  if (unowned) return ask(`The review found ${count(unowned.length, 'defect')} in no unit's scope`, unowned);
  if (!rule) return ask(`The review found ${count(defects.length, 'defect')}`);
  const known = earlierDefects(workflow, reviewer);
  if (defects.every((defect) => known.has(identity(defect))))
    return ask('The review still finds what a fix was meant to mend');
  if (round > (rule.limit ?? Infinity)) return ask(`Review ${round} still finds ${count(defects.length, 'defect')}`);
  return { units };
}

/** The writer that last changed the file, else the last whose scope holds it. */
export function ownerOf(path: string | undefined, writers: UnitState[]): UnitState | undefined {
  const file = normaliseScopeEntry(path ?? '');
  const latestFirst = writers.toSorted((a, b) => (b.doneAt ?? 0) - (a.doneAt ?? 0));
  return (
    latestFirst.find((unit) => unit.landed.some((patch) => patch.files.includes(file))) ??
    latestFirst.find((unit) => path !== undefined && scopeMatcher(unit.spec.scope)(file)) ??
    (writers.length === 1 ? writers[0] : undefined)
  );
}

// A fix moves lines, so the line is no part of what makes two findings the same.
const identity = ({ path, text }: Finding) => `${path}\n${oneLine(text).toLowerCase()}`;

function earlierDefects(workflow: Workflow, reviewer: UnitState): Set<string> {
  const chain = reachable([reviewer.spec.unit], (id) => workflow.units.get(id)?.spec.origin?.from);
  const reviews = [...chain].flatMap((id) => workflow.units.get(id) ?? []).filter(isReviewer);
  const findings = reviews.flatMap((review) => resultOf(review)?.findings ?? []);
  return new Set(findings.filter(({ kind }) => kind === 'defect').map(identity));
}

function fixUnit(
  workflow: Workflow,
  reviewer: UnitState,
  owner: UnitState,
  defects: Finding[],
  round: number,
): UnitSpec {
  const { unit } = owner.spec;
  const found = `${count(defects.length, 'defect')} in ${unit}`;
  return addedUnit(
    workflow,
    { from: 'code_reviewer', to: 'implementer' },
    {
      ...fixKeysOf(owner.spec),
      unit: round === 1 ? `${unit}-fix` : `${unit}-fix-${round}`,
      goal: `Fix ${found}`,
      spec: `The goal of ${unit} was: ${owner.spec.goal}\n${bullets(defects.map(findingText))}`,
      acceptance: ['Each listed defect is fixed', ...owner.spec.acceptance],
      origin: { from: [reviewer.spec.unit], reason: `The review found ${found}.`, fixes: unit, round },
    },
  );
}

function reviewOfFixes(workflow: Workflow, { spec }: UnitState, fixes: UnitSpec[], round: number): UnitSpec {
  return addedUnit(
    workflow,
    { from: 'implementer', to: 'code_reviewer' },
    {
      unit: `${round > 2 ? spec.unit.replace(/-\d+$/, '') : spec.unit}-${round}`,
      goal: `Check the fixes for the defects that ${spec.unit} found`,
      acceptance: [
        'Each reported defect is confirmed fixed or reported again in the same words, and the fixes bring no new one',
      ],
      agent: spec.agent,
      tier: spec.tier,
      origin: { from: fixes.map((fix) => fix.unit), reason: 'Fixes are reviewed again.', round },
    },
  );
}
