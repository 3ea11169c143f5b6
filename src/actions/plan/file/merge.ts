// A three-way merge. What the file has changed comes from the file; what was refined or edited in Baton stays.
import { paragraphs } from '../../../playbook/template';
import { commandsOf, isWriter, type Draft, type UnitSpec } from '../../../workflow/plan';
import { isSame } from '../../same';
import { textOf, wordsOf } from './pairing';

/** The keys whose values the file has changed, with their new values. */
function changedKeys<Keys extends object>(was: Keys, now: Keys): Partial<Keys> {
  const keys = Object.keys({ ...was, ...now }) as (keyof Keys)[];
  return Object.fromEntries(
    keys.filter((key) => !isSame(was[key], now[key])).map((key) => [key, now[key]]),
  ) as Partial<Keys>;
}

type PlanKeys = Omit<Draft, 'units'>;

export function mergedPlan(was: PlanKeys, ours: PlanKeys, now: PlanKeys): PlanKeys {
  return { ...ours, ...changedKeys(was, now), limits: { ...ours.limits, ...changedKeys(was.limits, now.limits) } };
}

export function mergedUnit(was: UnitSpec, ours: UnitSpec, now: UnitSpec): UnitSpec {
  const list = (key: 'scope' | 'depends_on' | 'acceptance') => {
    const [before, after] = [new Set(was[key]), new Set(now[key])];
    const kept = ours[key].filter((item) => after.has(item) || !before.has(item));
    return [...new Set([...kept, ...now[key].filter((item) => !before.has(item))])];
  };
  const scope = list('scope');
  const acceptance = list('acceptance');
  const merged = {
    ...ours,
    ...changedKeys(was, now),
    unit: ours.unit,
    prior: ours.prior,
    scope,
    depends_on: list('depends_on'),
  };
  return {
    ...merged,
    acceptance: acceptance.length > 0 ? acceptance : now.acceptance,
    spec: textOf(was) === textOf(now) && ours.spec !== was.spec ? ours.spec : withAdditions(was, ours, merged.spec),
    unscoped: (merged.unscoped && !isWriter(merged)) || undefined,
  };
}

/** The user's answers and the analyst's details follow the task's own text, and outlast a change to it. */
function withAdditions(was: UnitSpec, ours: UnitSpec, text: string | undefined): string | undefined {
  const written = was.spec ?? '';
  if (text === ours.spec || !ours.spec?.startsWith(written)) return text;
  return paragraphs(text, ours.spec.slice(written.length).trim()) || undefined;
}

/** Whether the task asks for something else than it did. Wrapping a line does not. */
export const isReworded = (was: UnitSpec, now: UnitSpec) =>
  wordsOf(was.goal) !== wordsOf(now.goal) && textOf(was) !== textOf(now);

/** Whether work that met the old version might not meet the new. Its order, group or scope make no difference to that. */
export function asksForOther(was: UnitSpec, now: UnitSpec): boolean {
  const said = [textOf(was), ...was.acceptance.map((criterion) => wordsOf(criterion))].join('\n');
  const hasNewCriterion = now.acceptance.some((criterion) => !said.includes(wordsOf(criterion)));
  return textOf(was) !== textOf(now) || hasNewCriterion || !isSame(commandsOf(was), commandsOf(now));
}
