import fs from 'node:fs';
import nodePath from 'node:path';
import { lstatIfPresent } from '../lanes/disk/files';
import type { ContentStore } from '../store/content';
import type { Version } from './replay';
import { MODES, type Entry, type Repository } from './repository';

export const PLAIN = 0o644;
const EXECUTABLE = 0o755;

/** Of a file's permissions, Git keeps only whether its owner may run it. */
export function asGitKeeps(version: Version): Version {
  return version?.kind === 'file' ? { ...version, mode: version.mode & 0o100 ? EXECUTABLE : PLAIN } : version;
}

const permissionsOf = ({ mode }: Entry) => (mode === MODES.executable ? EXECUTABLE : PLAIN);

/**
 * Converts one file between the form that it has in the folder and the form that Git stores. Line ends and filters
 * such as LFS make the two differ, and Baton's patches are in the folder's form.
 */
export class Blobs {
  constructor(
    private readonly repository: Repository,
    private readonly content: ContentStore,
    private readonly path: string,
  ) {}

  /** What a checkout would write. A `likely` version that Git would store alike is taken instead: filters may lose detail. */
  async versionOf(entry: Entry | null, likely: Version = null): Promise<Version> {
    if (!entry) return null;
    if (entry.mode === MODES.link) return { kind: 'link', target: (await this.stored(entry)).toString() };
    const mode = permissionsOf(entry);
    if (likely?.kind === 'file' && (await this.oidOf(this.content.pathOf(likely.hash))) === entry.oid)
      return { ...likely, mode };
    const bytes = await this.repository.bytes(['cat-file', '--filters', `--path=${this.path}`, entry.oid]);
    return { kind: 'file', hash: this.content.put(bytes), mode };
  }

  /** Stores a version as `git add` would, over the entry that the file has now. */
  async entryOf(version: Version, current: Entry | null): Promise<Entry | null> {
    if (!version) return null;
    if (version.kind === 'link')
      return { mode: MODES.link, oid: await this.repository.text(['hash-object', '-w', '--stdin'], version.target) };
    const file = this.content.pathOf(version.hash);
    const mode = version.mode === EXECUTABLE ? MODES.executable : MODES.file;
    const converted = { mode, oid: await this.oidOf(file, '-w') };
    if (!current || !(await this.wouldRewriteLineEnds(current, converted, file))) return converted;
    return { mode, oid: await this.repository.text(['hash-object', '-w', '--no-filters', '--', file]) };
  }

  /** Whether the folder's file is just what this entry holds. */
  async isInFolder(entry: Entry | null): Promise<boolean> {
    const file = nodePath.join(this.repository.top, this.path);
    const stats = lstatIfPresent(file);
    if (!stats || stats.isDirectory() || !entry) return !entry && (!stats || stats.isDirectory());
    if (stats.isSymbolicLink()) return fs.readlinkSync(file) === (await this.stored(entry)).toString();
    return stats.isFile() && (await this.oidOf(file)) === entry.oid;
  }

  /** The folder's file with this mode, if it is a plain file. */
  fileInFolder(mode: number): Version | undefined {
    const file = nodePath.join(this.repository.top, this.path);
    if (!lstatIfPresent(file)?.isFile()) return undefined;
    return { kind: 'file', hash: this.content.put(fs.readFileSync(file)), mode };
  }

  /** A file that was committed with CRLF stays so. Converting it now would change every line, not only Baton's. */
  private async wouldRewriteLineEnds(current: Entry, converted: Entry, file: string): Promise<boolean> {
    const text = fs.readFileSync(file, 'latin1');
    if (!text.includes('\r\n') || !(await this.stored(current)).includes('\r\n')) return false;
    return (await this.stored(converted)).toString('latin1') === text.replaceAll('\r\n', '\n');
  }

  private oidOf(file: string, ...flags: string[]): Promise<string> {
    return this.repository.text(['hash-object', ...flags, `--path=${this.path}`, '--', file]);
  }

  private stored({ oid }: Entry): Promise<Buffer> {
    return this.repository.bytes(['cat-file', 'blob', oid]);
  }
}
