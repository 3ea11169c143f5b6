import { newFailuresOf } from '../workflow/checks';
import type { Plan, Unit } from '../workflow/plan';
import { missingApproval } from '../workflow/readiness';
import type { UnitState, Workflow } from '../workflow/state';
import { hasChangedFolder } from './checks';
import { uncoveredWriters } from './review';

/** Whether a unit is done, or was split into parts that all are. */
export function isWhole(workflow: Workflow, { resolution, children }: UnitState): boolean {
  const parts = children.flatMap((id) => workflow.units.get(id) ?? []);
  return (
    resolution === 'done' ||
    (resolution === 'replaced' && parts.length > 0 && parts.every((part) => isWhole(workflow, part)))
  );
}

/** Units whose proof can be run in the real folder: those done, and split parents whose parts all are. */
export function provableUnits(workflow: Workflow): UnitState[] {
  return [...workflow.units.values()].filter(
    (unit) => unit.spec.proof?.positive && unit.inheritedProof !== 'claimed' && isWhole(workflow, unit),
  );
}

/** Whether nothing is left but closeout. */
export function isResolved({ units, decisions, open }: Workflow): boolean {
  for (const unit of units.values()) if (!unit.resolution) return false;
  return units.size > 0 && decisions.size === 0 && open.size === 0;
}

export function unservedRequirementsOf(requirements: Plan['requirements'], units: Unit[]): string[] {
  const served = new Set(units.flatMap((unit) => unit.requirements));
  return requirements.map(({ id }) => id).filter((id) => !served.has(id));
}

/** The requirements that no done unit serves. */
function unservedRequirements({ plan, units }: Workflow): string[] {
  const done = [...units.values()].filter(({ resolution }) => resolution === 'done');
  return unservedRequirementsOf(
    plan.requirements,
    done.map(({ spec }) => spec),
  );
}

/** `ids` are those of units or of requirements, or the commands of checks. */
export interface CloseoutProblem {
  kind:
    | 'proofs_failed'
    | 'checks_failed'
    | 'checks_due'
    | 'proofs_not_approved'
    | 'requirements_unserved'
    | 'review_missing';
  ids: string[];
}

/** What keeps a resolved workflow from being completed. */
export function closeoutProblems(workflow: Workflow): CloseoutProblem[] {
  const idsOf = (units: UnitState[]) => units.map(({ spec }) => spec.unit);
  const provable = provableUnits(workflow);
  const checks = hasChangedFolder(workflow) ? workflow.checks : [];
  const problems: CloseoutProblem[] = [
    { kind: 'proofs_failed', ids: idsOf(provable.filter(({ proof }) => proof && proof.verdict !== 'holds')) },
    { kind: 'proofs_not_approved', ids: idsOf(provable.filter(({ spec }) => missingApproval(workflow, spec))) },
    {
      kind: 'checks_failed',
      ids: checks.flatMap(({ command, now }) => (newFailuresOf(now).length > 0 ? command : [])),
    },
    { kind: 'checks_due', ids: checks.flatMap(({ command, now }) => (now ? [] : command)) },
    { kind: 'requirements_unserved', ids: unservedRequirements(workflow) },
    { kind: 'review_missing', ids: idsOf(uncoveredWriters(workflow)) },
  ];
  return problems.filter(({ ids }) => ids.length > 0);
}
