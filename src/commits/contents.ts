// Works out what each commit will hold, before anything is committed.
import nodePath from 'node:path';
import pMap from 'p-map';
import { lstatIfPresent } from '../lanes/disk/files';
import { ancestorsOf } from '../lanes/disk/paths';
import type { ContentStore } from '../store/content';
import { Refusal } from '../workflow/errors';
import { groupedBy } from '../workflow/grouping';
import { sameState, type FileChange, type Patch } from '../workflow/patch';
import { listed } from '../workflow/words';
import { Blobs, PLAIN, asGitKeeps } from './blobs';
import { changesHeld, replay, type Version } from './replay';
import type { Entry, EntryChange, Repository } from './repository';

const FILES_AT_ONCE = 8;

/** A file that Baton changed, and that no commit will hold. */
export interface LeftOut {
  path: string;
  reason: 'ignored' | 'discarded' | 'other_repository';
}

export interface Contents {
  /** For each commit, in order. One whose changes HEAD already has is empty. */
  commits: EntryChange[][];
  leftOut: LeftOut[];
}

/** One change of a file, with the commit that it belongs to. */
type Step = FileChange & { commit: number };

type FileOutcome =
  | { kind: 'changes'; byCommit: Map<number, EntryChange> }
  | { kind: 'left_out'; reason: LeftOut['reason'] }
  | { kind: 'needs_uncommitted_lines' };

interface Basis {
  repository: Repository;
  content: ContentStore;
  head: Map<string, Entry>;
  ignored: Set<string>;
  /** Git's `core.fileMode`: false where the file system's permissions mean nothing. */
  trustsPermissions: boolean;
}

/** Replays each commit's patches on HEAD. It refuses if one needs lines that HEAD does not have. */
export async function contentsOf(repository: Repository, commits: Patch[][], content: ContentStore): Promise<Contents> {
  const allSteps = commits.flatMap((patches, commit) => patches.flat().map((change): Step => ({ ...change, commit })));
  const stepsByPath = groupedBy(allSteps, ({ path }) => path);
  const inOwnRepository = [...stepsByPath.keys()]
    .map((path) => repository.prefix + path)
    .filter((path) => !isInOtherRepository(repository, path));
  const basis = {
    repository,
    content,
    head: await repository.entriesOf((await repository.head()) ?? (await repository.emptyTree())),
    ignored: await repository.ignoredAmong(inOwnRepository),
    trustsPermissions: (await repository.textIfAny(['config', '--type=bool', 'core.fileMode'])) !== 'false',
  };
  const outcomes = await pMap(
    stepsByPath,
    async ([path, steps]) => ({ path, ...(await outcomeOf(basis, repository.prefix + path, steps)) }),
    { concurrency: FILES_AT_ONCE },
  );

  const entangled = outcomes.filter(({ kind }) => kind === 'needs_uncommitted_lines').map(({ path }) => path);
  if (entangled.length > 0) {
    throw new Refusal(
      `Nothing was committed: Baton's changes in ${listed(entangled, 10)} build on lines that you have not committed. Commit those first, or commit these files yourself.`,
    );
  }
  const contents: Contents = { commits: commits.map(() => []), leftOut: [] };
  for (const outcome of outcomes) {
    if (outcome.kind === 'left_out') contents.leftOut.push({ path: outcome.path, reason: outcome.reason });
    if (outcome.kind === 'changes') outcome.byCommit.forEach((change, at) => contents.commits[at]?.push(change));
  }
  return contents;
}

/** In a submodule, or in a clone that lies inside the project. */
function isInOtherRepository({ top }: Repository, path: string): boolean {
  return ancestorsOf(path).some((folder) => lstatIfPresent(nodePath.join(top, folder, '.git')));
}

async function outcomeOf(basis: Basis, path: string, landed: Step[]): Promise<FileOutcome> {
  const { repository, content } = basis;
  if (isInOtherRepository(repository, path)) return { kind: 'left_out', reason: 'other_repository' };
  if (basis.ignored.has(path)) return { kind: 'left_out', reason: 'ignored' };

  const blobs = new Blobs(repository, content, path);
  const inHead = basis.head.get(path) ?? null;
  const committed = await blobs.versionOf(inHead, landed[0]?.before);
  const steps = landed.map((step) => withGitModes(step, basis.trustsPermissions ? undefined : committed));
  const pending = steps.slice(changesHeld(committed, steps, content));
  const versions = versionsAfterEachCommit(committed, pending, content);

  // With nothing uncommitted in the file, the user has either committed Baton's change or thrown it away.
  const last = versions && [...versions.values()].at(-1);
  const changesOnlyMode = last?.kind === 'file' && committed?.kind === 'file' && last.hash === committed.hash;
  if (!changesOnlyMode && (await blobs.isInFolder(inHead))) {
    const isDiscarded = last !== undefined && !sameState(last, committed);
    return isDiscarded ? { kind: 'left_out', reason: 'discarded' } : { kind: 'changes', byCommit: new Map() };
  }
  if (!versions) return { kind: 'needs_uncommitted_lines' };

  const byCommit = new Map<number, EntryChange>();
  let from = inHead;
  for (const [commit, version] of versions) {
    const to = await blobs.entryOf(version, from);
    if (to?.oid !== from?.oid || to?.mode !== from?.mode) byCommit.set(commit, { path, from, to });
    from = to;
  }
  return { kind: 'changes', byCommit };
}

/** Where permissions mean nothing, each version gets those of `fixed`. */
function withGitModes(step: Step, fixed: Version | undefined): Step {
  const adjusted = (version: Version): Version => {
    if (fixed === undefined || version?.kind !== 'file') return asGitKeeps(version);
    return { ...version, mode: fixed?.kind === 'file' ? fixed.mode : PLAIN };
  };
  return { ...step, before: adjusted(step.before), after: adjusted(step.after) };
}

function versionsAfterEachCommit(start: Version, steps: Step[], content: ContentStore) {
  const versions = new Map<number, Version>();
  let version = start;
  for (const step of steps) {
    // Deleting a file needs none of its lines.
    const next = step.after === null ? null : replay(version, [step], content);
    if (next === undefined) return undefined;
    versions.set(step.commit, next);
    version = next;
  }
  return versions;
}
