import { jsonObjectsIn } from '../playbook/json-objects';
import { InputError } from '../workflow/errors';
import { readBatonPlan } from './baton-plan';
import { continueCoordinator, readCoordinator } from './coordinator';
import { isCoordinatorDocument } from './coordinator-document';
import { isList, isRecord, type Document } from './document';
import { frontMatterEnd } from './front-matter';
import type { ImportedPlan } from './imported-plan';
import { isBacklogTask, readBacklog } from './imports/backlog';
import { isBeads, isBeadsListing, readBeads } from './imports/beads';
import { isBriefText, readBriefText, readBriefs, startsBrief } from './imports/briefs';
import { isCursorPlan, readCursorPlan } from './imports/cursor';
import { draftOf } from './imports/draft';
import { fencesIn, readFencedJson } from './imports/fenced';
import { readTaskList } from './imports/markdown/task-list';
import { readRalph, storiesPathOf } from './imports/ralph';
import { readSteps } from './imports/steps';
import { isTaskMaster, readTaskMaster } from './imports/task-master';
import { readVibeFlow } from './imports/vibeflow';
import { readJson, readJsonPart } from './json-document';
import { NO_TASKS, PlanError, errorAt, type Source } from './plan-error';
import { nameOf, plainText, segmentsOf, withPlainSpaces } from './text';
import { readYaml } from './yaml-document';

export type { ImportedPlan };

export interface ReadOptions {
  /** The tag to read from a Task Master file. */
  tag?: string;
}

/** Reads a plan in any supported format, told from its content and name. Throws a `PlanError` if it is not sound. */
export function readPlan(written: string, file: string, options: ReadOptions = {}): ImportedPlan {
  const source = { file, text: unfenced(plainText(written)) };
  const { text } = source;
  const name = nameOf(file).toLowerCase();
  if (text.trim() === '') throw errorAt(source, 'The file is empty.');
  if (text.includes('\0')) throw errorAt(source, 'The file is not UTF-8 text. Save it as UTF-8.');

  const isJson = /^\s*(\{|\[\s*([{[/]|\]\s*$)|\/[/*])/.test(text);
  const isYaml = /\.ya?ml$/.test(name) && !/^\s*\{\s*"/.test(text);
  if (/\.baton\.(jsonc?|ya?ml)$/.test(name)) return batonPlan(isYaml ? readYaml(source) : readJson(source));
  if (isBeads(text) || (name === 'issues.jsonl' && !/^\s*\[/.test(text))) return draftOf(source, readBeads(source));
  if (isYaml) return readDocument(readYaml(source), options);
  if (isJson) return readDocument(readLeadingJson(source), options);
  return readText(source, options);
}

/** A folder of Backlog.md tasks, one to a file. */
export function readPlanFolder(files: Source[], folder: string): ImportedPlan {
  const tasks = files.map(({ file, text }) => ({ file, text: plainText(text) }));
  const project = segmentsOf(folder).findLast((name) => !/^(\.*|\.?backlog|tasks)$/.test(name));
  return draftOf({ file: folder, text: '' }, readBacklog(tasks, project ? `Backlog of ${project}` : 'Backlog'));
}

/** Markdown, or text whose name does not say what it is. */
function readText(source: Source, options: ReadOptions): ImportedPlan {
  const { text, file } = source;
  if (isBacklogTask(source)) return draftOf(source, readBacklog([source]));
  const frontMatter = withPlainSpaces(text.slice(0, frontMatterEnd(text)));
  const header = /^todos:/m.test(frontMatter) && readYaml({ file, text: frontMatter });
  if (header && isCursorPlan(header)) return draftOf(source, readCursorPlan(header, text.slice(frontMatter.length)));

  const mayBeYaml = !/\.(md|markdown)$/i.test(file);
  if (mayBeYaml && /^(units|steps):/m.test(text)) return readDocument(readYaml(source), options);
  const list = readTaskList(source);
  if (list.hasNumberedBoxes) return draftOf(source, list);

  // A model's answer may list its steps in words, and then give the plan itself.
  const hasTasks = list.tasks.length > 0;
  const embedded = (!hasTasks || /"(agent|unit)"\s*:/.test(text)) && readEmbeddedJson(source);
  if (embedded) return readDocument(embedded, options);
  if (hasTasks ? startsBrief(text) : isBriefText(text)) return draftOf(source, readBriefs(readBriefText(source)));
  if (mayBeYaml && /^[ -]*(unit|goal|tasks|work_units):(\s|$)/m.test(text))
    return readDocument(readYaml(source), options);
  if (hasTasks) return draftOf(source, list);
  if (/\.jsonc?$/i.test(file)) return readDocument(readJson(source), options);
  throw errorAt(source, [NO_TASKS, ...list.warnings].join(' '));
}

/** A file that is all one code fence, as pasted from a chat, with blanks for the fence so that nothing moves. */
function unfenced(text: string): string {
  const [fence] = /^\s*(```|~~~)/.test(text) ? fencesIn(text) : [];
  if (!fence?.isClosed || text.slice(fence.whole[1]).trim() !== '') return text;
  return text.slice(0, fence.code[0]).replace(/./g, ' ') + text.slice(...fence.code);
}

/** JSON, or a model's step plan with its closing remarks after it. */
function readLeadingJson(source: Source): Document {
  try {
    return readJson(source);
  } catch (error) {
    const endsEarly = error instanceof PlanError && !/[}\]]\s*$/.test(source.text.slice(-1000));
    const steps = endsEarly && readBareJson(source, ['steps']);
    if (steps) return steps;
    throw error;
  }
}

/** A plan in a model's answer. */
function readEmbeddedJson(source: Source): Document | undefined {
  const keys = ['steps', 'units'];
  const found = readFencedJson(source, keys) ?? readBareJson(source, keys);
  const start = found ? -1 : source.text.search(/\{\s*"(steps|budget|runId)"/);
  // What is left is a plan that is not strict JSON: reading it from its start forgives that, or says where it breaks.
  if (start < 0) return found;
  return readJsonPart(source, [start, source.text.length]);
}

function readBareJson(source: Source, keys: string[]): Document | undefined {
  if (!keys.some((key) => source.text.includes(`"${key}"`))) return undefined;
  for (const value of jsonObjectsIn(source.text)) {
    const key = keys.find((candidate) => isList(value[candidate]));
    if (key === undefined) continue;
    const start = Math.max(0, source.text.lastIndexOf(`"${key}"`));
    return { ...source, value, locate: () => [start, start + key.length + 2] };
  }
  return undefined;
}

function readDocument(document: Document, { tag }: ReadOptions): ImportedPlan {
  const root = document.value;
  const stories = storiesPathOf(root);
  if (stories) return draftOf(document, readRalph(document, stories));
  if (isBeadsListing(root)) {
    throw errorAt(document, 'This is a JSON list of Beads issues. Add the file that bd export writes instead.');
  }
  if (isList(root)) return draftOf(document, readBriefs(document));
  if (!isRecord(root)) throw errorAt(document, NO_TASKS);
  if (!hasUnits(root)) {
    if (isCoordinatorDocument(root)) return readCoordinatorPlan(document);
    if ('work_units' in root) return draftOf(document, readVibeFlow(document));
    if ('steps' in root) return draftOf(document, readSteps(document));
    if (isTaskMaster(root)) return draftOf(document, readTaskMaster(document, root, tag));
    if (isBrief(root)) return draftOf(document, readBriefs(document));
    if (!('title' in root || 'unit' in root)) throw errorAt(document, NO_TASKS);
  }
  return batonPlan(document);
}

const batonPlan = (document: Document): ImportedPlan => ({
  format: 'Baton plan',
  draft: readBatonPlan(document),
  warnings: [],
});

/** A list of units makes a Baton plan under any key, so that a mistyped `units` is reported as just that. */
function hasUnits(root: Record<string, unknown>): boolean {
  const isUnitList = (value: unknown) => isList(value) && isRecord(value[0]) && 'unit' in value[0];
  return 'units' in root || Object.values(root).some(isUnitList);
}

const isBrief = (root: Record<string, unknown>) =>
  'unit' in root ? typeof root.unit !== 'object' : 'acceptance' in root && !('title' in root);

function readCoordinatorPlan(source: Source): ImportedPlan {
  try {
    const workflow = readCoordinator(source.text, source.file);
    const { draft, openLaunches } = continueCoordinator(workflow);
    const blocker = workflow.elsewhere?.reason;
    if (draft.units.length === 0) throw new InputError('This Agent Coordinator workflow has no nodes yet.');
    return {
      format: 'Agent Coordinator workflow',
      draft,
      warnings: blocker === undefined ? [] : [`It is blocked in Agent Coordinator: ${blocker}`],
      coordinator: { id: workflow.id, repo: workflow.repo, openLaunches },
    };
  } catch (error) {
    throw error instanceof InputError ? errorAt(source, error.message.replace(source.file, 'This file')) : error;
  }
}
