// Which lines of a Markdown file are its tasks. The surest shape that the file has decides.
import { nameOf as fileNameOf } from '../../text';
import { labelOf, LABELS } from './labels';
import { isTitle } from './outline';
import { isBox, type Candidate, type Page } from './page';
import { isInTaskTable } from './rows';

/** Each task's line, and its id if it has one. */
export type Found = Map<Candidate, string | undefined>;

/** Under these headings a box says when the work is done, or is not for now. */
const NOT_WORK =
  /\b(criteria|acceptance|definition of done|done when|out of scope|non-goals?|open questions|post-completion)\b|^(questions|(further )?considerations|risks|prerequisites|assumptions)$/i;
/** Under these it is a task only where the file has no surer ones. */
const MAYBE_WORK = /\b(check ?lists?|verification|validation|test plan|testing|review|notes|gates?|constitution)\b/i;
export const TRACKING = /\b(status|progress|tracking)\b/i;
const STEPS =
  /^\W*((the|plan|implementation|execution|detailed|proposed|concrete|action|work|remaining) )?(steps|tasks|task (list|breakdown)|to[ -]?dos?|plan( of work)?|implementation|changes|action items)\W*($|:|\()/i;
const TO_DO = /^\W*(to[ -]?dos?( list)?|tasks|action items)(\W*$|\.(md|txt)$)/i;

const isUnder = ({ above }: Candidate, words: RegExp, page: Page) =>
  above.some((outer) => outer !== page.title && !outer.box && words.test(outer.title.replace(/:$/, '')));
const ownerOf = ({ above }: Candidate, found: Found) => above.find((outer) => found.has(outer));
const unnamed = (candidates: Candidate[]): Found => new Map(candidates.map((candidate) => [candidate, undefined]));
const byId = (candidates: Candidate[]): Found => new Map(candidates.map((one) => [one, one.id?.text]));

/** Whether `1.2` is a member of `1`. */
const extendsId = (id: string | undefined, outer: string | undefined) =>
  outer !== undefined && id?.startsWith(`${outer}.`) === true;

export function findTasks(page: Page): Found {
  const progress = execPlanSteps(page);
  if (progress) return unnamed(progress);

  const named = firstOf(page, [tasksWithIds, storiesAndRows]);
  const loose = looseBoxes(page, named);
  const work = loose.filter(
    (box) => !isUnder(box, MAYBE_WORK, page) && !(named.size > 0 && isUnder(box, TRACKING, page)),
  );
  if (named.size === 0 && work.length === 0) {
    return firstOf(page, [numberedSteps, phases, () => unnamed(loose), toDoBullets, wholePage]);
  }
  // A few boxes without ids beside tasks with ids are a checklist. If they are most of the file, they are tasks too.
  const namedLines = page.candidates.filter((one) => named.has(one) || (isBox(one) && ownerOf(one, named))).length;
  const joining = named.size === 0 ? loose : work.length >= namedLines ? work : [];
  const tracksStep = stepTrackers(page);
  const lists = new Set([...named.keys()].filter((one) => !tracksStep(one)).map(({ list }) => list));
  const neighbours = page.candidates.filter((one) => isBox(one) && lists.has(one.list));
  return inOrder(page, new Map([...unnamed([...joining, ...neighbours]), ...named, ...numberedParents(named)]));
}

function firstOf(page: Page, shapes: ((page: Page) => Found)[]): Found {
  for (const shape of shapes) {
    const found = shape(page);
    if (found.size > 0) return found;
  }
  return new Map();
}

const inOrder = ({ candidates }: Page, found: Found): Found =>
  new Map(candidates.filter((one) => found.has(one)).map((one) => [one, found.get(one)]));

/** An ExecPlan tells of its work in several sections, and tracks it in one. */
export function execPlanSteps({ candidates }: Page): Candidate[] | undefined {
  const section = (name: RegExp) => candidates.find(({ block, title }) => block.kind === 'heading' && name.test(title));
  const progress =
    section(/^(Purpose \/ Big Picture|Decision Log|Surprises & Discoveries)$/i) && section(/^Progress$/i);
  const boxes = candidates.filter((one) => progress && isBox(one) && one.above.includes(progress));
  return boxes.length > 0 ? boxes.filter(({ above }) => !above.some(isBox)) : undefined;
}

/** `- [ ] T001`, `- [ ] 1.2`, `### Task 3` and `| T004 |`. */
function tasksWithIds(page: Page): Found {
  const { candidates } = page;
  const isSureId = sureIds(candidates.filter(isBox));
  const tracksStep = stepTrackers(page);
  const listsFiles = ({ block }: Candidate) => block.children.some((child) => LABELS.files.test(labelOf(child).label));
  const withFiles = new Set(
    candidates.filter((one) => one.id?.kind === 'number' && listsFiles(one)).map(({ block }) => block.parent),
  );

  const found: Found = new Map();
  for (const candidate of candidates) {
    const { block, id, box } = candidate;
    const owner = ownerOf(candidate, found);
    if (isBox(candidate)) {
      if (!isSureId(candidate, owner) || tracksStep(candidate)) continue;
      found.set(candidate, id?.text);
      // A heading over tasks that are numbered their own way is only their group.
      const ownerId = owner && isTitle(owner.block) ? found.get(owner) : id?.text;
      if (owner && ownerId !== id?.text && !extendsId(id?.text, ownerId)) found.delete(owner);
    } else if (block.kind === 'row') {
      if (id?.kind === 'task' && !owner) found.set(candidate, id.text);
    } else if (isTitle(block) && candidate !== page.title) {
      const isNumbered = id?.kind === 'number' && !owner && block.kind === 'heading' && withFiles.has(block.parent);
      if (id?.kind === 'task' || isNumbered || (box?.kind === 'box' && !owner)) found.set(candidate, id?.text);
    }
  }
  return found;
}

/** Tells `- [ ] 1.2 Add the form` from `- [ ] 99.9 percent of requests succeed`, by the boxes around it. */
function sureIds(boxes: Candidate[]): (box: Candidate, owner?: Candidate) => boolean {
  const withIds = boxes.filter(({ id }) => id && id.kind !== 'phase');
  const usesTaskIds = withIds.some(({ id }) => id?.kind === 'task' && /^\D/.test(id.text));
  const uses = tally(withIds.map(({ id }) => id?.text));
  const [idsInList, boxesInList] = [tally(withIds.map(({ list }) => list)), tally(boxes.map(({ list }) => list))];

  return ({ id, list }, owner) => {
    if (!id || id.kind === 'phase') return false;
    if (id.kind === 'task') return true;
    if (id.kind === 'step' && owner) return false;
    if (extendsId(id.text, owner?.id?.text)) return true;
    if (usesTaskIds && id.kind !== 'code') return false;
    // The steps within each task count from 1 again.
    if (owner && (id.kind === 'code' || uses(id.text) > 1 || idsInList(list) < 2)) return false;
    const isUsual = idsInList(list) * 2 > boxesInList(list) && (withIds.length > 1 || boxes.length === 1);
    return id.isOrdinal || isUsual;
  };
}

function tally<Key>(keys: Key[]): (key: Key) => number {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key) ?? 0;
}

/** `## 1. Storage` over `- [ ] 1.1`, unless a box has that number itself. */
function numberedParents(named: Found): Found {
  const taken = new Set(named.values());
  const parents = [...named].flatMap(([{ above }, id]) =>
    above.filter((outer) => outer.id?.kind === 'number' && extendsId(id, outer.id.text) && !taken.has(outer.id.text)),
  );
  return byId(parents);
}

/** `### Step 2`, `### US-001`, and the rows of a table of tasks. */
function storiesAndRows(page: Page): Found {
  const isStory = ({ id, block }: Candidate) =>
    (id?.kind === 'step' && isTitle(block)) ||
    (id?.kind === 'code' && id.text.includes('-') && block.kind === 'heading');
  const isRow = (one: Candidate) => one.block.kind === 'row' && one.title !== '' && isInTaskTable(one.block, one);
  const isWork = (one: Candidate) =>
    one !== page.title && !isUnder(one, NOT_WORK, page) && !isUnder(one, MAYBE_WORK, page);
  const tracksStep = stepTrackers(page);
  return byId(
    outermost(page.candidates.filter((one) => ((isStory(one) || isRow(one)) && isWork(one)) || tracksStep(one))),
  );
}

/** `- [x] Step 1` in a file that has `### Step 1` says how far that step is, and is no task besides it. */
function stepTrackers({ candidates }: Page): (candidate: Candidate) => boolean {
  const steps = candidates.filter(({ id }) => id?.kind === 'step');
  const headings = new Set(steps.filter(({ block }) => block.kind === 'heading').map(({ id }) => id?.text));
  const trackers = new Set(steps.filter((one) => isBox(one) && headings.has(one.id?.text)));
  return (candidate) => trackers.has(candidate);
}

/** Boxes that are neither part of a task nor a heading for tasks. */
function looseBoxes(page: Page, named: Found): Candidate[] {
  const holders = new Set([...named.keys()].flatMap(({ above }) => above));
  const isFree = (one: Candidate) => !named.has(one) && !holders.has(one) && !ownerOf(one, named);
  return outermost(page.candidates.filter((one) => isBox(one) && isFree(one) && !isUnder(one, NOT_WORK, page)));
}

/** Numbered items or headings under "Steps" or the like, numbered through the whole file. */
export function numberedSteps(page: Page): Found {
  const isNumbered = ({ block, id }: Candidate) =>
    block.kind === 'item'
      ? /^\d/.test(block.bullet ?? '') || id?.kind === 'task'
      : isTitle(block) && id?.kind === 'number';
  const isStep = ({ above }: Candidate) => {
    const section = above.find((outer) => outer.id?.kind !== 'phase');
    return section !== undefined && isTitle(section.block) && STEPS.test(section.title);
  };
  const steps = outermost(page.candidates.filter((one) => isNumbered(one) && isStep(one)));
  const written = steps.map(({ id, block }) => (block.kind === 'item' && id?.kind !== 'task' ? undefined : id?.text));
  const areDistinct = new Set(written).size === steps.length;
  return new Map(steps.map((step, index) => [step, (areDistinct && written[index]) || `${index + 1}`]));
}

function phases({ candidates, title }: Page): Found {
  const found = outermost(
    candidates.filter((one) => one !== title && one.block.kind === 'heading' && one.id?.kind === 'phase'),
  );
  return byId(found.length > 1 ? found : []);
}

/** Plain bullets are tasks only where the file's name or their heading says so. */
function toDoBullets(page: Page): Found {
  const isToDoFile = /^todo\b/i.test(fileNameOf(page.file));
  const isToDo = (one: Candidate) =>
    (isToDoFile || TO_DO.test(one.above[0]?.title ?? '')) && !isUnder(one, NOT_WORK, page);
  return unnamed(outermost(page.candidates.filter((one) => one.block.kind === 'item' && isToDo(one))));
}

/** A file that is one task, such as `# Task 12: Show due dates`. */
const wholePage = ({ title }: Page): Found => byId(title?.id?.kind === 'task' ? [title] : []);

function outermost(candidates: Candidate[]): Candidate[] {
  const all = new Set(candidates);
  return candidates.filter(({ above }) => !above.some((outer) => all.has(outer)));
}
