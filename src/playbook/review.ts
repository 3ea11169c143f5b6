import { hasLandedWork } from '../workflow/changes';
import type { WorkflowEvent } from '../workflow/events';
import { isDocumentationScope } from '../workflow/file-kinds';
import { reachable } from '../workflow/graph';
import { isWriter } from '../workflow/plan';
import { doubtAbout } from '../workflow/proof-status';
import { roleOf } from '../workflow/roles';
import type { UnitState, Workflow } from '../workflow/state';
import { isTestFile } from '../workflow/test-files';
import { addedUnit } from './added-unit';
import { oldTestsFailing } from './checks';
import type { Rule } from './rules';

export const isReviewer = (unit: UnitState) => roleOf(unit.spec) === 'code_reviewer' && !isWriter(unit.spec);

/** The user asks for a follow-up because they are reading the work, so no review is added for one. */
const isFollowUp = ({ spec }: UnitState) => spec.origin?.follows !== undefined;

const dependenciesIn = (workflow: Workflow) => (id: string) => workflow.units.get(id)?.spec.depends_on;

/** The writers whose work a reviewer reads: all that it depends on, however far back. In plan order. */
export function writersUnder(workflow: Workflow, reviewer: UnitState): UnitState[] {
  const ancestors = reachable([reviewer.spec.unit], dependenciesIn(workflow));
  return [...workflow.units.values()].filter((unit) => ancestors.has(unit.spec.unit) && needsReview(unit));
}

function needsReview(unit: UnitState): boolean {
  const { spec, resolution, inheritedProof } = unit;
  if (!isWriter(spec) || resolution === 'cancelled') return false;
  return hasLandedWork(unit) || (inheritedProof !== 'claimed' && resolution !== 'replaced');
}

/** Writers that no review has read since their last landing, and that no review in the plan is going to. */
export function uncoveredWriters(workflow: Workflow): UnitState[] {
  if (workflow.plan.review_waiver !== undefined) return [];
  // Only a reviewer can tell whether a patch was right to change a test that it would have failed.
  const keepsOldTests = (writers: UnitState[]) => oldTestsFailing(workflow, writers).length === 0;
  if (isClearOneFileChange(workflow) && keepsOldTests([...workflow.units.values()])) return [];
  const units = [...workflow.units.values()];
  const readAt = (reviewer: UnitState) => (reviewer.resolution ? (reviewer.doneAt ?? 0) : Infinity);
  // Two reviews that are still to come are equal, though their difference is NaN.
  const reviewers = units
    .filter((unit) => isReviewer(unit) && (unit.resolution ?? 'done') === 'done')
    .sort((a, b) => readAt(b) - readAt(a) || 0);

  // The latest review goes first, so that each unit is visited once.
  const lastRead = new Map<string, number>();
  const unread = (id: string) => dependenciesIn(workflow)(id)?.filter((next) => !lastRead.has(next));
  for (const reviewer of reviewers) {
    for (const id of reachable([reviewer.spec.unit], unread)) lastRead.set(id, readAt(reviewer));
  }
  const isUnread = (unit: UnitState) => (lastRead.get(unit.spec.unit) ?? -1) < (unit.doneAt ?? 0);
  return units.filter((unit) => needsReview(unit) && !(isFollowUp(unit) && keepsOldTests([unit])) && isUnread(unit));
}

/** The planner met the request with one unit, which changes only documentation, or one file with a sound proof. */
function isClearOneFileChange({ request, planSource, units }: Workflow): boolean {
  if (request === undefined || planSource) return false;
  const [unit, second] = [...units.values()].filter((each) => !isFollowUp(each));
  if (!unit || second) return false;
  if (isDocumentationScope(unit.spec.scope)) return true;
  const done = unit.resolution === 'done';
  const files = new Set(done ? unit.landed.flatMap((patch) => patch.files) : unit.spec.scope);
  return [...files].filter((file) => !isTestFile(file)).length <= 1 && !(done && doubtAbout(unit));
}

/** Adds the one integrated review, once every writer has landed. */
export function integratedReview(workflow: Workflow, rules: readonly Rule[]): WorkflowEvent[] {
  const rule = rules.find(({ on }) => on === 'all_landed');
  for (const unit of workflow.units.values()) if (!unit.resolution && isWriter(unit.spec)) return [];
  const writers = uncoveredWriters(workflow).map((unit) => unit.spec.unit);
  if (!rule || writers.length === 0) return [];
  const review = addedUnit(workflow, rule, {
    unit: 'review',
    goal: `Review the changes for "${workflow.plan.title}" as a whole`,
    acceptance: ['Every change has been read against its goal, and each defect is reported with its path and line'],
    origin: { from: writers, reason: 'Every writer has landed, and the plan has no review of these.', round: 1 },
  });
  return [{ type: 'units_put', units: [review], why: { kind: 'review_added', units: [review.unit] } }];
}
