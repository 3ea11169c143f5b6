import { createHash, hash as digestOf, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Patch, PatchRef } from '../workflow/patch';
import { retryWhileLocked } from './files';

/** File contents and patches, each stored once under its SHA-256. */
export class ContentStore {
  constructor(readonly folder: string) {}

  pathOf(hash: string): string {
    return path.join(this.folder, hash);
  }

  put(bytes: Uint8Array | string): string {
    const hash = digestOf('sha256', bytes);
    if (fs.existsSync(this.pathOf(hash))) return hash;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const temporary = this.pathOf(`${randomUUID()}.tmp`);
    fs.writeFileSync(temporary, bytes, { flush: true });
    retryWhileLocked(() => fs.renameSync(temporary, this.pathOf(hash)));
    return hash;
  }

  /** Like `put`, for content of any size, and without blocking the event loop. */
  async putStream(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>, signal?: AbortSignal): Promise<string> {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const temporary = this.pathOf(`${randomUUID()}.tmp`);
    const digest = createHash('sha256');
    const file = await fs.promises.open(temporary, 'wx');
    try {
      let hash: string;
      try {
        for await (const chunk of chunks) {
          signal?.throwIfAborted();
          digest.update(chunk);
          await file.appendFile(chunk);
        }
        hash = digest.digest('hex');
        if (this.has(hash)) return hash;
        await file.sync();
      } finally {
        await file.close();
      }
      retryWhileLocked(() => fs.renameSync(temporary, this.pathOf(hash)));
      return hash;
    } finally {
      retryWhileLocked(() => fs.rmSync(temporary, { force: true }));
    }
  }

  has(hash: string): boolean {
    return fs.existsSync(this.pathOf(hash));
  }

  sizeOf(hash: string): number {
    return fs.statSync(this.pathOf(hash)).size;
  }

  get(hash: string): Buffer {
    return fs.readFileSync(this.pathOf(hash));
  }

  /** Empty for no hash. */
  getText(hash: string | undefined): string {
    return hash === undefined ? '' : this.get(hash).toString();
  }

  putPatch(patch: Patch): PatchRef {
    return { hash: this.put(JSON.stringify(patch)), files: patch.map((change) => change.path) };
  }

  getPatch(ref: PatchRef): Patch {
    return JSON.parse(this.get(ref.hash).toString()) as Patch;
  }
}
