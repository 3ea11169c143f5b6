import type { ContentStore } from '../../store/content';
import { sameState, type Conflict, type FileState } from '../../workflow/patch';
import { SMALL_FILE } from '../disk/files';
import { mergeText, type MergedText, type Side, type Versions } from './merge-text';

const LARGEST_MERGE = 32 * SMALL_FILE;

/**
 * One file with both sides' changes, or undefined for a conflict. With `keep` there is none: that side gets the lines
 * that conflict, or the whole file if it has no lines to merge, as when it is binary, a link or deleted.
 */
export function mergeStates(
  versions: Versions<FileState | null>,
  content: ContentStore,
  keep?: Side,
): FileState | null | undefined {
  const { base, yours, agents } = versions;
  if (sameState(yours, agents)) return yours;
  const keptWhole = keep && versions[keep];
  if (yours?.kind !== 'file' || agents?.kind !== 'file') return keptWhole;
  if (base?.kind !== 'file') return yours.hash === agents.hash ? yours : keptWhole;

  const hash = mergeContents({ base: base.hash, yours: yours.hash, agents: agents.hash }, content, keep);
  if (hash === undefined) return keptWhole;
  const flippedBits = (base.mode ^ yours.mode) | (base.mode ^ agents.mode);
  return { kind: 'file', hash, mode: base.mode ^ flippedBits };
}

/**
 * A conflicting file with Git's markers around the lines that conflict, and all else merged. `base` is the file as the
 * agent found it. Undefined if a side has no lines to show.
 */
export function withConflictMarkers(
  base: FileState | null,
  { yours, agents }: Conflict,
  content: ContentStore,
): Buffer | undefined {
  if (yours?.kind !== 'file' || agents?.kind !== 'file') return undefined;
  const baseHash = base?.kind === 'file' ? base.hash : content.put('');
  return mergeStored({ base: baseHash, yours: yours.hash, agents: agents.hash }, content)?.withMarkers();
}

function mergeContents(hashes: Versions<string>, content: ContentStore, keep?: Side): string | undefined {
  const { base, yours, agents } = hashes;
  if (yours === base || yours === agents) return agents;
  if (agents === base) return yours;
  const merged = mergeStored(hashes, content);
  if (!merged || (merged.hasConflicts && !keep)) return undefined;
  return content.put(merged.keeping(keep ?? 'yours'));
}

function mergeStored({ base, yours, agents }: Versions<string>, content: ContentStore): MergedText | undefined {
  const canBeRead = (hash: string) => content.has(hash) && content.sizeOf(hash) <= LARGEST_MERGE;
  if (![base, yours, agents].every(canBeRead)) return undefined;
  return mergeText({ base: content.get(base), yours: content.get(yours), agents: content.get(agents) });
}
