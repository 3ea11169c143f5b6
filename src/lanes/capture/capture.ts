import type { ContentStore } from '../../store/content';
import { composePatches, type FileChange, type FileState, type Patch } from '../../workflow/patch';
import { chunksOf, isDenied, isGone, lstatIfPresent, SMALL_FILE, type Chunks } from '../disk/files';
import { mapConcurrently, type Pace } from '../disk/pace';
import { byPath, isGitData } from '../disk/paths';
import type { ScopeFilter } from '../ignore/scope-filter';
import type { Entry } from '../snapshot/inventory';
import type { Snapshot } from '../snapshot/snapshot';
import type { Changes } from '../workspace';
import { unreadableRefusal, type Difference } from './compare';
import { missingContent } from './missing-content';

/** A reinstall rewrites thousands of ignored files, which nobody wants back. */
const IGNORED = { mostListed: 1000, mostKept: 100, largestKept: 16 * SMALL_FILE, keptBytes: 64 * SMALL_FILE };

/** Turns differences into patches, and stores their contents. */
export class Capture {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly scope: ScopeFilter,
    private readonly content: ContentStore,
    private readonly pace: Pace,
  ) {}

  /** `carried` is earlier work that the snapshot already held. */
  async changes(differences: Difference[], carried: Patch = []): Promise<Changes> {
    await this.snapshot.originals.load(this.pace);
    const work: Difference[] = [];
    const ignored: Difference[] = [];
    const ignoredAt = new Map<string, number>();
    // Shallow ones first: the bounds should never cost `.env` its place.
    for (const difference of differences.toSorted((a, b) => a.path.length - b.path.length)) {
      if (this.pace.isDue) await this.pace.rest();
      const { path, was, now } = difference;
      if (isGitData(path) || !(isLeaf(was) || isLeaf(now))) continue;
      // A file that became a folder is judged as the file that it was.
      const depth = was && isLeaf(was) ? was.ignored : difference.ignored;
      const isWork = !depth || this.scope.holds(path, depth);
      const isWorthNaming = isLeaf(was) || (!difference.inCache && this.scope.covers(path));
      if (!isWork && (!isWorthNaming || ignored.length >= IGNORED.mostListed)) continue;
      if (await this.isOnlyTouched(difference)) continue;
      (isWork ? work : ignored).push(difference);
      ignoredAt.set(path, depth);
    }

    const changes: Changes = { patch: [], outside: [], strays: [], ignored: await this.ignoredEdits(ignored) };
    const seen = await mapConcurrently(work, (difference) => this.change(difference));
    for (const change of composePatches([carried, seen]).sort(byPath)) {
      const inScope = this.scope.holds(change.path, ignoredAt.get(change.path) ?? 0);
      changes[inScope ? 'patch' : change.before ? 'outside' : 'strays'].push(change);
    }
    return changes;
  }

  private async isOnlyTouched({ path, was, now }: Difference): Promise<boolean> {
    if (!was?.value || was.kind !== now?.kind) return false;
    const { reader } = this.snapshot;
    try {
      if (was.kind === 'link') return reader.target(path) === was.value;
      return was.mode === now.mode && (await reader.hash(path, this.pace.signal)) === was.value;
    } catch (error) {
      if (isGone(error) || isDenied(error)) return false;
      throw error;
    }
  }

  private async ignoredEdits(differences: Difference[]): Promise<Patch> {
    let [files, bytes] = [0, 0];
    const edits = await mapConcurrently(differences, async (difference): Promise<FileChange> => {
      const { path, was, now } = difference;
      const size = now?.size ?? 0;
      if (size <= IGNORED.largestKept && ++files <= IGNORED.mostKept && (bytes += size) <= IGNORED.keptBytes) {
        return this.change(difference);
      }
      const withoutContent = (side?: { mode: number }) => (side ? missingContent(side.mode, this.content) : null);
      return { path, before: withoutContent(was), after: withoutContent(now) };
    });
    return edits.sort(byPath);
  }

  private async change(difference: Difference): Promise<FileChange> {
    const { path, was } = difference;
    const [before, after] = await Promise.all([was ? this.before(path, was) : null, this.after(difference)]);
    return { path, before, after };
  }

  private async before(path: string, { kind, value, mode }: Entry): Promise<FileState | null> {
    if (kind === 'folder') return null;
    if (kind === 'link') return { kind, target: value };
    // The real folder has the original of any file that the user has left alone.
    const real = `${this.snapshot.reader.project}/${path}`;
    const isStored =
      value !== '' &&
      (this.content.has(value) ||
        (await this.store(() => this.snapshot.originals.read(value))) === value ||
        (await this.store(() => (lstatIfPresent(real)?.isFile() ? chunksOf(real) : undefined))) === value);
    return isStored ? { kind, hash: value, mode } : missingContent(mode, this.content);
  }

  private async after({ path, was, now, ignored }: Difference): Promise<FileState | null> {
    const { reader } = this.snapshot;
    if (now?.kind === 'link') return { kind: 'link', target: reader.target(path) };
    if (now?.kind !== 'file') return null;
    const hash = await this.store(() => reader.chunks(path));
    if (hash) return { kind: 'file', hash, mode: now.mode };
    if (was && !ignored && lstatIfPresent(`${reader.root}/${path}`)) throw unreadableRefusal(reader, path);
    return null;
  }

  /** Undefined if the source is gone or cannot be read. */
  private async store(open: () => Chunks | undefined): Promise<string | undefined> {
    let chunks: Chunks | undefined;
    try {
      chunks = open();
    } catch (error) {
      if (!isGone(error) && !isDenied(error)) throw error;
    }
    return chunks && this.content.putStream(chunks, this.pace.signal);
  }
}

function isLeaf(side?: { kind?: string }): boolean {
  return side?.kind === 'file' || side?.kind === 'link';
}
