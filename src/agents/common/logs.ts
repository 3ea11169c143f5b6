import '../../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import type * as z from 'zod';
import { readTail, readTailText } from '../../process/excerpt';
import { stderrFile, stdoutFile } from '../../process/launch';
import { orElse } from '../../workflow/errors';
import { MOST_MESSAGE_BYTES } from '../host';

/** Room for the longest message, escaped, and the events after it. */
export const TRANSCRIPT_BYTES = 2 * MOST_MESSAGE_BYTES;
const HEAD_BYTES = 4000;

/** The events in the end of an agent's stdout. Cut lines, and events that the schema does not name, are skipped. */
export function readEvents<Event>(folder: string, maxBytes: number, schema: z.ZodType<Event>): Event[] {
  return eventsIn(readTail(stdoutFile(folder), maxBytes).text, schema);
}

/** The same for the start of its stdout. */
export function readFirstEvents<Event>(folder: string, schema: z.ZodType<Event>): Event[] {
  if (!fs.existsSync(stdoutFile(folder))) return [];
  const head = Buffer.alloc(HEAD_BYTES);
  const file = fs.openSync(stdoutFile(folder), 'r');
  try {
    return eventsIn(head.toString('utf8', 0, fs.readSync(file, head)), schema);
  } finally {
    fs.closeSync(file);
  }
}

function eventsIn<Event>(text: string, schema: z.ZodType<Event>): Event[] {
  return text.split('\n').flatMap((line) => (line.startsWith('{') ? (parseJson(line, schema) ?? []) : []));
}

/** When the agent last printed something. A time to try again counts from then, however late it is read. */
export const lastOutputAt = (folder: string) => fs.statSync(stdoutFile(folder)).mtimeMs;

export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  return orElse(() => schema.safeParse(JSON.parse(text)).data, undefined);
}

export function nonBlankLines(text: string): string[] {
  return text.split(/[\r\n]+/).filter((line) => line.trim());
}

/** The activity of a host whose output is plain text. */
export function plainActivity(folder: string, maxBytes: number): string[] {
  return nonBlankLines(readTailText(stdoutFile(folder), maxBytes));
}

export function stderrLines(folder: string, maxBytes = 4000): string[] {
  return nonBlankLines(readTailText(stderrFile(folder), maxBytes));
}

/** Hosts name files by their whole path, and a lane's path means nothing to the user. */
export function shortPath(file: string, cwd: string | undefined): string {
  return cwd && file.startsWith(cwd + path.sep) ? file.slice(cwd.length + 1) : file;
}

export function commandLine(command: string, exitCode?: number | null): string {
  return `$ ${command}${typeof exitCode === 'number' ? ` (exit ${exitCode})` : ''}`;
}
