import fs from 'node:fs';
import type { PathRewriter } from '../copies/path-rewriter';
import { borrowBytes, hashBytes, hashChunks, streamFile, type Chunks } from '../disk/files';
import type { Site } from '../sync/scan';

/** Reads a workspace's files as the project would have them: mentions of a lane's own path are mapped back. */
export class WorkspaceReader implements Site {
  readonly root: string;
  readonly foldCase: boolean;
  readonly excluded?: string;
  readonly project: string;

  constructor(
    site: Site,
    private readonly toProject?: PathRewriter,
    readonly fileOf = (path: string) => `${site.root}/${path}`,
  ) {
    this.root = site.root;
    this.foldCase = site.foldCase;
    this.excluded = site.excluded;
    this.project = site.project;
  }

  target(path: string): string {
    const target = fs.readlinkSync(this.fileOf(path));
    return this.toProject?.text(target) ?? target;
  }

  chunks(path: string, signal?: AbortSignal): Chunks {
    const bytes = this.borrow(path);
    return bytes ? [Buffer.from(bytes)] : streamFile(this.fileOf(path), signal);
  }

  async hash(path: string, signal?: AbortSignal): Promise<string> {
    const bytes = this.borrow(path);
    return bytes ? hashBytes(bytes) : hashChunks(streamFile(this.fileOf(path), signal));
  }

  private borrow(path: string): Buffer | undefined {
    const bytes = borrowBytes(this.fileOf(path));
    return bytes && (this.toProject?.bytes(bytes) ?? bytes);
  }
}
