import type { ContentStore } from '../../store/content';
import { invertPatch, sameState, type Conflict, type FileChange, type Patch } from '../../workflow/patch';
import { mergeStates } from './merge-file';
import { rebase, type Rebased } from './rebase';

/** One patch that takes these patches, oldest first, out of a folder, and keeps what was edited between and since. */
export async function reversalOf(root: string, patches: Patch[], content: ContentStore): Promise<Rebased> {
  const net = new Map<string, FileChange>();
  const conflicts: Conflict[] = [];
  for (const change of patches.toReversed().flatMap(invertPatch)) {
    const { path, before, after } = change;
    const later = net.get(path);
    const reverted =
      !later || sameState(later.after, before)
        ? after
        : mergeStates({ base: before, yours: later.after, agents: after }, content);
    if (reverted === undefined) conflicts.push({ path, yours: later?.after ?? null, agents: after });
    else net.set(path, { ...(later ?? change), after: reverted });
  }
  if (conflicts.length > 0) return { kind: 'conflict', conflicts };
  return rebase(
    root,
    [...net.values()].filter(({ before, after }) => !sameState(before, after)),
    content,
  );
}
