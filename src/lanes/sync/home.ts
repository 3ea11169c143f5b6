// A lane's home is the folder that holds the lane, and beside it whatever its commands need for a while.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import nodePath from 'node:path';
import { retryWhileLocked } from '../../store/files';
import type { Pace } from '../disk/pace';
import { forceFolder, removeTree, removeWhatCanBe } from '../disk/writing';

/** Restores the lane's own folder, which an agent may have removed or replaced, and clears what lies beside it. */
export async function clearHome(home: string, lane: string, pace: Pace): Promise<void> {
  fs.mkdirSync(nodePath.dirname(home), { recursive: true, mode: 0o700 });
  forceFolder(home);
  forceFolder(lane);
  for (const name of fs.readdirSync(home)) {
    if (name !== nodePath.basename(lane)) await removeTree(nodePath.join(home, name), pace);
  }
}

/** Makes room for a new lane in place of one that holds another user's file, as a container leaves. */
export async function setAside(home: string, pace: Pace): Promise<void> {
  const aside = `${home}-discarded-${randomUUID()}`;
  retryWhileLocked(() => fs.renameSync(home, aside));
  await removeWhatCanBe(aside, pace);
}
