// Baton only reads the user's repository. What it writes with Git, it writes in a lane.
import fs from 'node:fs';
import nodePath from 'node:path';
import { runGit } from '../../process/git';
import { orElse, Refusal } from '../../workflow/errors';
import { lstatIfPresent } from '../disk/files';
import { pathWithin, resolveExisting } from '../disk/paths';

/** Variables that tie Git to one repository, as they are set inside a hook. */
export const GIT_LOCATIONS = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY'];

export interface Repository {
  /** The top of the working tree: the project, or a folder above it. */
  top: string;
  /** Holds this working tree's HEAD and index. */
  gitFolder: string;
  /** Holds what all working trees share. */
  commonFolder: string;
}

/** Git's output, or undefined if it fails or is not installed. It takes no lock and starts no monitor. */
export async function askGit(folder: string, ...args: string[]): Promise<string | undefined> {
  const env: NodeJS.ProcessEnv = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  for (const name of GIT_LOCATIONS) delete env[name];
  try {
    const { exitCode, stdout } = await runGit(['-c', 'core.fsmonitor=false', ...args], { folder, env });
    return exitCode === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

const known = new Map<string, { key: string; repository: Repository }>();

/** The repository that a project belongs to. One further up that ignores the whole project does not count. */
export async function findRepository(root: string): Promise<Repository | undefined> {
  const key = nearestGitEntry(root);
  if (key === undefined) return undefined;
  const cached = known.get(root);
  if (cached?.key === key) return cached.repository;

  const answer = await askGit(root, 'rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir');
  const folders = answer?.split('\n').map((line) => resolveExisting(nodePath.resolve(root, line)));
  const [top, gitFolder, commonFolder] = folders ?? [];
  if (!top || !gitFolder || !commonFolder) return undefined;
  const path = pathWithin(top, root);
  if (path === undefined) return undefined;
  if (path !== '' && (await askGit(top, 'check-ignore', '--', `./${path}`)) !== undefined) return undefined;
  const repository = { top, gitFolder, commonFolder };
  known.set(root, { key, repository });
  return repository;
}

/** Identifies the closest `.git` at or above a folder, so that a project without one costs no process. */
function nearestGitEntry(folder: string): string | undefined {
  const file = nodePath.join(folder, '.git');
  if (fs.existsSync(file)) return `${file} ${fs.statSync(file).ino}`;
  return nodePath.dirname(folder) === folder ? undefined : nearestGitEntry(nodePath.dirname(folder));
}

/** Whether a `.git` folder borrows another repository's branches or objects through links, as `repo` checkouts do. */
export function borrowsThroughLinks(gitFolder: string): boolean {
  return ['refs', 'objects'].some((name) => lstatIfPresent(`${gitFolder}/${name}`)?.isSymbolicLink());
}

/** What Git itself calls the state of being on no branch. No branch can have this name. */
export const DETACHED = 'HEAD';

/** The branch that is checked out, `DETACHED`, or undefined without Git. */
export async function currentBranch(root: string): Promise<string | undefined> {
  const repository = await findRepository(root);
  if (!repository) return undefined;
  // This is asked several times for each unit, and mostly the file says it. A reftable repository has `.invalid` there.
  const head = orElse(() => fs.readFileSync(nodePath.join(repository.gitFolder, 'HEAD'), 'utf8'), '');
  const named = /^ref: refs\/heads\/([^.].*)\n$/.exec(head)?.[1];
  if (named !== undefined) return named;
  const ref = await askGit(root, 'symbolic-ref', '--quiet', 'HEAD');
  return ref?.replace(/^refs\/heads\//, '') ?? DETACHED;
}
