import type { Patch } from '../../workflow/patch';
import type { Difference } from '../capture/compare';
import { setTime } from '../disk/files';
import { firstNonFolder, forceAncestors, forceFolder, removeTree } from '../disk/writing';
import type { WorkspaceReader } from '../snapshot/workspace-reader';
import { Mirror, type MirrorJob } from './mirror';

/** Takes a lane back to its inventory. The paths of the patch that comes next are only cleared. */
export async function undoDifferences(job: MirrorJob, reader: WorkspaceReader, differences: Difference[], next: Patch) {
  const { lane, inventory, pace } = job;
  const spared = new Set(next.map(({ path }) => path));
  const restored = new Set<string>();
  const onlyTouched: string[] = [];

  for (const { path, was, now } of differences) {
    if (pace.isDue) await pace.rest();
    const file = `${lane}/${path}`;
    if (!was || (spared.has(path) && was.kind !== 'folder')) {
      if (now && firstNonFolder(lane, path) === undefined) await removeTree(file, pace);
    } else if (was.ignored) {
      // All of an ignored folder comes from one moment, or `.git` could name objects that it lacks.
      restored.add(path.split('/').slice(0, was.ignored).join('/'));
    } else if (was.kind === 'folder') {
      forceAncestors(lane, path);
      forceFolder(file);
    } else if (now?.kind === 'file' && now.mode === was.mode && (await reader.hash(path, pace.signal)) === was.value) {
      onlyTouched.push(file);
    } else restored.add(path);
  }

  if (restored.size > 0) await new Mirror({ ...job, only: { paths: restored, spared, anySize: true } }).run();
  for (const file of onlyTouched) setTime(file, job.kind.trustsOutputs ? Date.now() : inventory.sourceTime);
}
