import { orElse } from '../../workflow/errors';
import type { UnitSpec } from '../../workflow/plan';
import { readPlan } from '../read-plan';

const withEmptyBoxes = (text: string) => text.replace(/\[[^\]\n]?\]/g, '[ ]');

/** Whether an edit of a task list records progress on one task, and leaves every other task as it was. */
export function isOwnTick(
  file: string,
  texts: { before: string; after: string },
  unit: UnitSpec,
  tag?: string,
): boolean {
  const [before, after] = [texts.before, texts.after].map((text) =>
    orElse(() => readPlan(text, file, { tag }).draft.units, undefined),
  );
  if (!before || before.length !== after?.length) return false;
  const own =
    before.find(({ goal, unit: id }) => goal === unit.goal && id === unit.unit) ??
    before.find(({ goal }) => goal === unit.goal);
  const stateOf = ({ unit: id, goal, scope, proof, acceptance, prior }: UnitSpec) =>
    JSON.stringify([id, goal, scope, proof, acceptance, prior?.status]);
  const othersStay = before.every((task, index) => {
    const now = after[index] ?? task;
    return task === own ? task.unit === now.unit : stateOf(task) === stateOf(now);
  });
  const isTicked = own !== undefined && !own.prior && after[before.indexOf(own)]?.prior?.status === 'done';
  // With the tick may come a date or a note, as those tools ask. Without it, only the boxes of its steps may change.
  return othersStay && (isTicked || withEmptyBoxes(texts.before) === withEmptyBoxes(texts.after));
}
