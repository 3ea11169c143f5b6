import { orElse } from '../../workflow/errors';
import { borrowBytes, hashBytes, kindOf, lstatIfPresent, modeOf } from '../disk/files';
import type { Pace } from '../disk/pace';
import { depthOf, isGitData } from '../disk/paths';
import { walk, type Visitor } from '../disk/walk';
import type { Layers } from '../sandbox/layers';
import type { Mounts } from '../snapshot/inventory';
import type { Difference } from './compare';

/** Edits to files under a sealed lane's mounted folders. Their layers hold nothing else, so this reads little. */
export async function layerEdits(root: string, mounts: Mounts, layers: Layers, pace: Pace): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const mount of mounts.keys()) {
    if (isGitData(mount)) continue;
    const ignored = depthOf(mount);
    const original = (path: string) => orElse(() => lstatIfPresent(`${root}/${mount}/${path}`), undefined);
    const visitor: Visitor<true> = {
      folder: (path) => (original(path)?.isDirectory() ? true : undefined),
      leaf(inner, stats) {
        const real = original(inner);
        if (!real?.isFile()) return;
        const path = `${mount}/${inner}`;
        const bytes = orElse(() => borrowBytes(`${root}/${path}`), undefined);
        const value = bytes ? hashBytes(bytes) : '';
        const was = { kind: 'file', mode: modeOf(real), ignored, value, stamp: 0, source: 0 } as const;
        // A layer marks a deleted file with a device.
        const kind = kindOf(stats);
        differences.push({ path, was, ignored, now: kind && { kind, mode: modeOf(stats), size: stats.size } });
      },
    };
    await walk(layers.written(`${root}/${mount}`), '', true, visitor, pace);
  }
  return differences;
}
