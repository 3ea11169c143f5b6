// A fix is for code that a review found fault with. Once that code is undone, it has nothing to mend.
import { hasLandedWork } from '../workflow/changes';
import { putUnits } from '../workflow/edits';
import type { WorkflowEvent } from '../workflow/events';
import type { UnitSpec } from '../workflow/plan';
import { openAttempt, unitOf, type Workflow } from '../workflow/state';

/** Cancels the fixes of these undone units, and closes the decisions that propose no other fix. */
export function dropFixesOf(workflow: Workflow, undone: string[]): WorkflowEvent[] {
  // A fix for a check stays: a cancelled one would be taken for the user's word that the check gets no other.
  const isMoot = ({ origin }: UnitSpec) =>
    origin?.fixes !== undefined && !origin.mends && undone.includes(origin.fixes);
  const open = [...workflow.units.values()].filter((unit) => !unit.resolution && !openAttempt(unit));
  const fixes = new Set(open.filter((unit) => isMoot(unit.spec) && !hasLandedWork(unit)).map(({ spec }) => spec.unit));

  // What waited for such a fix now waits for the unit itself to be done again.
  const inPlaceOf = (id: string) => (fixes.has(id) && unitOf(workflow, id).spec.origin?.fixes) || id;
  const waiting = open
    .filter(({ spec }) => !fixes.has(spec.unit) && spec.depends_on.some((id) => fixes.has(id)))
    .map(({ spec }) => ({ ...spec, depends_on: [...new Set(spec.depends_on.map(inPlaceOf))] }));

  const decisions = [...workflow.decisions.values()].filter(({ proposal }) => {
    const proposed = proposal.filter(({ origin }) => origin?.fixes);
    return proposed.length > 0 && proposed.every(isMoot);
  });
  return [
    ...(waiting.length > 0
      ? [putUnits(workflow, waiting, { kind: 'edited', units: waiting.map(({ unit }) => unit) })]
      : []),
    ...Array.from(fixes, (unit): WorkflowEvent => ({ type: 'unit_cancelled', unit })),
    ...decisions.map(({ id }): WorkflowEvent => ({ type: 'decision_settled', decision: id, accepted: false })),
  ];
}
