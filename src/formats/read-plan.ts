import { jsonObjectsIn } from '../playbook/json-objects';
import { InputError } from '../workflow/errors';
import { readBatonPlan } from './baton-plan';
import { continueCoordinator, readCoordinator } from './coordinator';
import { isCoordinatorDocument } from './coordinator-document';
import { isList, isRecord, type Document } from './document';
import type { ImportedPlan } from './imported-plan';
import { isBeads, readBeads } from './imports/beads';
import { isBriefText, readBriefText, readBriefs } from './imports/briefs';
import { hasTasks } from './imports/checklist';
import { draftOf } from './imports/draft';
import { readFencedJson } from './imports/fenced';
import { readMarkdownTasks } from './imports/markdown-tasks';
import { readSteps } from './imports/steps';
import { isTaskMaster, readTaskMaster } from './imports/task-master';
import { readVibeFlow } from './imports/vibeflow';
import { readJson, readJsonPart } from './json-document';
import { PlanError, errorAt, type Source } from './plan-error';
import { nameOf, plainText } from './text';
import { readYaml } from './yaml-document';

export type { ImportedPlan };

export interface ReadOptions {
  /** The tag to read from a Task Master file. */
  tag?: string;
}

const UNKNOWN_FORMAT =
  'This is not a plan that Baton can read. It reads its own plans (title and units, in JSON or YAML), step plans, ' +
  'briefs, Spec Kit and Kiro tasks with ids, Task Master, Beads, VibeFlow and Agent Coordinator files.';

/** Reads a plan in any supported format, told from its content and name. Throws a `PlanError` if it is not sound. */
export function readPlan(written: string, file: string, options: ReadOptions = {}): ImportedPlan {
  const source = { file, text: unfenced(plainText(written)) };
  const { text } = source;
  const name = nameOf(file).toLowerCase();
  if (text.trim() === '') throw errorAt(source, 'The file is empty.');
  if (text.includes('\0')) throw errorAt(source, 'The file is not UTF-8 text. Save it as UTF-8.');

  if (name === 'issues.jsonl' || isBeads(text)) return draftOf(source, readBeads(source));
  if (/\.ya?ml$/.test(name) && !/^\s*\{\s*"/.test(text)) return readDocument(readYaml(source), options);
  if (/^\s*(\{|\[\s*[{[\]/]|\/[/*])/.test(text)) return readDocument(readLeadingJson(source), options);
  if (!name.endsWith('.md') && /^(units|steps):/m.test(text)) return readDocument(readYaml(source), options);

  if (hasTasks(text)) return draftOf(source, readMarkdownTasks(source));
  const embedded = readEmbeddedJson(source);
  if (embedded) return readDocument(embedded, options);
  if (isBriefText(text)) return draftOf(source, readBriefs(readBriefText(source)));
  if (!name.endsWith('.md') && /^(- )?[a-z_]+:(\s|$)/m.test(text)) return readDocument(readYaml(source), options);
  if (/\.jsonc?$/.test(name)) return readDocument(readJson(source), options);
  throw errorAt(source, UNKNOWN_FORMAT);
}

/** A file that is all one code fence, as pasted from a chat, without the fence. Its lines keep their numbers. */
function unfenced(text: string): string {
  const opening = /^```\w*(?=\n)/.exec(text)?.[0];
  const end = opening === undefined ? -1 : text.indexOf('\n```');
  return end >= 0 && text.slice(end).trim() === '```' ? text.slice(opening?.length, end) : text;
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
  if (isList(root)) return draftOf(document, readBriefs(document));
  if (!isRecord(root)) throw errorAt(document, UNKNOWN_FORMAT);
  if (!hasUnits(root)) {
    if (isCoordinatorDocument(root)) return readCoordinatorPlan(document);
    if ('work_units' in root) return draftOf(document, readVibeFlow(document));
    if ('steps' in root) return draftOf(document, readSteps(document));
    if (isTaskMaster(root)) return draftOf(document, readTaskMaster(document, root, tag));
    if (isBrief(root)) return draftOf(document, readBriefs(document));
    const isBatons = /\.baton\.\w+$/i.test(document.file) || 'title' in root || 'unit' in root;
    if (!isBatons) throw errorAt(document, UNKNOWN_FORMAT);
  }
  return { format: 'Baton plan', draft: readBatonPlan(document), warnings: [] };
}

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
    if (draft.units.length === 0) throw new InputError('This Agent Coordinator workflow has no nodes yet.');
    return {
      format: 'Agent Coordinator workflow',
      draft,
      warnings: workflow.reason === undefined ? [] : [`It is blocked in Agent Coordinator: ${workflow.reason}`],
      coordinator: { id: workflow.id, repo: workflow.repo, openLaunches },
    };
  } catch (error) {
    throw error instanceof InputError ? errorAt(source, error.message.replace(source.file, 'This file')) : error;
  }
}
