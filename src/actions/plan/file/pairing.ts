// Which unit of a workflow each task of an edited plan is. Ids alone do not say: people renumber, and reuse them.
import { distance } from 'fastest-levenshtein';
import { groupedBy } from '../../../workflow/grouping';
import { hasSameCommands, type UnitSpec } from '../../../workflow/plan';
import type { Written } from '../../../workflow/plan-source';
import { scopesOverlap } from '../../../workflow/scope';
import type { UnitState, Workflow } from '../../../workflow/state';

export type WrittenUnit = UnitState & { written: Written };
export type Pairs = Map<UnitSpec, WrittenUnit>;

export const writtenUnits = ({ units }: Workflow) =>
  [...units.values()].filter((unit): unit is WrittenUnit => unit.written !== undefined);

/** A text without what a formatter or a tick changes: its spaces, emphasis, bullets and the marks in its boxes. */
export function wordsOf(...texts: (string | undefined)[]): string {
  return texts
    .join('\n')
    .replace(/^\s*([-*+] +)?(\[.?\])?|\*\*|\.$/gm, '')
    .replace(/\s+/g, '')
    .toLowerCase();
}

export const textOf = ({ goal, spec }: UnitSpec) => wordsOf(goal, spec);

export function pairTasks(workflow: Workflow, tasks: UnitSpec[]): Pairs {
  const pairs: Pairs = new Map();
  const free = new Set(writtenUnits(workflow));
  const pairBy = (
    keyOf: (spec: UnitSpec) => string,
    fits: (unit: WrittenUnit, task: UnitSpec) => boolean = () => true,
  ) => {
    // Reversed, so that the first of a group can be taken off its end.
    const byKey = groupedBy([...free].reverse(), (unit) => keyOf(unit.written.spec));
    for (const task of tasks.filter((each) => !pairs.has(each))) {
      const alike = byKey.get(keyOf(task));
      const unit = alike?.at(-1);
      if (!unit || !fits(unit, task)) continue;
      alike?.pop();
      free.delete(unit);
      pairs.set(task, unit);
    }
  };
  // The surest first. Words outrank the id, since inserting a task renumbers those below it.
  pairBy((spec) => `${spec.unit}\n${textOf(spec)}\n${spec.scope.join()}`);
  pairBy((spec) => `${textOf(spec)}\n${spec.scope.join()}`);
  pairBy((spec) => `${spec.unit}\n${wordsOf(spec.goal)}`);
  pairBy((spec) => `${wordsOf(spec.goal)}\n${spec.group}\n${spec.scope.join()}`);
  // A new task under a finished one's id must not pass for done.
  pairBy(
    (spec) => spec.unit,
    (unit, task) => !unit.resolution || (isAlike(unit.written.spec, task) && !isTickTakenOff(unit, task)),
  );
  return pairs;
}

/** Whoever rewords a finished task leaves it ticked. New words and an open box are a new task. */
const isTickTakenOff = ({ written }: WrittenUnit, task: UnitSpec) =>
  written.spec.prior?.status === 'done' && !task.prior;

/** Whether two versions are one task: reworded a little, or with the same files and the same proof. */
export function isAlike(was: UnitSpec, now: UnitSpec): boolean {
  const [a = '', b = ''] = [was, now].map(({ goal }) => wordsOf(goal).slice(0, 500));
  const isReworded = a.startsWith(b) || b.startsWith(a) || distance(a, b) <= Math.max(a.length, b.length) / 4;
  const hasSameProof = now.proof !== undefined && hasSameCommands(was, now);
  if (hasSameProof && was.scope.join() === now.scope.join()) return true;
  // "Add inc in inc.js" and "Add dec in dec.js" read alike too.
  const hasOtherFiles = was.scope.length > 0 && now.scope.length > 0 && !scopesOverlap(was.scope, now.scope, false);
  return isReworded && (hasSameProof || !hasOtherFiles);
}
