import { crc32 } from 'node:zlib';
import type { Change } from '../workflow/events';
import type { Workflow } from '../workflow/state';
import { fromFormat1, type Format1Change } from './format-1';

export const JOURNAL_FORMAT = 2;

const HEAD = /^\{"format":(\d+),(?:"crc":"([0-9a-f]{8})",)?/;

export class NewerFormat extends Error {}

/** `{"format":2,"crc":"…","revision":…}`, where the checksum covers all that follows it. */
export function encodeLine({ revision, at, mutation, events }: Change): string {
  const body = JSON.stringify({ revision, at, mutation, events }).slice(1);
  return `{"format":${JOURNAL_FORMAT},"crc":"${crc32(body).toString(16).padStart(8, '0')}",${body}\n`;
}

/**
 * Reads a line without its line break, given the workflow up to that line. The checksum shows that it is as Baton wrote
 * it, so it needs no schema.
 */
export function decodeLine(line: string, workflow?: Workflow): Change {
  const [head = '', format, crc = ''] = HEAD.exec(line) ?? [];
  if (Number(format) > JOURNAL_FORMAT) throw new NewerFormat(format);
  if (parseInt(crc, 16) !== crc32(line.slice(head.length))) throw new Error('its checksum does not match');
  return format === '1' ? fromFormat1(JSON.parse(line) as Format1Change, workflow) : (JSON.parse(line) as Change);
}
