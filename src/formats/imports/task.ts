import '../../workflow/zod';
import * as z from 'zod';
import type { UnitSpec } from '../../workflow/plan';
import { documentError, type Document } from '../document';
import type { Source, Span } from '../plan-error';
import { check, type Wording } from '../schema-problems';
import type { Status } from './status';
import type { Edit } from './ticks';

/** A task as another tool wrote it. One with members becomes a group, and any other a unit. */
export interface Task {
  id: string;
  title: string;
  /** Open, if absent. */
  status?: Status;
  /** The file's own word for it, to be quoted if that gave no status. */
  writtenStatus?: string;
  /** What the tool recorded in support of a done task. */
  evidence?: string[];
  parent?: string;
  /** Written dependencies, on tasks or on their parents. */
  dependsOn: string[];
  /** Whatever else of a unit the format can say. */
  fields: Partial<Omit<UnitSpec, 'unit' | 'goal' | 'depends_on' | 'prior'>>;
  /** Where it is written. Asked only when something is wrong with it. */
  span(): Span;
  /** Its own file, where a plan is a folder. */
  source?: Source;
  /** What to change in its file to say that it is done. */
  ticks?(): Edit[];
}

/** Tasks that may run together. Each stage waits for the one before. */
export type Stage = Task[];

/** What every importer produces, and `draftOf` turns into a plan. */
export interface TaskList {
  format: string;
  /** Which of the file's plans it is, where a file holds several. */
  tag?: string;
  title: string;
  goal?: string;
  budget?: 'small' | 'medium' | 'large' | number;
  tasks: Task[];
  /** The order that the file implies, if it does. */
  order?: { stages: Stage[]; optional?: Set<Task> };
  warnings: string[];
}

/** Gives ids that none before has had: `T002-2` where `T002` is taken. */
export function distinctIds(taken: Iterable<string | undefined>): (wanted: string) => string {
  const used = new Set(taken);
  const copies = new Map<string, number>();
  return (wanted) => {
    const stem = wanted.slice(0, 120);
    let [id, copy] = [stem, copies.get(stem) ?? 1];
    while (used.has(id)) id = `${stem}-${++copy}`;
    used.add(id);
    copies.set(stem, copy);
    return id;
  };
}

const FILLERS = /^(a|an|the|to|of|in|on|for|and|with)$/;

/** Names tasks that have no id by their first words, so that an id stays when tasks are added or moved. */
export function idsFromTitles(taken: Iterable<string | undefined>): (title: string) => string {
  const distinct = distinctIds(taken);
  return (title) => {
    const withoutFolders = title.slice(0, 200).replace(/[^\s`]*\/|\.[a-z]+\b/g, '');
    const words = asciiWordsOf(withoutFolders.toLowerCase()).filter((word) => !FILLERS.test(word));
    return distinct(words.slice(0, 4).join('-').slice(0, 40) || 'task');
  };
}

export const asciiWordsOf = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').match(/\w+/g) ?? [];

const PRIORITIES = new Map(Object.entries({ critical: 2, high: 1, low: -1 }));
export const priorityOf = (word = '') => PRIORITIES.get(word.toLowerCase());

/** Text where a tool or a person may have put a number. */
export const looseText = z.preprocess((value) => (typeof value === 'number' ? `${value}` : value), z.string().trim());
export const requiredText = looseText.refine((text) => text !== '', 'must not be empty');

/** A list of texts, or one without brackets. */
export const looseTexts = z
  .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(looseText))
  .transform((texts) => texts.filter((text) => text !== ''))
  .default([]);

/** A part of a document, checked against a schema. */
export function parsed<Schema extends z.ZodType>(
  document: Document,
  schema: Schema,
  value: unknown,
  wording?: Wording,
) {
  const result = check(schema, value, wording);
  if ('problems' in result) throw documentError(document, result.problems);
  return result.data;
}
