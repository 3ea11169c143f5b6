import '../../workflow/zod';
import * as z from 'zod';
import type { UnitSpec } from '../../workflow/plan';
import { documentError, type Document } from '../document';
import type { Span } from '../plan-error';
import { check, type Wording } from '../schema-problems';

/** A task as another tool wrote it. One with members becomes a group, and any other a unit. */
export interface Task {
  id: string;
  title: string;
  /** Open, if absent. */
  status?: 'done' | 'cancelled' | 'deferred';
  /** What the tool recorded in support of a done task. */
  evidence?: string[];
  parent?: string;
  /** Written dependencies, on tasks or on their parents. */
  dependsOn: string[];
  /** Whatever else of a unit the format can say. */
  fields: Partial<Omit<UnitSpec, 'unit' | 'goal' | 'depends_on' | 'prior'>>;
  /** Where it is written. Asked only when something is wrong with it. */
  span(): Span;
}

/** Tasks that may run together. Each stage waits for the one before. */
export type Stage = string[];

/** What every importer produces, and `draftOf` turns into a plan. */
export interface TaskList {
  format: string;
  title: string;
  goal?: string;
  budget?: 'small' | 'medium' | 'large' | number;
  tasks: Task[];
  /** The order that the file implies, if it does. */
  order?: { stages: Stage[]; optional?: Set<string> };
  warnings: string[];
}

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
