import fs from 'node:fs';
import type { ContentStore } from '../../store/content';
import { removeIfEmpty } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import type { Patch } from '../../workflow/patch';
import type { PathMap } from '../copies/path-map';
import { borrowBytes, lstatIfPresent, setTime } from '../disk/files';
import type { Pace } from '../disk/pace';
import { ancestorsOf } from '../disk/paths';
import { createFile, firstNonFolder, forceAncestors, removeTree } from '../disk/writing';
import { projectRules, RuleFinder } from '../ignore/rules';
import { pathProblem } from '../merge/rebase';
import type { Site } from './scan';

/** Gives each path in a lane its `after` state and this mtime, whatever is in the way. It follows no link. */
export async function forcePatch(
  lane: Site,
  paths: PathMap,
  patch: Patch,
  content: ContentStore,
  mtimeMs: number,
  pace: Pace,
): Promise<void> {
  const { root } = lane;
  for (const { path } of patch) {
    const problem = pathProblem(path);
    if (problem) throw new Refusal(problem);
  }
  const rebuilt = new Set(patch.flatMap(({ path, after }) => (after ? ancestorsOf(path) : [])));
  for (const { path, after } of patch) {
    if (pace.isDue) await pace.rest();
    if (after || firstNonFolder(root, path) !== undefined) continue;
    if (!lstatIfPresent(`${root}/${path}`)?.isDirectory()) await removeTree(`${root}/${path}`, pace);
    for (const folder of ancestorsOf(path).reverse()) {
      if (rebuilt.has(folder) || !removeIfEmpty(`${root}/${folder}`)) break;
    }
  }

  const rules = new RuleFinder(root, await projectRules(lane.project, lane.foldCase));
  for (const { path, after } of patch) {
    if (pace.isDue) await pace.rest();
    if (!after) continue;
    const file = `${root}/${path}`;
    forceAncestors(root, path);
    await removeTree(file, pace);
    if (after.kind === 'link') {
      fs.symlinkSync(paths.linkToLane(after.target), file);
      continue;
    }
    const bytes = borrowBytes(content.pathOf(after.hash));
    if (bytes) {
      const ignored = rules.around(path).classify(path);
      createFile(file, paths.contentToLane(bytes, path, ignored), after.mode, mtimeMs);
    } else {
      await fs.promises.copyFile(content.pathOf(after.hash), file, fs.constants.COPYFILE_EXCL);
      fs.chmodSync(file, after.mode);
      setTime(file, mtimeMs);
    }
  }
}
