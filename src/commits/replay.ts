// Baton's patches were made on the user's folder, so each also shows the user's uncommitted lines as they were then.
// Replaying a change on another version of the file carries over the lines that it changed, and no others.
import { mergeStates } from '../lanes/merge/merge-file';
import type { ContentStore } from '../store/content';
import { invertPatch, sameState, type FileChange, type FileState, type Patch } from '../workflow/patch';

/** A version of a file. Null is "absent". */
export type Version = FileState | null;

/** The version with these changes of its file made in turn. Undefined if one needs lines that it does not have. */
export function replay(version: Version, changes: FileChange[], content: ContentStore): Version | undefined {
  let result: Version | undefined = version;
  for (const { before, after } of changes) {
    if (result === undefined) break;
    result = sameState(result, before) ? after : mergeStates({ base: before, yours: result, agents: after }, content);
  }
  return result;
}

/** The version with these changes taken out again, the last first. */
function rewind(version: Version, changes: FileChange[], content: ContentStore): Version | undefined {
  return replay(version, invertPatch(changes).reverse(), content);
}

/** How many of a file's changes, from the oldest, this version already has. */
export function changesHeld(version: Version, changes: FileChange[], content: ContentStore): number {
  for (let held = changes.length; held > 0; held--) {
    if (holdsAll(version, changes.slice(0, held), content)) return held;
    if (sameState(version, changes[held - 1]?.before ?? null)) return held - 1;
  }
  return 0;
}

/** Whether a version has nothing of these changes: taking them out makes no difference. */
export function holdsNone(version: Version, changes: FileChange[], content: ContentStore): boolean {
  const without = rewind(version, changes, content);
  return without !== undefined && sameState(without, version);
}

/** A version has some changes if taking them out makes a difference, and putting them back restores it. */
function holdsAll(version: Version, changes: FileChange[], content: ContentStore): boolean {
  const withoutLast = rewind(version, changes.slice(-1), content);
  if (withoutLast === undefined || sameState(withoutLast, version)) return false;
  const without = rewind(withoutLast, changes.slice(0, -1), content);
  const restored = without === undefined ? undefined : replay(without, changes, content);
  return restored !== undefined && sameState(restored, version);
}

/**
 * What these patches, oldest first, changed in all, without the edits that the user made between them. A file is
 * listed twice where the user rewrote lines of one patch and the next patch built on that.
 */
export function netChanges(patches: Patch[], content: ContentStore): Patch {
  const byPath = new Map<string, FileChange[]>();
  for (const change of patches.flat()) {
    const steps = byPath.get(change.path) ?? [];
    const last = steps.at(-1);
    const both = last && joined(last, change, content);
    byPath.set(change.path, both ? steps.with(-1, both) : [...steps, change]);
  }
  return [...byPath.values()].flat().filter(({ before, after }) => !sameState(before, after));
}

function joined(first: FileChange, second: FileChange, content: ContentStore): FileChange | undefined {
  const after = replay(first.after, [second], content);
  if (after !== undefined) return { ...first, after };
  // The second needs the user's edit, so that edit goes on both sides.
  const before = rewind(second.before, [first], content);
  return before === undefined ? undefined : { ...second, before };
}
