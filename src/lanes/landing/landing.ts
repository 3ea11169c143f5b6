import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import nodePath from 'node:path';
import { ContentStore } from '../../store/content';
import { retryWhileLocked } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import { sameState, type Patch } from '../../workflow/patch';
import { chunksOf, lstatIfPresent, stampAt } from '../disk/files';
import { mapConcurrently, Pace } from '../disk/pace';
import { readRecord, writeRecord } from '../disk/writing';
import { Destinations } from '../merge/destinations';
import { pathProblem } from '../merge/rebase';
import type { Project } from '../project';
import { FolderMemory } from './folder-memory';
import { clearUp, flushSteps, planSteps, stage, swap, type Step } from './swap';

export interface Landing {
  id: string;
  /** Records the landing. Until it has, a crash means that the landing did not happen. */
  commit(): Promise<void>;
}

/** On disk from before the first write in the project until after the last. */
interface Intent {
  id: string;
  /** The content store's folder. */
  content: string;
  steps: Step[];
}

const intentFile = (project: Project) => nodePath.join(project.folder, 'landing.json');

export function hasPendingLanding(project: Project): boolean {
  return fs.existsSync(intentFile(project));
}

/**
 * Applies a rebased patch, all or nothing. The caller holds the project's lock. False, with nothing changed, if a file
 * no longer equals its `before`.
 */
export async function land(project: Project, patch: Patch, content: ContentStore, landing: Landing): Promise<boolean> {
  const { root } = project;
  if (hasPendingLanding(project)) throw new Error('An interrupted landing must be recovered before the next one.');
  const problem = patch.map(({ path }) => pathProblem(path)).find(Boolean);
  if (problem) throw new Refusal(problem);
  const changes = patch.filter(({ before, after }) => !sameState(before, after));
  if (!(await checkedStamps(root, changes, content))) return false;

  const folders = new FolderMemory(root, project.folder);
  await folders.study(changes);
  const steps = planSteps(root, changes, randomUUID());
  const intent: Intent = { id: landing.id, content: content.folder, steps };
  await writeRecord(intentFile(project), intent);
  let isSwapping = false;
  try {
    await mapConcurrently(steps, (step) => prepare(root, step, content));
    // Staging took time, in which the user may have saved. Nothing yields between the last look and the swap.
    const stamps = await checkedStamps(root, steps, content);
    isSwapping = stamps?.every((stamp, index) => stamp === stampAt(`${root}/${steps[index]?.path ?? ''}`)) ?? false;
    if (isSwapping) {
      swap(root, steps, folders);
      await flushSteps(root, steps);
      await landing.commit();
    }
  } catch (error) {
    if (isSwapping) await rollBack(root, intent, folders);
    finish(project, steps, folders);
    throw error;
  }
  finish(project, steps, folders);
  return isSwapping;
}

/** After a crash: rolls back a landing that was not committed. A file that the user has changed since stays theirs. */
export async function recoverLanding(project: Project, isCommitted: (id: string) => boolean): Promise<void> {
  const intent = readRecord(intentFile(project)) as Intent | undefined;
  if (!intent) return;
  if (!lstatIfPresent(project.root)) throw new Refusal(`The folder ${project.root} is gone.`);
  const folders = new FolderMemory(project.root, project.folder);
  if (!isCommitted(intent.id)) await rollBack(project.root, intent, folders);
  finish(project, intent.steps, folders);
}

function finish(project: Project, steps: Step[], folders: FolderMemory): void {
  clearUp(project.root, steps, folders);
  retryWhileLocked(() => fs.rmSync(intentFile(project)));
}

/** The stamp of each path, if all are in their `before` state. That state is then in the store, for a rollback. */
async function checkedStamps(root: string, patch: Patch, content: ContentStore): Promise<number[] | undefined> {
  const destinations = new Destinations(root, patch);
  const pace = new Pace();
  const stamps: number[] = [];
  for (const { path, before } of patch) {
    stamps.push(stampAt(`${root}/${path}`));
    const { state, blocker } = await destinations.at(path);
    if (blocker !== undefined || !sameState(state, before)) return undefined;
    if (state?.kind === 'file' && !content.has(state.hash)) await content.putStream(chunksOf(`${root}/${path}`));
    if (pace.isDue) await pace.rest();
  }
  return stamps;
}

async function prepare(root: string, { path, before, after, staged, spare }: Step, content: ContentStore) {
  const file = `${root}/${path}`;
  if (after) await stage(`${root}/${staged}`, after, content, before ? lstatIfPresent(file) : undefined);
  // A second name for the old file lets a rollback work on a full disk. Where there is none, the store has the content.
  if (before?.kind === 'file') await fs.promises.link(file, `${root}/${spare}`).catch(() => undefined);
}

async function rollBack(root: string, intent: Intent, folders: FolderMemory): Promise<void> {
  const content = new ContentStore(intent.content);
  const reversed = intent.steps.map((step) => ({
    ...step,
    before: step.after,
    after: step.before,
    staged: step.spare,
  }));
  const pace = new Pace();
  // Additions go first, and for good: what is left then shows which of the old files have room to return.
  for (const group of [reversed.filter(({ after }) => !after), reversed.filter(({ after }) => after)]) {
    const destinations = new Destinations(root, []);
    for (const step of group) {
      if (pace.isDue) await pace.rest();
      const isUntouchedSinceLanding = async () => {
        const { state, blocker } = await destinations.at(step.path);
        return blocker === undefined && sameState(state, step.before);
      };
      if (!(await isUntouchedSinceLanding())) continue;
      if (step.after && !sameState((await destinations.at(step.spare)).state, step.after)) {
        folders.makeAncestors(step.spare);
        retryWhileLocked(() => fs.rmSync(`${root}/${step.spare}`, { force: true }));
        await stage(`${root}/${step.spare}`, step.after, content);
        if (!(await isUntouchedSinceLanding())) continue;
      }
      swap(root, [step], folders);
    }
  }
  await flushSteps(root, reversed);
}
