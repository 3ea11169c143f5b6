import { PROOF_LOOKS, ROLE_LABELS, UNIT_LOOKS } from '../labels';
import type { UnitView } from '../unit-view';
import type { WorkflowView } from '../workflow-view';

type Searched = Pick<WorkflowView, 'units' | 'critical_path' | 'needs'>;

export interface Filter {
  id: string;
  label: string;
  units: Set<string>;
}

/** Every way to narrow the graph by status, with the units that each leaves. */
export function filtersOf({ units, critical_path, needs }: Searched): Filter[] {
  const where = (id: string, label: string, keeps: (unit: UnitView) => boolean): Filter => ({
    id,
    label: label.charAt(0).toUpperCase() + label.slice(1),
    units: new Set(units.filter(keeps).map(({ unit }) => unit)),
  });
  return [
    { id: 'needs', label: 'Needs you', units: new Set(needs.flatMap(({ unit }) => unit ?? [])) },
    { id: 'critical', label: 'Critical path', units: new Set(critical_path) },
    ...Object.entries(UNIT_LOOKS).map(([id, { label }]) => where(id, label, ({ status }) => status === id)),
    ...(['proved', 'preserved', 'weak', 'stale', 'failed'] as const).map((id) =>
      where(`proof:${id}`, PROOF_LOOKS[id].label, ({ proof }) => proof === id),
    ),
  ];
}

const folded = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** The units that have every word of the query, whatever its case and accents. One whose id is the query comes first. */
export function search(units: readonly UnitView[], query: string): string[] {
  const wanted = folded(query).trim();
  const words = wanted.split(/\s+/);
  const found = units.filter(({ unit, goal, role, alias, group, host, scope }) => {
    const text = folded([unit, goal, role, ROLE_LABELS[role], alias, group, host, ...scope].join('\n'));
    return words.every((word) => text.includes(word));
  });
  return found.map(({ unit }) => unit).sort((a, b) => Number(folded(b) === wanted) - Number(folded(a) === wanted));
}
