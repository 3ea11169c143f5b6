import fs from 'node:fs';
import nodePath from 'node:path';
import { namesIn } from '../../store/files';
import { pathWithin } from '../disk/paths';
import { askGit, borrowsThroughLinks, type Repository } from './repository';

/** A linked worktree or a submodule keeps its Git data elsewhere. A copy of its `.git` would change the original. */
export function keepsDataElsewhere(root: string, { top, gitFolder, commonFolder }: Repository): boolean {
  return top === root && (pathWithin(root, commonFolder) === undefined || borrowsThroughLinks(gitFolder));
}

/** Gives a lane a `.git` of its own with the project's branches, index and settings. It only borrows the objects. */
export async function createPrivateRepository(lane: string, { top, gitFolder, commonFolder }: Repository) {
  const [refs, branch, commit, format] = await Promise.all([
    askGit(top, 'for-each-ref', '--format=%(objectname) %(refname)'),
    askGit(top, 'symbolic-ref', '--quiet', 'HEAD'),
    askGit(top, 'rev-parse', '--verify', '--quiet', 'HEAD'),
    askGit(top, 'rev-parse', '--show-object-format'),
  ]);
  const target = nodePath.join(lane, '.git');
  for (const folder of ['objects/info', 'refs', 'info']) fs.mkdirSync(`${target}/${folder}`, { recursive: true });
  fs.writeFileSync(`${target}/objects/info/alternates`, `${nodePath.join(commonFolder, 'objects')}\n`);
  fs.writeFileSync(`${target}/packed-refs`, refs ? `${refs}\n` : '');
  fs.writeFileSync(`${target}/HEAD`, `${branch ? `ref: ${branch}` : commit}\n`);
  // Git reads a repository's format and working tree from this file alone, never from one that it includes.
  const config = [
    `[include]\npath = ${JSON.stringify(nodePath.join(commonFolder, 'config'))}`,
    '[core]\nrepositoryformatversion = 1\nbare = false',
    ...(format === 'sha256' ? ['[extensions]\nobjectformat = sha256'] : []),
  ];
  fs.writeFileSync(`${target}/config`, `${config.join('\n')}\n`);

  const copy = (folder: string, name: string) => {
    if (fs.existsSync(`${folder}/${name}`)) fs.copyFileSync(`${folder}/${name}`, `${target}/${name}`);
  };
  for (const name of namesIn(gitFolder)) if (/^(index$|sharedindex\.)/.test(name)) copy(gitFolder, name);
  for (const name of ['shallow', 'info/exclude', 'info/attributes']) copy(commonFolder, name);
}
