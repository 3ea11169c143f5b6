import { dependentsOf } from '../../workflow/graph';
import type { UnitSpec } from '../../workflow/plan';

/** The ids of units that may run together. */
type Stage = string[];

/** Above this many edges between two stages, one unit of the later stage stands between them. */
const WIDEST_BARRIER = 2500;

/** What each unit must wait for, so that each stage follows the one before. The written edges have no cycle. */
export function* impliedOrder(
  units: Map<string, UnitSpec>,
  stages: Stage[],
  optional = new Set<string>(),
): Generator<[UnitSpec, UnitSpec[]]> {
  // A task that was cancelled or put off would hold back all that follow it.
  const isAwaited = (unit: UnitSpec) => !optional.has(unit.unit) && (!unit.prior || unit.prior.status === 'done');
  const isOpen = (unit: UnitSpec) => !unit.prior;
  let previous: UnitSpec[] = [];
  // A ticked task holds nothing back, so open work must be awaited directly, however many ticked tasks follow it.
  let unfinished: UnitSpec[] = [];

  for (const stage of afterWrittenDependencies(units, stages)) {
    const open = stage.filter(isOpen);
    const awaited = open.length > 0 ? [...new Set([...previous, ...unfinished])] : [];
    const ticked = stage.filter((unit) => !isOpen(unit));
    if (ticked.length * previous.length <= WIDEST_BARRIER) for (const unit of ticked) yield [unit, previous];
    // The first of a stage depends on no other in it, so the rest can wait for it.
    const isWide = awaited.length > 1 && open.length * awaited.length > WIDEST_BARRIER;
    for (const unit of open) yield [unit, isWide && unit !== open[0] ? open.slice(0, 1) : awaited];

    if (stage.some(isAwaited)) previous = stage.filter(isAwaited);
    if (open.some(isAwaited)) unfinished = open.filter(isAwaited);
  }
}

/**
 * Words outrank position: a task that depends on a later one moves to just after it. Every edge then points at an
 * earlier unit, so inferred edges cannot close a cycle.
 */
function* afterWrittenDependencies(units: Map<string, UnitSpec>, stages: Stage[]): Generator<UnitSpec[]> {
  const dependents = dependentsOf(units.values());
  const unmet = new Map(Array.from(units.values(), ({ unit, depends_on }) => [unit, depends_on.length]));
  const reached = new Set<string>();

  for (const stage of stages) {
    const own = new Set(stage.filter((id) => units.has(id) && !reached.has(id)));
    for (const id of own) reached.add(id);
    const placed = [...own].filter((id) => unmet.get(id) === 0);
    const moved = new Set<string>();
    for (const id of placed) {
      for (const dependent of dependents.get(id) ?? []) {
        const left = (unmet.get(dependent) ?? 0) - 1;
        unmet.set(dependent, left);
        if (!own.has(id) || moved.has(id)) moved.add(dependent);
        if (left === 0 && reached.has(dependent)) placed.push(dependent);
      }
    }
    const stays = (id: string) => own.has(id) && !moved.has(id);
    yield placed.filter(stays).flatMap((id) => units.get(id) ?? []);
    for (const id of placed) if (!stays(id)) yield [id].flatMap((one) => units.get(one) ?? []);
  }
}
