import { MAX_UNITS } from '../workflow/limits';
import { clip, count } from '../workflow/words';
import { MAX_DEPENDENCIES, MAX_DEPTH, MOST_PROBLEMS } from './limits';
import { planError, type PlanError, type Source, type Span } from './plan-error';

export type Path = readonly (string | number)[];

/** Something wrong with a value, and the keys that lead to it. */
export interface Problem {
  path: Path;
  message: string;
  /** The fault is in the last key, not in its value. */
  inKey?: boolean;
}

/** A parsed JSON or YAML file that can say where its values were written. */
export interface Document extends Source {
  value: unknown;
  /** The place of a value or its key. For one that is absent, the start of whatever should hold it. */
  locate(path: Path, inKey?: boolean): Span;
}

export function documentError(document: Document, problems: Problem[]): PlanError {
  const placed = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ path, inKey, message }) => ({ span: document.locate(path, inKey), message }));
  return planError(document, placed);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

/** Stores a key as data, which plain assignment does not do for `__proto__`. */
export function setKey(record: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

const AMOUNTS = new Set(['budget', 'priority', 'schema_version']);
const AMOUNT_TABLES = new Set(['limits', 'complexity', 'ambiguity']);

/** Whether a number at this key is an amount. Anywhere else it is a name, in which `1.10` is not `1.1`. */
export function holdsAmount(key: string | undefined, parentKey: string | undefined): boolean {
  return AMOUNTS.has(key ?? '') || AMOUNT_TABLES.has(parentKey ?? '');
}

/** A span cut to its first line, so that an editor underlines the head of a long value and not all of it. */
export function firstLineOf(text: string, [start, end]: Span): Span {
  const lineEnd = text.indexOf('\n', start);
  return [start, lineEnd < 0 ? end : Math.min(end, lineEnd)];
}

export const TOO_DEEP = `The file is nested more than ${MAX_DEPTH} levels deep, which no plan needs.`;
export const TOO_MANY = `A plan may have at most ${count(MAX_UNITS, 'unit')}, and no longer list. Split it into several plans.`;
export const TOO_TANGLED = `An import may have at most ${count(MAX_DEPENDENCIES, 'dependency', 'dependencies')}. Split the file.`;
export const COLOUR_CODE = "This line starts with a terminal's colour code. Save the text without those.";
export const repeatedKey = (key: string) => `The key "${clip(key, 60)}" is repeated. Keep one of them.`;
