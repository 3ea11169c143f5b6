import { crc32 } from 'node:zlib';
import type { Change } from '../workflow/events';

export const JOURNAL_FORMAT = 1;

const HEAD = /^\{"format":(\d+),(?:"crc":"([0-9a-f]{8})",)?/;

export class NewerFormat extends Error {}

/** `{"format":1,"crc":"…","revision":…}`, where the checksum covers all that follows it. */
export function encodeLine({ revision, at, mutation, events }: Change): string {
  const body = JSON.stringify({ revision, at, mutation, events }).slice(1);
  return `{"format":${JOURNAL_FORMAT},"crc":"${crc32(body).toString(16).padStart(8, '0')}",${body}\n`;
}

/** Reads a line without its line break. The checksum shows that it is as Baton wrote it, so it needs no schema. */
export function decodeLine(line: string): Change {
  const [head = '', format, crc = ''] = HEAD.exec(line) ?? [];
  if (Number(format) > JOURNAL_FORMAT) throw new NewerFormat(format);
  if (parseInt(crc, 16) !== crc32(line.slice(head.length))) throw new Error('its checksum does not match');
  return JSON.parse(line) as Change;
}
