import os from 'node:os';
import nodePath from 'node:path';
import { fileStamp, readText } from '../../store/files';
import { orElse } from '../../workflow/errors';
import { ancestorsOf, foldName, parentOf, pathWithin } from '../disk/paths';
import { askGit, findRepository, type Repository } from './repository';

/** What Git knows about ignoring, beyond the `.gitignore` files inside the project. */
export interface GitIgnores {
  /** The strongest first. `prefix` leads from where the patterns apply down to the project. */
  outer: { prefix: string; patterns: string }[];
  /** Also true for a folder that holds a tracked file. */
  isTracked(path: string): boolean;
}

interface Index {
  stamp?: string;
  tracked: Set<string>;
  globalFile: string;
}

const indexes = new Map<string, Index>();

/** Undefined for a project without Git. */
export async function readGitIgnores(root: string, foldCase: boolean): Promise<GitIgnores | undefined> {
  const repository = await findRepository(root);
  if (!repository) return undefined;
  const fold = foldCase ? foldName : (path: string) => path;
  const { tracked, globalFile } = await indexOf(root, repository, fold);

  const { top, commonFolder } = repository;
  const project = pathWithin(top, root) ?? '';
  const foldersAbove = project === '' ? [] : ['', ...ancestorsOf(project)].reverse();
  const sources = [
    ...foldersAbove.map((folder) => ({ folder, file: nodePath.join(top, folder, '.gitignore') })),
    { folder: '', file: nodePath.join(commonFolder, 'info', 'exclude') },
    { folder: '', file: globalFile },
  ];
  const outer = sources.flatMap(({ folder, file }) => {
    const patterns = orElse(() => readText(file), undefined);
    const down = pathWithin(nodePath.join(top, folder), root);
    return patterns ? [{ prefix: down ? `${down}/` : '', patterns }] : [];
  });
  return { outer, isTracked: (path) => tracked.has(fold(path)) };
}

/** Git is asked again only once its index has changed. */
async function indexOf(root: string, { gitFolder }: Repository, fold: (path: string) => string): Promise<Index> {
  const stamp = fileStamp(nodePath.join(gitFolder, 'index'));
  const cached = indexes.get(root);
  if (cached && cached.stamp === stamp) return cached;

  const [files, configured] = await Promise.all([
    askGit(root, 'ls-files', '-z', '--recurse-submodules'),
    askGit(root, 'config', '--path', 'core.excludesFile'),
  ]);
  const tracked = new Set<string>();
  for (const file of files?.split('\0') ?? []) {
    for (let path = fold(file); path !== '' && !tracked.has(path); path = parentOf(path)) tracked.add(path);
  }
  const configFolder = process.env.XDG_CONFIG_HOME || nodePath.join(os.homedir(), '.config');
  const globalFile = nodePath.resolve(root, configured ?? nodePath.join(configFolder, 'git', 'ignore'));
  const index = { stamp, tracked, globalFile };
  indexes.set(root, index);
  return index;
}
