// What follows when a check turns out to fail newly after the patches have landed.
import type { Findings } from '../workflow/checks';
import type { WorkflowEvent } from '../workflow/events';
import { groupedBy } from '../workflow/grouping';
import type { UnitSpec } from '../workflow/plan';
import { unitOf, type Workflow } from '../workflow/state';
import { clip, listed, oneLine } from '../workflow/words';
import { addedUnit, fixKeysOf } from './added-unit';
import { isReviewer } from './review';

/** A fix may bring a failure of its own. After the fix for that, the user decides. */
const MOST_ROUNDS = 2;

/** The failures of one check that one unit's patch has brought. */
export interface Blame extends Findings {
  unit: string;
}

/** A fix for each unit to blame. The reviews that are still to come wait for them. */
export function fixesFor(workflow: Workflow, blames: Blame[]): WorkflowEvent[] {
  const byUnit = groupedBy(blames, ({ unit }) => unit);
  const fixes = [...byUnit].flatMap(([unit, own]) => fixFor(workflow, unit, own) ?? []);
  if (fixes.length === 0) return [];
  const ids = fixes.map(({ unit }) => unit);
  const reviews = [...workflow.units.values()]
    .filter((unit) => isReviewer(unit) && !unit.resolution)
    .map(({ spec }) => ({ ...spec, depends_on: [...spec.depends_on, ...ids] }));
  return [{ type: 'units_put', units: [...fixes, ...reviews], why: { kind: 'check_fixes_added', units: ids } }];
}

function fixFor(workflow: Workflow, id: string, blames: Blame[]): UnitSpec | undefined {
  const { spec } = unitOf(workflow, id);
  const earlier = [...workflow.units.values()].filter((unit) => unit.spec.origin?.mends);
  const owner = spec.origin?.fixes ?? id;
  const tries = earlier.filter((fix) => fix.spec.origin?.fixes === owner);
  if (tries.length >= MOST_ROUNDS || tries.some(({ resolution }) => resolution !== 'done')) return undefined;

  const commands = listed(blames.map(({ command }) => `\`${clip(oneLine(command), 80)}\``));
  const mends = blames.map(({ command, failures }) => ({ command, failures }));
  return addedUnit(
    workflow,
    { from: 'implementer', to: 'implementer' },
    {
      ...fixKeysOf(spec),
      unit: `${id}-fix`,
      goal: `Fix what ${id} broke in ${commands}`,
      spec: `The goal of ${id} was: ${spec.goal}`,
      acceptance: [`${commands} no longer shows the failures that ${id} brought`, ...spec.acceptance],
      origin: {
        from: [id],
        reason: `${commands} fails with the patch of ${id}, and not without it.`,
        fixes: owner,
        mends,
      },
    },
  );
}
