import type { ContentStore } from '../store/content';
import { sameState, type Conflict, type FileChange, type FileState, type Patch } from '../workflow/patch';
import { chunksOf, isDenied, lstatIfPresent, SMALL_FILE } from './files';
import { mergeText } from './merge';
import { Occupants } from './occupants';
import { Pace } from './pace';
import { isGitData, pathWithin, resolveExisting } from './paths';
import { isUnkept } from './unkept';

const LARGEST_MERGE = 32 * SMALL_FILE;

export type Rebased =
  | { kind: 'clean' | 'merged'; patch: Patch }
  | { kind: 'conflict'; conflicts: Conflict[] }
  | { kind: 'refused'; reason: string };

type Outcome =
  | { kind: 'clean' | 'merged'; change?: FileChange }
  | { kind: 'conflict'; conflict: Conflict }
  | { kind: 'refused'; reason: string };

/** The patch as it applies to a folder now. It only reads there; new contents go to the store. */
export async function rebase(root: string, patch: Patch, content: ContentStore): Promise<Rebased> {
  if (!lstatIfPresent(root)) return { kind: 'refused', reason: `The folder ${root} is gone.` };
  const outcomes = await rebaseEach(root, patch, content);
  const refused = outcomes.find((outcome) => outcome.kind === 'refused');
  if (refused) return { kind: 'refused', reason: refused.reason };
  const conflicts = outcomes.flatMap((outcome) => (outcome.kind === 'conflict' ? [outcome.conflict] : []));
  if (conflicts.length > 0) return { kind: 'conflict', conflicts };
  return { kind: outcomes.every(({ kind }) => kind === 'clean') ? 'clean' : 'merged', patch: changesOf(outcomes) };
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

function changesOf(outcomes: Outcome[]): Patch {
  return outcomes.flatMap((outcome) => ('change' in outcome && outcome.change ? [outcome.change] : []));
}

async function rebaseEach(root: string, patch: Patch, content: ContentStore): Promise<Outcome[]> {
  const occupants = new Occupants(root, patch);
  const pace = new Pace();
  const outcomes: Outcome[] = [];
  for (const change of patch) {
    const { path } = change;
    outcomes.push(
      await rebaseChange(root, change, occupants, content).catch((error: unknown): Outcome => {
        if (!isDenied(error)) throw error;
        return { kind: 'refused', reason: `${path} cannot be read. Check its permissions.` };
      }),
    );
    if (pace.isDue) await pace.rest();
  }
  return outcomes;
}

async function rebaseChange(root: string, change: FileChange, occupants: Occupants, content: ContentStore) {
  const { path, before, after } = change;
  const refuse = (reason: string): Outcome => ({ kind: 'refused', reason });
  const conflict = (yours: FileState | null): Outcome => ({
    kind: 'conflict',
    conflict: { path, yours, agents: after },
  });
  const problem = pathProblem(path);
  if (problem) return refuse(problem);
  if (isUnkept(after)) return refuse(`Baton does not have the content that ${path} should get.`);

  const { state, blocker } = await occupants.at(path);
  if (blocker !== undefined && lstatIfPresent(`${root}/${blocker}`)?.isSymbolicLink()) {
    const leaves = pathWithin(root, resolveExisting(`${root}/${blocker}`)) === undefined;
    return refuse(`${path} goes through ${blocker}, a link${leaves ? ' that leaves the project' : ', not a folder'}.`);
  }
  if (blocker !== undefined && after) return conflict(null);

  // Undo and the conflict view need the user's version.
  const yours =
    state?.kind === 'file' && !content.has(state.hash)
      ? { ...state, hash: await content.putStream(chunksOf(`${root}/${path}`)) }
      : state;
  const isClean = sameState(yours, before);
  const merged = isClean ? after : mergeStates(before, yours, after, content);
  if (merged === undefined) return conflict(yours);
  const rebased = sameState(yours, merged) ? undefined : { path, before: yours, after: merged };
  return { kind: isClean ? 'clean' : 'merged', change: rebased } satisfies Outcome;
}

/** Undefined for a conflict. */
export function mergeStates(
  base: FileState | null,
  yours: FileState | null,
  theirs: FileState | null,
  content: ContentStore,
) {
  if (sameState(yours, theirs)) return yours;
  if (yours?.kind !== 'file' || theirs?.kind !== 'file') return undefined;
  if (base?.kind !== 'file') return yours.hash === theirs.hash ? yours : undefined;
  const hash = mergeContents(base.hash, yours.hash, theirs.hash, content);
  const mode = base.mode ^ ((base.mode ^ yours.mode) | (base.mode ^ theirs.mode));
  return hash === undefined ? undefined : ({ kind: 'file', hash, mode } satisfies FileState);
}

function mergeContents(base: string, yours: string, theirs: string, content: ContentStore): string | undefined {
  if (yours === base || yours === theirs) return theirs;
  if (theirs === base) return yours;
  if (![base, yours, theirs].every((hash) => content.has(hash) && content.sizeOf(hash) <= LARGEST_MERGE))
    return undefined;
  const merged = mergeText(content.get(base), content.get(yours), content.get(theirs));
  return merged && content.put(merged);
}
