import fs from 'node:fs';
import nodePath from 'node:path';
import { runGit } from '../../process/git';
import { Refusal } from '../../workflow/errors';
import { childOf, nameOf, parentOf, pathWithin } from '../disk/paths';
import { literalPattern } from '../ignore/rules';
import type { ScopeFilter } from '../ignore/scope-filter';
import type { Inventory } from '../snapshot/inventory';
import { findRepository } from './repository';

const MESSAGE = 'Uncommitted work, as it was when this task began';

/** The commit is thrown away with the lane, so it is not signed, and is written the quickest way. */
const SETTINGS = [
  'user.name=Baton',
  'user.email=baton@localhost',
  'commit.gpgSign=false',
  'core.fsmonitor=false',
  'core.fsync=none',
  'core.looseCompression=0',
  'core.safecrlf=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'pack.compression=0',
];

/** Git writes big files into one pack. As loose objects, each would be a file to make and remove for every unit. */
const EVERY_FILE_IS_BIG = ['-c', 'core.bigFileThreshold=0'];

/** How to run Git in a lane. */
export interface LaneGit {
  path: string;
  seenAt: string;
  env: NodeJS.ProcessEnv;
  wrapper: string[];
  signal?: AbortSignal;
}

interface Commit {
  /** The project's folder to commit. */
  folder: string;
  /** Leads from the repository's top down to that folder. */
  prefix: string;
  /** What Baton ignores there. Git would add an installed `node_modules` that no rule of its own ignores. */
  ignored: string[];
  /** Ignored files that the scope names, whose removal by `git clean -x` would land too. */
  named: string[];
}

/**
 * Commits the user's uncommitted work in the lane's own repositories. `git checkout`, `clean`, `stash` and `reset` then
 * take an agent back to where it started. Without this they would remove that work, and the removal would land.
 */
export async function commitStartingState(lane: LaneGit, { entries, unlisted }: Inventory, scope: ScopeFilter) {
  // Only a sealed lane, which stands at the project's path, sees a repository that encloses the project.
  const repository = lane.seenAt === lane.path ? undefined : await findRepository(lane.seenAt);
  const belowTop = (repository && pathWithin(repository.top, lane.seenAt)) ?? '';
  const folders = new Set(belowTop !== '' || unlisted.includes('.git') ? [''] : []);
  const ignored: string[] = [];
  const named: string[] = [];
  for (const [path, entry] of entries) {
    if (!entry.ignored) continue;
    if (entry.kind !== 'folder' && scope.holds(path, entry.ignored)) named.push(path);
    if (entries.get(parentOf(path))?.ignored) continue;
    if (nameOf(path) === '.git') folders.add(parentOf(path));
    else ignored.push(path);
  }

  // Inner repositories go first, since the outer one records where they stand.
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    const start = childOf(folder, '');
    const within = (paths: string[]) =>
      paths.flatMap((path) => (path.startsWith(start) ? path.slice(start.length) : []));
    const prefix = folder === '' ? childOf(belowTop, '') : '';
    await commit(lane, { folder, prefix, ignored: within(ignored), named: within(named) });
  }
}

async function commit(
  { path: lane, seenAt, env, wrapper, signal }: LaneGit,
  { folder, prefix, ignored, named }: Commit,
) {
  const excludesFile = `${lane}.ignored`;
  fs.writeFileSync(excludesFile, ignored.map((path) => `/${literalPattern(prefix + path)}\n`).join(''));
  const settings = [...SETTINGS, `core.hooksPath=${lane}.no-hooks`, `core.excludesFile=${excludesFile}`];
  const git = (args: string[], input?: string) =>
    runGit([...settings.flatMap((setting) => ['-c', setting]), ...args], {
      folder: nodePath.join(seenAt, folder),
      env,
      wrapper,
      input,
      signal,
    });
  try {
    // Exit codes do not matter: there may be nothing to commit, and a Git that fails here fails the agent too.
    // Every file is new to the copied index. Without a refresh `add` would touch the object of each, which under a
    // mount means copying it.
    await git(['update-index', '-q', '--unmerged', '--refresh']);
    await git([...EVERY_FILE_IS_BIG, 'add', '--all', '--ignore-errors', '.']);
    if (named.length > 0) await git(['update-index', '--add', '-z', '--stdin'], named.join('\0'));
    await git(['commit', '--quiet', '--untracked-files=no', '--message', MESSAGE]);
  } catch (error) {
    const isGitMissing = error instanceof Refusal;
    if (!isGitMissing) throw error;
  }
}
