// When the project's checks are due, and what they leave to the review.
import { changesInFolder } from '../workflow/changes';
import type { CheckState, Findings } from '../workflow/checks';
import { isWriter } from '../workflow/plan';
import type { UnitState, Workflow } from '../workflow/state';

const SLOW_CHECK_S = 60;

export const slowCheckMs = ({ plan }: Workflow) => (plan.limits.slow_check_s ?? SLOW_CHECK_S) * 1000;

/** A workflow that changes nothing runs no check. One that is still being planned may. */
export function checksInUse({ checks, units }: Workflow): CheckState[] {
  for (const { spec } of units.values()) if (isWriter(spec) || spec.unscoped) return checks;
  return units.size === 0 ? checks : [];
}

export function hasChangedFolder({ units }: Workflow): boolean {
  for (const unit of units.values()) if (changesInFolder(unit).length > 0) return true;
  return false;
}

export function unapprovedChecks({ checks, approval }: Workflow): string[] {
  return checks.map(({ command }) => command).filter((command) => !approval?.commands.has(command));
}

/** Every writer has landed, and a slow check has yet to see their work. Reviews wait for that. */
export function areSlowChecksDue(workflow: Workflow): boolean {
  if (!workflow.checks.some(({ pace, now }) => pace === 'slow' && !now)) return false;
  for (const { spec, resolution } of workflow.units.values()) if (isWriter(spec) && !resolution) return false;
  return hasChangedFolder(workflow) && unapprovedChecks(workflow).length === 0;
}

/** Tests that landed patches have edited or removed, and that their code would fail. A slow check cannot say whose. */
export function oldTestsFailing({ checks }: Workflow, writers: UnitState[]): (Findings & { unit?: string })[] {
  const ofUnits = writers.flatMap((unit) =>
    oldTestsOf(unit).map((findings) => ({ ...findings, unit: unit.spec.unit })),
  );
  const ofSlowChecks = checks.flatMap(({ command, oldTests }) => (oldTests ? { command, failures: oldTests } : []));
  return [...ofUnits, ...ofSlowChecks];
}

export function oldTestsOf({ attempts }: UnitState): Findings[] {
  return attempts.flatMap(({ landed, undone, oldTests = [] }) => (landed && !undone ? oldTests : []));
}
