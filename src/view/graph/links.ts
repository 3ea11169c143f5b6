import { dependentsOf, reachable } from '../../workflow/graph';
import { ROLE_LABELS } from '../labels';
import type { UnitView } from '../unit-view';

/** What a graph's shape is made from. A change of status leaves all of it as it is. */
export type UnitShape = Pick<
  UnitView,
  'unit' | 'role' | 'depends_on' | 'inferred' | 'group' | 'parent' | 'origin' | 'judges' | 'loop'
>;

export function shapeKey(units: readonly UnitShape[]): string {
  return JSON.stringify(
    units.map((u) => [u.unit, u.role, u.depends_on, u.inferred, u.group, u.parent, u.origin, u.judges, u.loop]),
  );
}

export interface Link {
  from: string;
  to: string;
  /** A `handoff` was added by the playbook; an import `inferred` an order that its file did not state. */
  kind: 'dependency' | 'inferred' | 'handoff' | 'split' | 'judge' | 'loop';
  label?: string;
  reason?: string;
}

/** At most one link from any unit to another. */
export function linksOf(units: readonly UnitShape[]): Link[] {
  const byId = new Map(units.map((unit) => [unit.unit, unit]));
  return units.flatMap((unit) => {
    const { unit: to, parent, judges, loop } = unit;
    const incoming = new Map<string, Link>();
    const add = (link: Link) => byId.has(link.from) && incoming.set(link.from, link);
    const dependencies = unit.depends_on.flatMap((id) => byId.get(id) ?? []);
    for (const dependency of dependencies) add(dependencyLink(dependency, unit));
    if (parent !== undefined && !dependencies.some((dependency) => dependency.parent === parent))
      add({ from: parent, to, kind: 'split' });
    if (loop?.after !== undefined)
      add({ from: loop.after, to, kind: 'loop', label: `iteration ${loop.iteration} of ${loop.of}` });
    if (judges) add({ from: judges.unit, to, kind: 'judge', label: `judge: ${judges.verdict ?? 'no verdict yet'}` });
    return [...incoming.values()];
  });
}

function dependencyLink(before: UnitShape, after: UnitShape): Link {
  const ends = { from: before.unit, to: after.unit };
  const label = `${ROLE_LABELS[before.role]} → ${ROLE_LABELS[after.role]}`;
  if (after.origin?.from.includes(before.unit)) return { ...ends, kind: 'handoff', label, reason: after.origin.reason };
  if (before.origin?.revises === after.unit) return { ...ends, kind: 'handoff', label, reason: before.origin.reason };
  const kind = after.inferred?.includes(before.unit) ? 'inferred' : 'dependency';
  return before.role === after.role ? { ...ends, kind } : { ...ends, kind, label };
}

/** All that a unit comes after, and all that comes after it. */
export interface Lineage {
  unit: string;
  before: Set<string>;
  after: Set<string>;
}

export function lineageOf(links: readonly Link[], unit: string): Lineage {
  const earlier = dependentsOf(links.map(({ from, to }) => ({ unit: from, depends_on: [to] })));
  const later = dependentsOf(links.map(({ from, to }) => ({ unit: to, depends_on: [from] })));
  return {
    unit,
    before: reachable([unit], (id) => earlier.get(id)),
    after: reachable([unit], (id) => later.get(id)),
  };
}

/** Whether a link lies on a path through the unit. One that goes around it does not. */
export function isOnLineage({ from, to }: Link, { unit, before, after }: Lineage): boolean {
  return to === unit || before.has(to) || from === unit || after.has(from);
}
