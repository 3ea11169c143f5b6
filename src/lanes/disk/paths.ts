// A "path" in this folder is relative to the project, with `/`, and '' is its root. A "file" is absolute.
import fs from 'node:fs';
import nodePath from 'node:path';

export const childOf = (folder: string, name: string) => (folder === '' ? name : `${folder}/${name}`);
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const depthOf = (path: string) => (path === '' ? 0 : path.split('/').length);
export const isAtOrUnder = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);
export const foldName = (path: string) => path.toLowerCase().normalize('NFC');
export const byPath = (a: { path: string }, b: { path: string }) => Number(a.path > b.path) - Number(a.path < b.path);

/** The folders above a path, outermost first, without the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) ancestors.push(path.slice(0, end));
  return ancestors;
}

/** Includes the spellings that Windows and macOS take for `.git`. */
export const isGitData = (path: string) => /(^|\/)\.git[. ]*(\/|$)/i.test(path);

/** The path of a file within a root, unless it lies outside. */
export function pathWithin(root: string, file: string): string | undefined {
  const relative = nodePath.relative(root, file);
  const segments = relative.split(nodePath.sep);
  return segments[0] === '..' || nodePath.isAbsolute(relative) ? undefined : segments.join('/');
}

/** Resolves the links in as much of a file's name as exists. */
export function resolveExisting(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = nodePath.dirname(file);
    return parent === file ? file : nodePath.join(resolveExisting(parent), nodePath.basename(file));
  }
}

/** The name of a file that a landing keeps in the project for a moment. Walks pass over these. */
export const stagingName = (token: string, index: number) => `.baton-${token}-${index}.tmp`;
export const isStagingName = (name: string) => name.startsWith('.baton-') && /^.{7}[\da-f-]{36}-\d+\.tmp$/.test(name);
