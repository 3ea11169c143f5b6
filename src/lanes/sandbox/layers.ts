import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import nodePath from 'node:path';
import { hashBytes } from '../disk/files';

/**
 * Where a sealed lane keeps what programs write to folders that are not its own, such as `node_modules` or `/tmp`. It
 * lasts from one command to the next, so a proof sees what its setup installed, and goes when the lane is cleaned.
 */
export class Layers {
  constructor(private readonly folder: string) {}

  /** The kernel does not let two mounts share a layer. */
  separate(): Layers {
    return new Layers(nodePath.join(this.folder, randomUUID()));
  }

  /** The folder that holds what was written under `target`. */
  written(target: string): string {
    return nodePath.join(this.folder, hashBytes(target).slice(0, 16));
  }

  /** Arguments for bubblewrap that show `target` as it is, copy-on-write. */
  overlay(target: string): string[] {
    const work = `${this.written(target)}.work`;
    fs.mkdirSync(work, { recursive: true });
    return ['--overlay-src', target, '--overlay', this.create(target), work, target];
  }

  /** Arguments for bubblewrap that show an empty folder in place of `target`. */
  empty(target: string): string[] {
    return ['--bind', this.create(target), target];
  }

  private create(target: string): string {
    const written = this.written(target);
    // The mounted folder takes this one's mode, and programs check that of `/tmp` and of the home folder.
    if (fs.mkdirSync(written, { recursive: true })) fs.chmodSync(written, fs.statSync(target).mode | 0o700);
    return written;
  }
}
