import type { UnitView } from './unit-view';
import type { WorkflowView } from './workflow-view';

/** The keys of a view that have changed. `units` holds only those that are new or different. */
export type ViewDelta = Partial<WorkflowView> & Pick<WorkflowView, 'id' | 'units'>;

export const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Nothing, where a delta cannot say it: for another workflow, or a key or unit that has gone. */
export function deltaOf(was: WorkflowView, now: WorkflowView): ViewDelta | undefined {
  if (was.id !== now.id || was.units.some(({ unit }, index) => now.units[index]?.unit !== unit)) return undefined;
  const keys = Object.keys({ ...was, ...now }) as (keyof WorkflowView)[];
  const changed = keys.filter((key) => key !== 'units' && !isSame(was[key], now[key]));
  if (changed.some((key) => now[key] === undefined)) return undefined;
  return {
    ...Object.fromEntries(changed.map((key) => [key, now[key]])),
    id: now.id,
    units: now.units.filter((unit, index) => !isSame(was.units[index], unit)),
  };
}

/** Units that did not change stay the same objects, so nothing draws them again. */
export function withDelta(view: WorkflowView, delta: ViewDelta): WorkflowView {
  const byId = new Map<string, UnitView>();
  for (const unit of [...view.units, ...delta.units]) byId.set(unit.unit, unit);
  return { ...view, ...delta, units: delta.units.length > 0 ? [...byId.values()] : view.units };
}
