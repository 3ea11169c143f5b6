// What the commits hold of one file.
import nodePath from 'node:path';
import { lstatIfPresent } from '../lanes/disk/files';
import { ancestorsOf } from '../lanes/disk/paths';
import type { ContentStore } from '../store/content';
import { sameState, type FileChange, type Patch } from '../workflow/patch';
import { Blobs, PLAIN, asGitKeeps } from './blobs';
import { linesAdded, linesOf } from './lines';
import { changesHeld, holdsNone, replay, type Version } from './replay';
import type { Entry, EntryChange, Repository } from './repository';

/** One change of a file, with the commit that it belongs to, and the files that the same patch adds. */
export type Step = FileChange & { commit: number; addedBeside: Patch };

export type WhyLeftOut = 'ignored' | 'discarded' | 'other_repository';

type Fate =
  | { kind: 'changes'; byCommit: Map<number, EntryChange> }
  /** The commits end with the file as HEAD has it, as when one adds it and a later one moves it. */
  | { kind: 'round_trips'; trips: [commit: number, change: EntryChange][][] }
  | { kind: 'left_out'; reason: WhyLeftOut }
  | { kind: 'needs_uncommitted_lines' };

/** `usersLinesMovedTo` names the new files that got this one's uncommitted lines. */
export type FileOutcome = Fate & { usersLinesMovedTo?: string[] };

export interface Basis {
  repository: Repository;
  content: ContentStore;
  head: Map<string, Entry>;
  ignored: Set<string>;
  /** Git's `core.fileMode`: false where the file system's permissions mean nothing. */
  trustsPermissions: boolean;
}

interface History {
  path: string;
  blobs: Blobs;
  inHead: Entry | null;
  committed: Version;
  steps: Step[];
}

/** In a submodule, or in a clone that lies inside the project. */
export function isInOtherRepository({ top }: Repository, path: string): boolean {
  return ancestorsOf(path).some((folder) => lstatIfPresent(nodePath.join(top, folder, '.git')));
}

export async function outcomeOf(basis: Basis, path: string, landed: Step[]): Promise<FileOutcome> {
  const { repository, content } = basis;
  if (isInOtherRepository(repository, path)) return { kind: 'left_out', reason: 'other_repository' };
  if (basis.ignored.has(path)) return { kind: 'left_out', reason: 'ignored' };

  const blobs = new Blobs(repository, content, path);
  const inHead = basis.head.get(path) ?? null;
  const committed = await blobs.versionOf(inHead, landed[0]?.before);
  const steps = landed.map((step) => withGitModes(step, basis.trustsPermissions ? undefined : committed));
  const history = { path, blobs, inHead, committed, steps };
  return { ...(await fateOf(history, content)), usersLinesMovedTo: await whereUsersLinesMoved(history, basis) };
}

async function fateOf(history: History, content: ContentStore): Promise<Fate> {
  const { blobs, inHead, committed, steps } = history;
  const pending = steps.slice(changesHeld(committed, steps, content));
  const versions = versionsAfterEachCommit(committed, pending, content);
  const last = versions && [...versions.values()].at(-1);
  const isNew = last !== undefined && !sameState(last, committed);

  // With nothing uncommitted in the file, the user has either committed Baton's change or thrown it away.
  const changesOnlyMode = last?.kind === 'file' && committed?.kind === 'file' && last.hash === committed.hash;
  if (!changesOnlyMode && (await blobs.isInFolder(inHead)))
    return isNew ? { kind: 'left_out', reason: 'discarded' } : roundTripsIn(history, content);
  if (!versions) return { kind: 'needs_uncommitted_lines' };

  // They may also have thrown it away, and then edited other lines.
  const inFolder = isNew && last?.kind === 'file' ? blobs.fileInFolder(last.mode) : undefined;
  if (last && inFolder && holdsNone(inFolder, pending, content)) {
    const kept = linesOf(inFolder, content);
    const wasOnlyMoved = linesAdded(committed, last, content).some((line) => kept.has(line));
    if (!wasOnlyMoved) return { kind: 'left_out', reason: 'discarded' };
  }
  return { kind: 'changes', byCommit: await entryChanges(history, versions) };
}

async function roundTripsIn(history: History, content: ContentStore): Promise<Fate> {
  const { committed, inHead, steps } = history;
  const startsFromHead = sameState(steps[0]?.before ?? null, committed);
  const returns = startsFromHead && sameState(steps.at(-1)?.after ?? null, committed);
  const versions = returns ? versionsAfterEachCommit(committed, steps, content) : undefined;
  const changes = versions ? [...(await entryChanges(history, versions))] : [];
  const ends = changes.flatMap(([, { to }], at) =>
    to?.oid === inHead?.oid && to?.mode === inHead?.mode ? at + 1 : [],
  );
  return { kind: 'round_trips', trips: ends.map((end, at) => changes.slice(ends[at - 1] ?? 0, end)) };
}

/** A patch that moves a file deletes it and adds another, which then holds the user's uncommitted lines too. */
async function whereUsersLinesMoved({ path, committed, steps }: History, { content, repository }: Basis) {
  const deletions = steps.flatMap(({ before, after, addedBeside }, at) => {
    if (after !== null || addedBeside.length === 0) return [];
    const withoutUsersLines = replay(committed, steps.slice(0, at), content);
    const usersLines = withoutUsersLines === undefined ? [] : linesAdded(withoutUsersLines, before, content);
    return usersLines.length > 0 ? [{ before, addedBeside, usersLines }] : [];
  });
  if (deletions.length === 0) return [];
  // HEAD also lacks the lines of a file whose deletion is committed already.
  const wasInGit =
    !committed && (await repository.textIfAny(['log', '-1', '--format=%H', '--', `:(top,literal)${path}`]));
  if (wasInGit) return [];

  const destinations = deletions.flatMap(({ before, addedBeside, usersLines }) => {
    const allLines = [...linesOf(before, content)];
    return addedBeside.filter((added) => {
      const lines = linesOf(added.after, content);
      const isMove = allLines.filter((line) => lines.has(line)).length * 2 >= allLines.length;
      return isMove && usersLines.some((line) => lines.has(line));
    });
  });
  return destinations.map((added) => added.path);
}

async function entryChanges({ blobs, path, inHead }: History, versions: Map<number, Version>) {
  const byCommit = new Map<number, EntryChange>();
  let from = inHead;
  for (const [commit, version] of versions) {
    const to = await blobs.entryOf(version, from);
    if (to?.oid !== from?.oid || to?.mode !== from?.mode) byCommit.set(commit, { path, from, to });
    from = to;
  }
  return byCommit;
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
