import fs from 'node:fs';
import { flush } from '../../store/files';
import { lstatIfPresent, SMALL_FILE, stampOf, type Chunks } from '../disk/files';
import type { Pace } from '../disk/pace';

const HASH_BYTES = 32;
const HEADER_BYTES = HASH_BYTES + 6;
const SPARE_BYTES = 64 * SMALL_FILE;

/**
 * The bytes that files had when an agent started, by hash. Few of them are ever needed, so they are appended to one
 * file with one flush, and only those that the agent changed move on to the content store. Readers check the hash.
 */
export class Originals {
  private slots = new Map<string, { start: number; size: number }>();
  private end = 0;
  private stamp = 0;

  constructor(private readonly file: string) {}

  /** Makes sure that the pack holds each hash. `read` gives the content of the path that has it. */
  async keep(wanted: Map<string, string>, read: (path: string) => Chunks | undefined, pace: Pace): Promise<void> {
    await this.load(pace);
    let live = 0;
    for (const hash of wanted.keys()) live += this.slots.get(hash)?.size ?? 0;
    if (this.end > 2 * live + SPARE_BYTES) this.forget();
    const missing = [...wanted].filter(([hash]) => !this.slots.has(hash));
    if (missing.length === 0) return;

    const fd = fs.openSync(this.file, fs.constants.O_RDWR | fs.constants.O_CREAT, 0o600);
    try {
      fs.ftruncateSync(fd, this.end);
      for (const [hash, path] of missing) {
        const chunks = read(path);
        if (chunks) await this.append(fd, hash, chunks);
        if (pace.isDue) await pace.rest();
      }
    } finally {
      fs.closeSync(fd);
    }
    await flush(this.file);
    this.stamp = stampOf(fs.lstatSync(this.file));
  }

  /** Call before `read`: another process may have written the pack. */
  async load(pace: Pace): Promise<void> {
    const stats = lstatIfPresent(this.file);
    if (stats && stampOf(stats) === this.stamp) return;
    this.forget();
    if (!stats) return;
    const fd = fs.openSync(this.file, 'r');
    try {
      const header = Buffer.alloc(HEADER_BYTES);
      while (fs.readSync(fd, header, 0, HEADER_BYTES, this.end) === HEADER_BYTES && header.some(Boolean)) {
        const slot = { start: this.end + HEADER_BYTES, size: header.readUIntBE(HASH_BYTES, 6) };
        if (slot.start + slot.size > stats.size) break;
        this.slots.set(header.toString('hex', 0, HASH_BYTES), slot);
        this.end = slot.start + slot.size;
        if (pace.isDue) await pace.rest();
      }
    } finally {
      fs.closeSync(fd);
    }
    this.stamp = stampOf(stats);
  }

  read(hash: string): Chunks | undefined {
    const slot = this.slots.get(hash);
    if (!slot) return undefined;
    return slot.size === 0
      ? []
      : fs.createReadStream(this.file, { start: slot.start, end: slot.start + slot.size - 1 });
  }

  /** The header goes in last, so a record that was cut short reads as the end of the pack. */
  private async append(fd: number, hash: string, chunks: Chunks): Promise<void> {
    const slot = { start: this.end + HEADER_BYTES, size: 0 };
    for await (const chunk of chunks) {
      writeAt(fd, chunk, slot.start + slot.size);
      slot.size += chunk.length;
    }
    const header = Buffer.allocUnsafe(HEADER_BYTES);
    header.write(hash, 'hex');
    header.writeUIntBE(slot.size, HASH_BYTES, 6);
    writeAt(fd, header, this.end);
    this.slots.set(hash, slot);
    this.end = slot.start + slot.size;
  }

  private forget(): void {
    this.slots = new Map();
    this.end = this.stamp = 0;
  }
}

function writeAt(fd: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(fd, bytes, done, bytes.length - done, position + done);
}
