import fs from 'node:fs';
import { hasCode } from '../workflow/errors';
import { count } from '../workflow/words';

const HEAD_BYTES = 2000;
const TAIL_BYTES = 6000;

/** The start and end of a stream of any length. */
export class Excerpt {
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private bytes = 0;

  add(chunk: Buffer): void {
    const room = HEAD_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room).subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.bytes += chunk.length;
  }

  text(): string {
    if (this.bytes <= HEAD_BYTES + TAIL_BYTES) return Buffer.concat([this.head, this.tail]).toString();
    const head = withoutCutEnd(this.head.toString());
    const tail = withoutCutStart(this.tail.toString());
    const omitted = this.bytes - Buffer.byteLength(head + tail);
    return `${head}\n… ${count(omitted, 'byte')} left out …\n${tail}`;
  }
}

// Half a secret would no longer be recognised and masked, so a cut line, or failing that a cut word, is dropped.

export function withoutCutEnd(text: string): string {
  const line = text.lastIndexOf('\n');
  return text.slice(0, line >= 0 ? line : Math.max(0, text.lastIndexOf(' ')));
}

function withoutCutStart(text: string): string {
  const line = text.indexOf('\n');
  const edge = line >= 0 && line < text.trimEnd().length ? line : text.search(/\s/);
  return edge < 0 ? '' : text.slice(edge + 1);
}

/** The last bytes of a file of any size, and whether more came before. A missing file is empty. */
export function readTail(file: string, maxBytes: number): { text: string; cut: boolean } {
  let descriptor: number;
  try {
    descriptor = fs.openSync(file, 'r');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return { text: '', cut: false };
    throw error;
  }
  try {
    const { size } = fs.fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, maxBytes));
    const read = fs.readSync(descriptor, buffer, 0, buffer.length, size - buffer.length);
    return { text: buffer.toString('utf8', 0, read), cut: size > maxBytes };
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The end of a file, from a whole line or word on. */
export function readTailText(file: string, maxBytes: number): string {
  const { text, cut } = readTail(file, maxBytes);
  return cut ? withoutCutStart(text) : text;
}
