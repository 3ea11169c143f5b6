import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Patch, PatchRef } from '../workflow/patch';

/** File contents and patches, each stored once under its SHA-256. */
export class ContentStore {
  constructor(readonly folder: string) {}

  pathOf(hash: string): string {
    return path.join(this.folder, hash);
  }

  put(bytes: Uint8Array | string): string {
    const hash = createHash('sha256').update(bytes).digest('hex');
    if (fs.existsSync(this.pathOf(hash))) return hash;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const temporary = this.pathOf(`${randomUUID()}.tmp`);
    fs.writeFileSync(temporary, bytes, { flush: true });
    fs.renameSync(temporary, this.pathOf(hash));
    return hash;
  }

  get(hash: string): Buffer {
    return fs.readFileSync(this.pathOf(hash));
  }

  putPatch(patch: Patch): PatchRef {
    return { hash: this.put(JSON.stringify(patch)), files: patch.map((change) => change.path) };
  }

  getPatch(ref: PatchRef): Patch {
    return JSON.parse(this.get(ref.hash).toString()) as Patch;
  }
}
