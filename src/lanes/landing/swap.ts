import fs from 'node:fs';
import type { ContentStore } from '../../store/content';
import { flushFolder, retryWhileLocked } from '../../store/files';
import type { FileState, Patch } from '../../workflow/patch';
import { isDenied, lstatIfPresent, streamFile } from '../disk/files';
import { mapConcurrently } from '../disk/pace';
import { ancestorsOf, childOf, parentOf, stagingName } from '../disk/paths';
import { firstNonFolder } from '../disk/writing';
import type { FolderMemory } from './folder-memory';

/** A change, with the paths where its two versions wait. Both lie in the project, so a rename moves them in. */
export interface Step {
  path: string;
  before: FileState | null;
  after: FileState | null;
  staged: string;
  spare: string;
}

export function planSteps(root: string, patch: Patch, token: string): Step[] {
  const changed = new Set(patch.map(({ path }) => path));
  return patch.map((change, index) => {
    // The nearest folder that is there both before and after, and so also while files wait in it.
    const lasting = ancestorsOf(change.path).find((folder) => changed.has(folder)) ?? change.path;
    const folder = parentOf(firstNonFolder(root, lasting) ?? lasting);
    const [staged = '', spare = ''] = [0, 1].map((side) => childOf(folder, stagingName(token, 2 * index + side)));
    return { ...change, staged, spare };
  });
}

/** Writes a state, flushed, to a new file. It gets the owner of the file that it will replace. */
export async function stage(file: string, state: FileState, content: ContentStore, replaced?: fs.Stats) {
  if (state.kind === 'link') return fs.symlinkSync(state.target, file);
  const handle = await fs.promises.open(file, 'wx', 0o600);
  try {
    for await (const chunk of streamFile(content.pathOf(state.hash))) await handle.appendFile(chunk);
    const own = fs.fstatSync(handle.fd);
    if (replaced?.isFile() && (replaced.uid !== own.uid || replaced.gid !== own.gid)) {
      await handle.chown(replaced.uid, replaced.gid).catch((error: unknown) => {
        if (!isDenied(error)) throw error;
      });
    }
    fs.fchmodSync(handle.fd, state.mode);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Moves staged files in. It never yields, so nothing else in this process sees half a patch. */
export function swap(root: string, steps: Step[], folders: FolderMemory): void {
  const now = new Date();
  const deleted = steps.filter(({ after }) => !after);
  for (const { path } of deleted) retryWhileLocked(() => fs.unlinkSync(`${root}/${path}`));
  for (const { path, after, staged } of steps) {
    if (!after) continue;
    const file = `${root}/${path}`;
    folders.makeAncestors(path);
    if (lstatIfPresent(file)?.isDirectory()) removeEmptyTree(file);
    if (after.kind === 'file') fs.utimesSync(`${root}/${staged}`, now, now);
    retryWhileLocked(() => fs.renameSync(`${root}/${staged}`, file));
  }
}

/** Removes the waiting files, and then the folders that are left with nothing. */
export function clearUp(root: string, steps: Step[], folders: FolderMemory): void {
  for (const path of steps.flatMap(({ staged, spare }) => [staged, spare])) {
    if (lstatIfPresent(`${root}/${path}`)) retryWhileLocked(() => fs.unlinkSync(`${root}/${path}`));
  }
  for (const { path } of steps) {
    const above = firstNonFolder(root, path);
    const stats = lstatIfPresent(`${root}/${above ?? path}`);
    if (!stats || stats.isDirectory()) folders.tidyAfter(path);
  }
}

export async function flushSteps(root: string, steps: Step[]): Promise<void> {
  const folders = new Set(steps.flatMap(({ path }) => ['', ...ancestorsOf(path)]));
  await mapConcurrently([...folders], (folder) => flushFolder(`${root}/${folder}`));
}

/** Fails, rather than remove a file. */
function removeEmptyTree(folder: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyTree(`${folder}/${entry.name}`);
  }
  fs.rmdirSync(folder);
}
