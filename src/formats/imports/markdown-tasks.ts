import { clip, count, oneLine } from '../../workflow/words';
import { TOO_TANGLED } from '../document';
import { errorAt, type Source } from '../plan-error';
import { MAX_DEPENDENCIES } from '../limits';
import { prose, segmentsOf } from '../text';
import { readChecklist, type Item } from './checklist';
import { wavesOf } from './kiro-waves';
import { pathsIn, proofIn } from './prose';
import type { Stage, Task, TaskList } from './task';

/** Spec Kit's and Kiro's `tasks.md`. They differ in ids (`T001`, `1.1`) and marks, which do not clash. */
export function readMarkdownTasks(source: Source): TaskList {
  const checklist = readChecklist(source);
  const isSpecKit = checklist.items.some(({ id, isHeading }) => !isHeading && id.startsWith('T'));
  // Among Spec Kit's tasks, "- [ ] 100 users can sign in" is a checklist entry.
  const fitting = checklist.items.filter(({ id }) => id.startsWith('T') === isSpecKit);
  const unnumbered =
    checklist.unnumbered +
    checklist.items.filter((item) => isSpecKit && !item.isHeading && !item.id.startsWith('T')).length;
  const items = withoutIdleHeadings(fitting);
  const ids = items.map(({ id }) => id);
  const positions = new Map(ids.map((id, index) => [id, index]));

  let edges = 0;
  const tasks = items.map((item) => {
    const dependsOn = dependenciesOf(item, ids, positions);
    if ((edges += dependsOn.length) > MAX_DEPENDENCIES) throw errorAt(source, TOO_TANGLED, item.span);
    const above = [...prefixesOf(item.id), item.under?.id].find((id) => id !== undefined && positions.has(id));
    return taskOf(item, above, dependsOn, isSpecKit);
  });

  const parents = new Set(tasks.map(({ parent }) => parent));
  const leaves = items.flatMap((item, index) =>
    parents.has(item.id) ? [] : { ...item, parent: tasks[index]?.parent },
  );
  // Where all the members of a parent are optional, they are the only units that carry its work.
  const withRequired = new Set([undefined, ...leaves.filter(({ starred }) => !starred).map(({ parent }) => parent)]);
  const optional = new Set(leaves.filter((leaf) => leaf.starred && withRequired.has(leaf.parent)).map(({ id }) => id));

  const warnings: string[] = [];
  if (unnumbered > 0) warnings.push(`Left out ${count(unnumbered, 'checkbox', 'checkboxes')} without a task id.`);
  const stages = wavesOf(source, leaves, positions, warnings) ?? stagesOf(leaves);
  const title = checklist.title?.replace(/^(Implementation )?(Tasks|Plan)\b\s*[:–—-]?\s*/i, '');
  return {
    format: isSpecKit ? 'Spec Kit tasks' : 'Kiro tasks',
    title: clip(title || segmentsOf(source.file).at(-2) || checklist.title || 'Tasks', 120),
    tasks,
    order: { stages, optional },
    warnings,
  };
}

/** `1.2` and `1` for `1.2.3`. */
function prefixesOf(id: string): string[] {
  const parts = id.split('.', 8);
  return parts.map((_, cut) => parts.slice(0, parts.length - cut).join('.')).slice(1);
}

/** A numbered heading is a parent only if tasks are numbered under it, and no checkbox has its number. */
function withoutIdleHeadings(items: Item[]): Item[] {
  const boxes = items.filter(({ isHeading }) => !isHeading);
  const wanted = new Set(boxes.flatMap(({ id }) => prefixesOf(id)));
  for (const { id } of boxes) wanted.delete(id);
  return items.filter(({ id, isHeading }) => !isHeading || wanted.delete(id));
}

const MARKS = /^(?:(?:\[(?:P\d?|US[^\]]{0,40})\]|\(P\))\s*){1,8}/;
const marksOf = ({ text }: Item) => MARKS.exec(text)?.[0] ?? '';
const isParallel = (item: Item) => /\[P\]|\(P\)/.test(marksOf(item)) || /(\[P\]|\(P\))$/.test(item.text);

function taskOf(item: Item, parent: string | undefined, dependsOn: string[], isSpecKit: boolean): Task {
  const title = oneLine(item.text.replace(MARKS, '').replace(/(\[P\]|\(P\))$/, ''));
  const rank = /\[P(\d)\]/.exec(marksOf(item))?.[1];
  const checks = item.details.flatMap((line) => CHECK.exec(line)?.[1] ?? []);
  // "Run scripts/lint.sh" names a file and changes none.
  const scope = /^(run|verify|confirm|check|validate|review|read)\b/i.test(title) ? [] : pathsIn(title);
  return {
    id: item.id,
    title,
    status: item.ticked ? 'done' : undefined,
    parent,
    dependsOn,
    fields: {
      scope,
      acceptance: checks,
      proof: checks.map(proofIn).find((proof) => proof !== undefined),
      spec: prose(item.starred && 'This task is optional.', item.details.join('\n')),
      priority: item.starred ? -1 : rank === undefined ? 0 : 4 - Number(rank),
      group: isSpecKit || parent === undefined ? item.phase && clip(item.phase, 120) : undefined,
    },
    span: () => item.span,
  };
}

const CHECK =
  /^[\s*_-]{0,12}(?:Verify|Verification|Validation|Expected Outcome|Acceptance|Done when)[*_]{0,2}:[*_]{0,2}\s*(\S.*)/i;

const ID = String.raw`(?:T-?)?\d+(?:\.\d+)*[a-z]?(?![a-z\d])`;
const RANGE = String.raw`(${ID})(?: ?(?:[-–—]|\.\.|through|to) ?(${ID}))?`;
const IDS = new RegExp(String.raw`^(?:(?:[\s,&+/*_]|and\b|tasks?\b){0,12}${RANGE}){1,1000}`, 'i');
const ON_TASK_LINE = /\b(?:depends(?: on)?|blocked by):?(?=[\s*_]{1,6}(?:tasks? |T-?\d|\d+\.\d))/gi;
const AS_DETAIL = /^[\s*_-]{0,12}(?:Depends(?: on)?|Dependencies|Blocked by)\b[*_]{0,2}:?/gi;

/** "depends on T001, T003-T005" on a task's line, or `_Depends: 1.2_` below it. */
function dependenciesOf({ text, details }: Item, ids: string[], positions: Map<string, number>): string[] {
  const after = (line: string, phrase: RegExp) =>
    Array.from(line.matchAll(phrase), (match) => IDS.exec(line.slice(match.index + match[0].length))?.[0] ?? '');
  const lists = [...after(text, ON_TASK_LINE), ...details.flatMap((line) => after(line, AS_DETAIL))];
  const ranges = [...lists.join(',').matchAll(new RegExp(RANGE, 'gi'))];
  const found = new Set<string>();
  for (const [, first = '', last = first] of ranges) {
    const [from, to] = [positions.get(first), positions.get(last)];
    const between = from === undefined || to === undefined ? [] : ids.slice(from, to);
    for (const id of [first, ...between, last]) found.add(id);
  }
  return [...found];
}

/** Neighbours marked as parallel, and the tasks of a wave, share a stage. Any other task has its own. */
function stagesOf(leaves: (Item & { parent?: string })[]): Stage[] {
  const stages: Stage[] = [];
  for (const [index, leaf] of leaves.entries()) {
    const before = leaves[index - 1];
    const together =
      before?.section === leaf.section &&
      (leaf.inWave || (before.parent === leaf.parent && isParallel(before) && isParallel(leaf)));
    if (together) stages.at(-1)?.push(leaf.id);
    else stages.push([leaf.id]);
  }
  return stages;
}
