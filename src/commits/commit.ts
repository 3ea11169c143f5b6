// Commits are made by `git commit` on a private index, so the user's identity, signing and hooks all apply, and
// neither what they have staged nor what they are editing gets in.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ContentStore } from '../store/content';
import { BatonError, Refusal } from '../workflow/errors';
import type { Patch } from '../workflow/patch';
import { count, listed } from '../workflow/words';
import { requireNewBranchName, startBranch } from './branch';
import { contentsOf, type LeftOut } from './contents';
import type { EntryChange, Repository } from './repository';
import { carryIndexOver } from './staged';

export interface WantedCommit {
  message: string;
  /** Oldest first. */
  patches: Patch[];
}

interface PlannedCommit {
  message: string;
  changes: EntryChange[];
}

export interface MadeCommit {
  hash: string;
  subject: string;
  /** From the repository's top folder. */
  files: string[];
}

export interface Committed {
  /** Null where HEAD is detached. */
  branch: string | null;
  commits: MadeCommit[];
  left_out: LeftOut[];
}

/** Commits these patches, here or on a new branch. It changes no file in the folder, and pushes nothing. */
export async function commitPatches(
  repository: Repository,
  wanted: WantedCommit[],
  { content, branch }: { content: ContentStore; branch?: string },
): Promise<Committed> {
  await repository.requireNoOperation();
  if (branch !== undefined) await requireNewBranchName(repository, branch);
  const head = await repository.head();
  const patches = wanted.map((commit) => commit.patches);
  const contents = await contentsOf(repository, patches, content);
  const planned = wanted
    .map(({ message }, at) => ({ message, changes: contents.commits[at] ?? [] }))
    .filter(({ changes }) => changes.length > 0);
  if ((await repository.head()) !== head) throw new Refusal('Nothing was committed: HEAD moved just now. Try again.');

  const commits = planned.length > 0 ? await commitInTurn(repository, planned, content, branch) : [];
  return { branch: (await repository.branch()) ?? null, commits, left_out: contents.leftOut };
}

async function commitInTurn(
  repository: Repository,
  planned: PlannedCommit[],
  content: ContentStore,
  branch: string | undefined,
): Promise<MadeCommit[]> {
  const leaveBranch = branch === undefined ? undefined : await startBranch(repository, branch);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-commit-'));
  const commits: MadeCommit[] = [];
  try {
    const own = await withPrivateIndex(repository, path.join(folder, 'index'));
    for (const [at, commit] of planned.entries()) {
      const comesLater = (file: string) =>
        planned.slice(at + 1).some(({ changes }) => changes.some((change) => change.path === file));
      commits.push(await commitOne({ users: repository, own }, commit, content, comesLater));
    }
    return commits;
  } catch (error) {
    if (commits.length === 0) await leaveBranch?.();
    if (!(error instanceof BatonError)) throw error;
    const outcome =
      commits.length === 0
        ? 'Nothing was committed'
        : `${commits.length} of ${count(planned.length, 'commit')} made. Commit again for the rest`;
    throw new Refusal(`${outcome}. ${error.message}`);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * An index remembers which files are unchanged, and Git reads all others at each commit. So the private one starts as
 * a copy of the user's, and serves for all the commits.
 */
async function withPrivateIndex(repository: Repository, file: string): Promise<Repository> {
  const usersIndex = await repository.ownFile('index');
  if (fs.existsSync(usersIndex)) fs.cpSync(usersIndex, file, { preserveTimestamps: true });
  return repository.withIndex(file);
}

/** `users` and `own` are the same repository, with the user's index and with the private one. */
async function commitOne(
  { users, own }: { users: Repository; own: Repository },
  { message, changes }: PlannedCommit,
  content: ContentStore,
  comesLater: (file: string) => boolean,
): Promise<MadeCommit> {
  // A hook of the last commit may have moved HEAD, or staged something.
  const parent = await own.head();
  const parentTree = parent ?? (await own.emptyTree());
  await own.bytes(['read-tree', '--reset', parentTree]);
  await own.stage(changes);
  const unstaged = await own.unstagedPaths();
  await own.bytes(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], message);

  const git = users.uninterrupted();
  const newest = await git.text(['log', '-1', '--no-show-signature', '--format=%H%n%s']);
  const [hash = '', subject = ''] = newest.split('\n');
  try {
    const committed = await git.changesBetween(parentTree, hash);
    requireNothingSweptIn(changes, committed, unstaged, comesLater);
    await carryIndexOver(git, parentTree, committed, content);
    return { hash, subject, files: committed.map((change) => change.path) };
  } catch (error) {
    await git.bytes(parent ? ['update-ref', 'HEAD', parent, hash] : ['update-ref', '-d', 'HEAD', hash]);
    throw error;
  }
}

/** A hook may format Baton's files. One that stages a file with other work in it would commit that work too. */
function requireNothingSweptIn(
  intended: EntryChange[],
  committed: EntryChange[],
  unstaged: Set<string>,
  comesLater: (file: string) => boolean,
): void {
  const byPath = (changes: EntryChange[]) => new Map(changes.map((change) => [change.path, change.to]));
  const [meant, made] = [byPath(intended), byPath(committed)];
  const swept = [...unstaged].filter((each) => !isDeepStrictEqual(meant.get(each), made.get(each))).sort();
  if (swept.length === 0) return;
  const advice = swept.some(comesLater)
    ? " That includes a later unit's work, so make one commit, not one for each unit."
    : '';
  throw new Refusal(
    `A commit hook staged ${listed(swept)}, which would have put other uncommitted work in the commit, so Baton took it back.${advice}`,
  );
}
