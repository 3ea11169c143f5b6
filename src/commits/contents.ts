// Works out what each commit will hold, before anything is committed.
import pMap from 'p-map';
import type { ContentStore } from '../store/content';
import { Refusal } from '../workflow/errors';
import { groupedBy } from '../workflow/grouping';
import type { Patch } from '../workflow/patch';
import { listed } from '../workflow/words';
import { isInOtherRepository, outcomeOf, type FileOutcome, type Step, type WhyLeftOut } from './file-outcome';
import type { EntryChange, Repository } from './repository';

const FILES_AT_ONCE = 8;

/** A file that Baton changed, and that no commit will hold. */
export interface LeftOut {
  path: string;
  reason: WhyLeftOut;
}

export interface Contents {
  /** For each commit, in order. One whose changes HEAD already has is empty. */
  commits: EntryChange[][];
  leftOut: LeftOut[];
}

/** Replays each commit's patches on HEAD. It refuses if one needs lines that HEAD does not have. */
export async function contentsOf(repository: Repository, commits: Patch[][], content: ContentStore): Promise<Contents> {
  const allSteps = commits.flatMap((patches, commit) => patches.flatMap((patch) => stepsOf(patch, commit)));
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

  const entangled = entangledAmong(outcomes);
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
  // A round trip looks the same before and after it is committed, so the other files of its last commit must tell.
  const isPending = contents.commits.map((changes) => changes.length > 0);
  for (const trip of outcomes.flatMap((outcome) => (outcome.kind === 'round_trips' ? outcome.trips : []))) {
    const [lastCommit = 0] = trip.at(-1) ?? [];
    if (isPending[lastCommit]) for (const [at, change] of trip) contents.commits[at]?.push(change);
  }
  return contents;
}

function stepsOf(patch: Patch, commit: number): Step[] {
  const addedBeside = patch.filter(({ before }) => before === null);
  return patch.map((change) => ({ ...change, commit, addedBeside }));
}

/** The files whose changes cannot be committed without lines of the user's own. */
function entangledAmong(outcomes: (FileOutcome & { path: string })[]): string[] {
  const isNewFile = (outcome: FileOutcome) =>
    outcome.kind === 'changes' && [...outcome.byCommit.values()].some(({ from }) => from === null);
  const newFiles = new Set(outcomes.filter(isNewFile).map(({ path }) => path));
  return outcomes.flatMap(({ kind, path, usersLinesMovedTo = [] }) =>
    kind === 'needs_uncommitted_lines' ? path : usersLinesMovedTo.filter((moved) => newFiles.has(moved)),
  );
}
