import fs from 'node:fs';
import { borrowBytes, hashBytes, hashChunks, streamFile, type Chunks } from '../disk/files';
import type { IgnoredAt } from '../ignore/rules';
import type { PathRewriter } from '../copies/path-rewriter';
import type { Site } from '../sync/scan';

/** Reads a workspace's files as the project would have them: mentions of a lane's own path are mapped back. */
export class WorkspaceReader implements Site {
  readonly root: string;
  readonly foldCase: boolean;
  readonly excluded?: string;

  constructor(
    site: Site,
    private readonly toProject?: PathRewriter,
  ) {
    ({ root: this.root, foldCase: this.foldCase, excluded: this.excluded } = site);
  }

  target(path: string): string {
    const target = fs.readlinkSync(`${this.root}/${path}`);
    return this.toProject?.text(target) ?? target;
  }

  chunks(path: string, ignored: IgnoredAt, signal?: AbortSignal): Chunks {
    const bytes = this.borrow(path, ignored);
    return bytes ? [Buffer.from(bytes)] : streamFile(`${this.root}/${path}`, signal);
  }

  async hash(path: string, ignored: IgnoredAt, signal?: AbortSignal): Promise<string> {
    const bytes = this.borrow(path, ignored);
    return bytes ? hashBytes(bytes) : hashChunks(streamFile(`${this.root}/${path}`, signal));
  }

  private borrow(path: string, ignored: IgnoredAt): Buffer | undefined {
    const bytes = borrowBytes(`${this.root}/${path}`);
    return bytes && ignored && this.toProject ? this.toProject.bytes(bytes) : bytes;
  }
}
