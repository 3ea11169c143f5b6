// Commits are made by `git commit` on a private index, so the user's identity, signing and hooks all apply, and
// neither what they have staged nor what they are editing gets in.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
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

  const leaveBranch = branch !== undefined && planned.length > 0 ? await startBranch(repository, branch) : undefined;
  const commits: MadeCommit[] = [];
  try {
    for (const { message, changes } of planned) commits.push(await commitOne(repository, message, changes, content));
  } catch (error) {
    if (commits.length === 0) await leaveBranch?.();
    if (!(error instanceof BatonError)) throw error;
    const outcome =
      commits.length === 0
        ? 'Nothing was committed'
        : `${commits.length} of ${count(planned.length, 'commit')} made. Commit again for the rest`;
    throw new Refusal(`${outcome}. ${error.message}`);
  }
  return { branch: (await repository.branch()) ?? null, commits, left_out: contents.leftOut };
}

async function commitOne(
  repository: Repository,
  message: string,
  changes: EntryChange[],
  content: ContentStore,
): Promise<MadeCommit> {
  const parent = await repository.head();
  const parentTree = await repository.headTree();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-commit-'));
  let intendedTree: string;
  let unstaged: Set<string>;
  try {
    const own = await privateIndex(repository, path.join(folder, 'index'), parentTree);
    await own.stage(changes);
    intendedTree = await own.text(['write-tree']);
    unstaged = await own.unstagedPaths();
    await own.bytes(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], message);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }

  const git = repository.uninterrupted();
  const [hash = '', subject = ''] = (await git.text(['log', '-1', '--no-show-signature', '--format=%H%n%s'])).split(
    '\n',
  );
  try {
    await requireNothingSweptIn(git, intendedTree, hash, unstaged);
    const committed = await git.changesBetween(parentTree, hash);
    await carryIndexOver(git, parentTree, committed, content);
    return { hash, subject, files: committed.map((change) => change.path) };
  } catch (error) {
    await git.bytes(parent ? ['update-ref', 'HEAD', parent, hash] : ['update-ref', '-d', 'HEAD', hash]);
    throw error;
  }
}

/** An index that holds just this tree. It starts as a copy of the user's, which spares Git reading every file. */
async function privateIndex(repository: Repository, file: string, tree: string): Promise<Repository> {
  const usersIndex = await repository.ownFile('index');
  if (fs.existsSync(usersIndex)) fs.cpSync(usersIndex, file, { preserveTimestamps: true });
  const own = repository.withIndex(file);
  await own.bytes(['read-tree', '--reset', tree]);
  return own;
}

/** A hook may format Baton's files. One that stages a file with other work in it would commit that work too. */
async function requireNothingSweptIn(git: Repository, intended: string, commit: string, unstaged: Set<string>) {
  const byHooks = await git.changesBetween(intended, commit);
  const swept = byHooks.map((change) => change.path).filter((each) => unstaged.has(each));
  if (swept.length === 0) return;
  throw new Refusal(
    `A commit hook staged ${listed(swept)}, which would have put other uncommitted work in the commit, so Baton took it back.`,
  );
}
