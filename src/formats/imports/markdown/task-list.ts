// The one reader of Markdown task lists, whichever tool or person wrote them.
import { MAX_UNITS } from '../../../workflow/limits';
import { clip } from '../../../workflow/words';
import { TOO_MANY, TOO_TANGLED } from '../../document';
import { MAX_DEPENDENCIES } from '../../limits';
import { errorAt, type Source } from '../../plan-error';
import { prose, segmentsOf } from '../../text';
import { filesNamedIn, type KnownFiles } from '../places';
import { idsFromTitles, type Task, type TaskList } from '../task';
import { rangesAwaited } from './dependencies';
import { detailsOf, fieldsOf, textOf, type Detail } from './details';
import { execPlanSteps, findTasks, TRACKING, type Found } from './find-tasks';
import { labelOf } from './labels';
import { warningsOf } from './left-out';
import { isTitle, type Block } from './outline';
import { isBox, nameOf, pageOf, type Candidate, type Page } from './page';
import { progressOf, statusInTitle } from './progress';
import { optionalAmong, stagesOf, wavesOf, type Entry } from './stages';

/** A task's line with the lines under it. */
interface Writing {
  line: Candidate;
  details: Detail[];
}

export interface MarkdownList extends TaskList {
  /** Boxes with ids are so surely the plan that nothing else in the file is looked at. */
  hasNumberedBoxes: boolean;
}

/** The list has no tasks if the file has none, and its warnings then name what came close. */
export function readTaskList(source: Source): MarkdownList {
  const page = pageOf(source);
  const found = findTasks(page);
  // Parents are not units, so the exact count comes later.
  if (found.size > 2 * MAX_UNITS) throw errorAt(source, TOO_MANY);

  const written = writingsOf(found);
  const ids = written.map(({ id }) => id);
  const positions = new Map(ids.map((id, index) => [id, index]));
  const idOfLine = new Map(written.map(({ id, writings }) => [writings[0].line, id]));
  const known = filesNamedIn(page.blocks.filter(({ kind }) => kind !== 'code').map(({ text }) => text));

  let edges = 0;
  const entries = written.map(({ id, writings }) => {
    const [{ line }] = writings;
    const ranges = writings.flatMap((writing) => rangesAwaited(writing.line.title, writing.details));
    const dependsOn = ranges.flatMap(([first, last]) => {
      const [from, to] = [positions.get(first), positions.get(last)];
      const between = from === undefined || to === undefined ? [] : ids.slice(from + 1, to);
      if ((edges += between.length + 1) > MAX_DEPENDENCIES) throw errorAt(source, TOO_TANGLED, line.block.span);
      return [first, ...between, last];
    });
    // A task's heading under a larger one is no subtask of it: people choose the size of a heading by eye.
    const holder = isTitle(line.block) ? undefined : line.above.flatMap((outer) => idOfLine.get(outer) ?? [])[0];
    const parent = prefixesOf(id).find((prefix) => positions.has(prefix)) ?? holder;
    const task = taskOf(page, writings, { id, parent, dependsOn, hasId: found.get(line) !== undefined }, known);
    return { task, line, writings };
  });

  const parents = new Set(entries.map(({ task }) => task.parent));
  const leaves = entries.filter(({ task }) => !parents.has(task.id));
  const leafLines = leaves.flatMap(({ task, writings }) => writings.map(({ line }): Entry => ({ task, line })));
  const warnings = warningsOf(page, found, leafLines);
  const stages = (leaves.length > 0 && wavesOf(page, leaves, positions, warnings)) || stagesOf(page, leaves);
  const boxIds = [...found].flatMap(([line, id]) => (isBox(line) && id) || []);
  return {
    format: formatOf(page, boxIds),
    title: titleOf(page),
    goal: goalOf(page, entries[0]?.line.block),
    tasks: entries.map(({ task }) => task),
    order: { stages, optional: optionalAmong(leaves) },
    warnings,
    hasNumberedBoxes: boxIds.length > 0,
  };
}

/** One task may be written twice: as a box or a row in an overview, and as a heading over its details. */
function writingsOf(found: Found): { id: string; writings: [Writing, ...Writing[]] }[] {
  const taskBlocks = new Set([...found.keys()].map(({ block }) => block));
  const idFor = idsFromTitles(found.values());
  const tasks: ReturnType<typeof writingsOf> = [];
  const latest = new Map<string, Writing[]>();
  for (const [line, id = idFor(line.words)] of found) {
    const writing = { line, details: detailsOf(line.block, (block) => taskBlocks.has(block)) };
    const earlier = latest.get(id);
    if (earlier?.every((other) => restates(line, other.line))) earlier.push(writing);
    else {
      const writings: [Writing] = [writing];
      tasks.push({ id, writings });
      latest.set(id, writings);
    }
  }
  return tasks;
}

function restates(line: Candidate, earlier: Candidate): boolean {
  if (line.block.kind !== earlier.block.kind) return true;
  // A section on the plan's status repeats the headings.
  const isAboutStatus = line.above.some(({ title }) => TRACKING.test(title));
  return (
    isTitle(line.block) && line.block.parent !== earlier.block.parent && (line.title === earlier.title || isAboutStatus)
  );
}

/** `1.2` and `1` for `1.2.3`. */
function prefixesOf(id: string): string[] {
  const parts = id.split('.', 8);
  return parts.map((_, cut) => parts.slice(0, parts.length - cut).join('.')).slice(1);
}

function taskOf(
  page: Page,
  writings: [Writing, ...Writing[]],
  { id, parent, dependsOn, hasId }: Pick<Task, 'id' | 'parent' | 'dependsOn'> & { hasId: boolean },
  known: KnownFiles,
): Task {
  const [{ line }] = writings;
  const fullest = writings.find((writing) => writing.line.block.kind !== 'row')?.line ?? line;
  const isNamed = hasId && fullest.id?.text === id;
  // `### Step 2` has no title besides its id.
  const heading = fullest.title || fullest.words;
  const title = statusInTitle(fullest)?.title ?? (isNamed || isTitle(fullest.block) ? heading : fullest.words);
  const signs = writings.flatMap((writing) => progressOf(writing.line, writing.details, page.text) ?? []);
  const status = signs.find((sign) => sign.status !== 'open')?.status;
  const writtenStatus = signs.find((sign) => sign.unknownStatus)?.unknownStatus;
  const texts = writings.map(({ line: { block }, details }) => textOf(block, details, page.text));
  // Spec Kit's tasks fold under their phase even where they have a parent.
  const isGrouped = parent === undefined || id.startsWith('T');
  const details = writings.flatMap((writing) => writing.details);
  const { scope, acceptance, proof } = fieldsOf(title, details, known);
  return {
    id,
    parent,
    dependsOn,
    title,
    status,
    writtenStatus,
    fields: {
      scope,
      acceptance,
      proof,
      spec: prose(line.isOptional && 'This task is optional.', ...texts),
      priority: line.isOptional ? -1 : line.rank === undefined ? 0 : 4 - line.rank,
      group: isGrouped ? groupOf(page, fullest) : undefined,
    },
    span: () => line.block.span,
    ticks: () => signs.flatMap(({ ticks }) => ticks),
  };
}

const NO_GROUP =
  /^((implementation )?(tasks|steps)|task list|to-?dos?|progress|overview|context|file (structure|map)|.*constraints|wave\s.*)$/i;

/** Its phase, or else the largest heading over it that says more than "Tasks". */
function groupOf(page: Page, { above }: Candidate): string | undefined {
  const names = above
    .filter((outer) => outer !== page.title && outer.block.kind !== 'caption')
    .map(({ block }) => nameOf(block));
  const name = names.find((one) => /^\W*Phase\b/i.test(one)) ?? names.findLast((one) => !NO_GROUP.test(one));
  return name ? clip(name, 120) : undefined;
}

function formatOf(page: Page, boxIds: string[]): string {
  if (execPlanSteps(page)) return 'ExecPlan';
  if (segmentsOf(page.file).includes('openspec')) return 'OpenSpec tasks';
  if (boxIds.some((id) => /^T-?\d/.test(id))) return 'Spec Kit tasks';
  return boxIds.some((id) => /^\d/.test(id)) ? 'Kiro tasks' : 'Markdown tasks';
}

function titleOf({ title, file }: Page): string {
  const heading = title && nameOf(title.block);
  const subject = heading?.replace(/^(Implementation )?(Tasks|Plan)\b\s*[:–—-]?\s*| Implementation Plan$/gi, '');
  return clip(subject || segmentsOf(file).at(-2) || heading || 'Tasks', 120);
}

/** A `Goal:` line in the opening of the file. */
function goalOf({ blocks, title }: Page, firstTask?: Block): string | undefined {
  const opening = blocks.filter(
    ({ kind, parent, line }) => kind === 'text' && parent === title?.block && line < (firstTask?.line ?? 0),
  );
  return opening.map(labelOf).find(({ label }) => label === 'Goal')?.value;
}
