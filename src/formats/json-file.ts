import type * as z from 'zod';
import { documentError } from './document';
import { readJson } from './json-document';
import { check } from './schema-problems';
import { plainText } from './text';

/** Reads a settings file as forgivingly as a plan, and reports its mistakes by line. */
export function readJsonFile<Schema extends z.ZodType>(text: string, file: string, schema: Schema): z.output<Schema> {
  // Settings have no ids, so every number is an amount: `0.50` is a half.
  const document = readJson({ file, text: plainText(text).trimEnd() || '{}' }, () => true);
  const checked = check(schema, document.value);
  if ('problems' in checked) throw documentError(document, checked.problems);
  return checked.data;
}
