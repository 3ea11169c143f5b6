import type { ContentStore } from '../../store/content';
import { sameState, type Conflict, type FileChange, type FileState, type Patch } from '../../workflow/patch';
import { isContentMissing } from '../capture/missing-content';
import { chunksOf, isDenied, lstatIfPresent } from '../disk/files';
import { Pace } from '../disk/pace';
import { isGitData, pathWithin, resolveExisting } from '../disk/paths';
import { Destinations } from './destinations';
import { mergeStates } from './merge-file';
import type { Side } from './merge-text';

export type Rebased =
  | { kind: 'clean' | 'merged'; patch: Patch }
  | { kind: 'conflict'; conflicts: Conflict[] }
  | { kind: 'refused'; reason: string };

export interface RebaseOptions {
  /** Whose lines stay where both changed the same ones. Everything else from both sides is still merged. */
  keep?: Side;
}

type Outcome =
  | { kind: 'clean' | 'merged'; change?: FileChange }
  | { kind: 'conflict'; conflict: Conflict }
  | { kind: 'refused'; reason: string };

/** The patch as it applies to a folder now. It only reads there; new contents go to the store. */
export async function rebase(
  root: string,
  patch: Patch,
  content: ContentStore,
  { keep }: RebaseOptions = {},
): Promise<Rebased> {
  if (!lstatIfPresent(root)) return { kind: 'refused', reason: `The folder ${root} is gone.` };
  const wanted = keep === 'yours' ? await withoutConflictingDeletions(root, patch, content) : patch;
  const outcomes = await rebaseEach(root, wanted, content, keep);
  const refused = outcomes.find((outcome) => outcome.kind === 'refused');
  if (refused) return { kind: 'refused', reason: refused.reason };
  const conflicts = outcomes.flatMap((outcome) => (outcome.kind === 'conflict' ? [outcome.conflict] : []));
  if (conflicts.length > 0) return { kind: 'conflict', conflicts };
  const isClean = wanted.length === patch.length && outcomes.every(({ kind }) => kind === 'clean');
  return { kind: isClean ? 'clean' : 'merged', patch: changesOf(outcomes) };
}

/** Like `rebase`, but leaves out the changes that do not apply, and those that needed them. */
export async function rebaseWhatApplies(root: string, patch: Patch, content: ContentStore): Promise<Patch> {
  const outcomes = await rebaseEach(root, patch, content);
  const rest = patch.filter((_, index) => ['clean', 'merged'].includes(outcomes[index]?.kind ?? ''));
  return rest.length === patch.length ? changesOf(outcomes) : rebaseWhatApplies(root, rest, content);
}

/** Why no patch may have this path, if none may. */
export function pathProblem(path: string): string | undefined {
  const segments = path.split(process.platform === 'win32' ? /[\\/:]/ : '/');
  if (path.includes('\0') || segments.some((segment) => ['', '.', '..'].includes(segment))) {
    return `"${path}" is not a path inside the project.`;
  }
  return isGitData(path) ? `${path} is version control data, which no patch may change.` : undefined;
}

/** A file that the user keeps makes no room for a folder of its name, so deletions are settled before the rest. */
async function withoutConflictingDeletions(root: string, patch: Patch, content: ContentStore): Promise<Patch> {
  const deletions = patch.filter(({ after }) => !after);
  const outcomes = await rebaseEach(root, deletions, content);
  const conflicting = new Set(deletions.filter((_, index) => outcomes[index]?.kind === 'conflict'));
  return patch.filter((change) => !conflicting.has(change));
}

function changesOf(outcomes: Outcome[]): Patch {
  return outcomes.flatMap((outcome) => ('change' in outcome && outcome.change ? [outcome.change] : []));
}

async function rebaseEach(root: string, patch: Patch, content: ContentStore, keep?: Side): Promise<Outcome[]> {
  const destinations = new Destinations(root, patch);
  const pace = new Pace();
  const outcomes: Outcome[] = [];
  for (const change of patch) {
    const { path } = change;
    outcomes.push(
      await rebaseChange(root, change, destinations, content, keep).catch((error: unknown): Outcome => {
        if (!isDenied(error)) throw error;
        return { kind: 'refused', reason: `${path} cannot be read. Check its permissions.` };
      }),
    );
    if (pace.isDue) await pace.rest();
  }
  return outcomes;
}

async function rebaseChange(
  root: string,
  change: FileChange,
  destinations: Destinations,
  content: ContentStore,
  keep?: Side,
): Promise<Outcome> {
  const { path, before, after } = change;
  const refuse = (reason: string): Outcome => ({ kind: 'refused', reason });
  const conflict = (yours: FileState | null): Outcome => ({
    kind: 'conflict',
    conflict: { path, yours, agents: after },
  });
  const problem = pathProblem(path);
  if (problem) return refuse(problem);
  if (isContentMissing(after)) return refuse(`Baton does not have the content that ${path} should get.`);

  const { state, blocker } = await destinations.at(path);
  if (blocker !== undefined && lstatIfPresent(`${root}/${blocker}`)?.isSymbolicLink()) {
    const leaves = pathWithin(root, resolveExisting(`${root}/${blocker}`)) === undefined;
    return refuse(`${path} goes through ${blocker}, a link${leaves ? ' that leaves the project' : ', not a folder'}.`);
  }
  if (blocker !== undefined && after) {
    if (keep === 'agents') return refuse(`${blocker} is in the way of ${path}. Move it, or keep yours.`);
    return keep === 'yours' ? { kind: 'merged' } : conflict(null);
  }

  // Undo and the conflict view need the user's version.
  const yours =
    state?.kind === 'file' && !content.has(state.hash)
      ? { ...state, hash: await content.putStream(chunksOf(`${root}/${path}`)) }
      : state;
  const isClean = sameState(yours, before);
  const merged = isClean ? after : mergeStates({ base: before, yours, agents: after }, content, keep);
  if (merged === undefined) return conflict(yours);
  const rebased = sameState(yours, merged) ? undefined : { path, before: yours, after: merged };
  return { kind: isClean ? 'clean' : 'merged', change: rebased };
}
