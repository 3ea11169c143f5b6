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

export function failedProofs(workflow: Workflow): UnitState[] {
  return provableUnits(workflow).filter(({ proof }) => proof && proof.verdict !== 'holds');
}

export function unservedRequirements({ plan, units }: Workflow): string[] {
  const served = new Set(
    [...units.values()].flatMap((unit) => (unit.resolution === 'done' ? unit.spec.requirements : [])),
  );
  return plan.requirements.map(({ id }) => id).filter((id) => !served.has(id));
}

/** Why a resolved workflow whose proofs have just been run is not completed, if it is not. */
export function closeoutProblem(workflow: Workflow): string | undefined {
  const ids = (units: UnitState[]) => listed(units.map(({ spec }) => spec.unit));
  const failed = failedProofs(workflow);
  if (failed.length > 0) return `Closeout failed: in your folder, the proof no longer holds for ${ids(failed)}.`;
  const unserved = unservedRequirements(workflow);
  if (unserved.length > 0) return `No done unit serves these requirements: ${listed(unserved)}.`;
  const uncovered = uncoveredWriters(workflow);
  return uncovered.length > 0 ? `No review or waiver covers ${ids(uncovered)}.` : undefined;
}
