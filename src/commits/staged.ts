import type { ContentStore } from '../store/content';
import { Blobs } from './blobs';
import { replay } from './replay';
import type { EntryChange, Repository } from './repository';

/**
 * Adds a new commit's changes to the user's index, so that what is staged is still only their own work. Without this,
 * their next commit would undo Baton's.
 */
export async function carryIndexOver(
  repository: Repository,
  parentTree: string,
  committed: EntryChange[],
  content: ContentStore,
): Promise<void> {
  const staged = new Map((await repository.stagedOver(parentTree)).map(({ path, to }) => [path, to]));
  const updates: EntryChange[] = [];
  for (const change of committed) {
    const { path, from, to } = change;
    const users = staged.get(path);
    if (users === undefined) {
      updates.push(change);
      continue;
    }
    const blobs = new Blobs(repository, content, path);
    const step = { path, before: await blobs.versionOf(from), after: await blobs.versionOf(to) };
    const both = replay(await blobs.versionOf(users), [step], content);
    // Where the user staged their own version of the same lines, that version stands.
    if (both) updates.push({ path, from: users, to: await blobs.entryOf(both, users) });
  }
  await repository.stage(updates);
}
