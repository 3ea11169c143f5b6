import '../workflow/zod';
import { crc32 } from 'node:zlib';
import * as z from 'zod';
import type { Change, WorkflowEvent } from '../workflow/events';

export const JOURNAL_FORMAT = 1;

// The checksum shows that a line is as Baton wrote it, so its events need no second look.
const lineSchema = z.object({
  revision: z.int(),
  at: z.number(),
  mutation: z.string().optional(),
  events: z.custom<WorkflowEvent[]>(Array.isArray),
});

const HEAD = /^\{"format":(\d+),(?:"crc":"([0-9a-f]{8})",)?/;
const checksum = (body: string | Buffer) => crc32(body).toString(16).padStart(8, '0');

export class NewerFormat extends Error {}

/** `{"format":1,"crc":"…","revision":…}`, where the checksum covers all that follows it. */
export function encodeLine(change: Change): Buffer {
  const body = JSON.stringify(change).slice(1);
  return Buffer.from(`{"format":${JOURNAL_FORMAT},"crc":"${checksum(body)}",${body}\n`);
}

/** Reads a line without its line break. */
export function decodeLine(line: Buffer): Change {
  const [head = '', format, crc] = HEAD.exec(line.toString('latin1', 0, 40)) ?? [];
  if (Number(format) > JOURNAL_FORMAT) throw new NewerFormat(format);
  if (crc !== checksum(line.subarray(head.length))) throw new Error('its checksum does not match');
  return lineSchema.parse(JSON.parse(line.toString()));
}
