import type { Plan, Unit } from '../workflow/plan';
import { missingApproval } from '../workflow/readiness';
import type { UnitState, Workflow } from '../workflow/state';
import { listed } from '../workflow/words';
import { uncoveredWriters } from './review';

/** Units whose proof can be run in the real folder: those done, and split parents whose parts all are. */
export function provableUnits(workflow: Workflow): UnitState[] {
  const isWhole = ({ resolution, children }: UnitState): boolean =>
    resolution === 'done' ||
    (resolution === 'replaced' &&
      children.length > 0 &&
      children.flatMap((id) => workflow.units.get(id) ?? []).every(isWhole));
  return [...workflow.units.values()].filter((unit) => {
    const { proof, exempt, prior, judges } = unit.spec;
    return proof?.positive && !exempt && prior?.proof !== 'claimed' && judges?.verdict !== 'fail' && isWhole(unit);
  });
}

/** Whether nothing is left but closeout. */
export function isResolved({ units, decisions, open }: Workflow): boolean {
  for (const unit of units.values()) if (!unit.resolution) return false;
  return units.size > 0 && decisions.size === 0 && open.size === 0;
}

function failedProofs(workflow: Workflow): UnitState[] {
  return provableUnits(workflow).filter(({ proof }) => proof && proof.verdict !== 'holds');
}

export function unservedRequirementsOf(requirements: Plan['requirements'], units: Unit[]): string[] {
  const served = new Set(units.flatMap((unit) => unit.requirements));
  return requirements.map(({ id }) => id).filter((id) => !served.has(id));
}

/** The requirements that no done unit serves. */
export function unservedRequirements({ plan, units }: Workflow): string[] {
  const done = [...units.values()].filter(({ resolution }) => resolution === 'done');
  return unservedRequirementsOf(
    plan.requirements,
    done.map(({ spec }) => spec),
  );
}

/** Why a resolved workflow whose proofs have just been run is not completed, if it is not. */
export function closeoutProblem(workflow: Workflow): string | undefined {
  const ids = (units: UnitState[]) => listed(units.map(({ spec }) => spec.unit));
  const failed = failedProofs(workflow);
  if (failed.length > 0) return `Closeout failed: in your folder, the proof no longer holds for ${ids(failed)}.`;
  const unapproved = provableUnits(workflow).filter(({ spec }) => missingApproval(workflow, spec));
  if (unapproved.length > 0) return `Closeout waits for approval of the proofs of ${ids(unapproved)}.`;
  const unserved = unservedRequirements(workflow);
  if (unserved.length > 0) return `No done unit serves these requirements: ${listed(unserved)}.`;
  const uncovered = uncoveredWriters(workflow);
  return uncovered.length > 0 ? `No review or waiver covers ${ids(uncovered)}.` : undefined;
}
