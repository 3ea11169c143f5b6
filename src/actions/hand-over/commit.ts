import * as z from 'zod';
import { commitPatches, type WantedCommit } from '../../commits/commit';
import { contentsOf } from '../../commits/contents';
import { commitMessage } from '../../commits/message';
import { Repository } from '../../commits/repository';
import { styleOfRepository } from '../../commits/style';
import { groupsByUnit, sharedTopic, type PatchGroup } from '../../commits/topics';
import { provableUnits } from '../../playbook/closeout';
import { reproveAll } from '../../runner/closeout/reprove';
import { maskFor } from '../../runner/project/mask';
import type { Engine } from '../../runner/engine';
import { requireFolder, untilStopped, type RunContext } from '../../runner/run-context';
import { isRunnerAlive } from '../../store/lease';
import { InputError, Refusal, messageOf } from '../../workflow/errors';
import type { Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { SLOW_CHANGE, action, onWorkflow, words } from '../action';
import { ownWorkflow } from '../refusals';
import { LandedFiles } from './hook-edits';

const onBranch = { ...onWorkflow, branch: words.optional().describe('A new branch to commit on') };

type LandedWork = Awaited<ReturnType<typeof landedWork>>;

/** What a workflow has landed, and how to make a commit of any part of it. */
async function landedWork(engine: Engine, id: string, branch: string | undefined) {
  const workflow = ownWorkflow(engine, id);
  requireFolder(workflow);
  if (isRunnerAlive(engine, workflow)) throw new Refusal(`Workflow ${id} is running. Stop it, or wait for it to end.`);
  const groups = groupsByUnit(workflow);
  if (groups.length === 0) throw nothingToCommit(workflow, `workflow ${id} has landed no change`);

  const repository = await Repository.holding(workflow.repo, engine);
  await repository.requireNoOperation();
  const content = engine.store.content(id);
  const style = await styleOfRepository(repository, branch);
  const mask = maskFor(engine, workflow.repo);
  const patchesOf = ({ patches }: PatchGroup) => patches.map((ref) => content.getPatch(ref));
  const commitOf = (group: PatchGroup): WantedCommit => ({
    message: mask(commitMessage(group.topic, style)),
    patches: patchesOf(group),
  });
  return { workflow, groups, repository, content, patchesOf, commitOf };
}

/** One commit for all of it. Its message tells only of the units that are not yet committed. */
async function singleCommit({ workflow, groups, repository, content, patchesOf, commitOf }: LandedWork) {
  const contents = await contentsOf(repository, groups.map(patchesOf), content);
  const pending = groups.filter((_, at) => contents.commits[at]?.length);
  if (pending.length === 0) throw nothingLeft(workflow, contents.leftOut);
  const whole = commitOf({ topic: sharedTopic(workflow, pending), patches: groups.flatMap(({ patches }) => patches) });
  return { whole, unitsLeft: pending.length };
}

async function wantedCommits(work: LandedWork, each?: boolean, message?: string): Promise<WantedCommit[]> {
  const { groups, patchesOf, commitOf } = work;
  if (each) return groups.map(commitOf);
  if (message) return [{ message, patches: groups.flatMap(patchesOf) }];
  return [(await singleCommit(work)).whole];
}

function nothingLeft(workflow: Workflow, leftOut: { path: string }[]): Refusal {
  if (leftOut.length === 0) return nothingToCommit(workflow, "Baton's changes are already committed");
  const paths = listed(leftOut.map(({ path }) => path));
  return nothingToCommit(workflow, `the changes to ${paths} are discarded, ignored or in another repository`);
}

function nothingToCommit({ attempts }: Workflow, why: string): Refusal {
  const undone = new Set(attempts.filter(({ landed, undone: how }) => landed && how).map(({ task }) => task));
  const undo = ` Baton commits no Undo: if you had committed ${listed([...undone])}, commit its removal with Git.`;
  return new Refusal(`Nothing to commit: ${why}.${undone.size > 0 ? undo : ''}`);
}

/** What a front end needs to offer a commit. It refuses whatever `commit` would refuse before it starts. */
export const previewCommit = action(
  onBranch,
  async (engine, { id, branch }) => {
    const work = await landedWork(engine, id, branch);
    const { whole, unitsLeft } = await singleCommit(work);
    return { branch: (await work.repository.branch()) ?? null, message: whole.message, units: unitsLeft };
  },
  SLOW_CHANGE,
);

/** Commits what a workflow has landed, and nothing else. */
export const commit = action(
  { ...onBranch, each: z.boolean().optional(), message: words.optional() },
  async (engine, { id, branch, each, message }) => {
    if (each && message) throw new InputError('A message is for one commit, so it cannot go with one for each unit.');
    const work = await landedWork(engine, id, branch);
    const { repository, content } = work;
    const wanted = await wantedCommits(work, each, message);
    return untilStopped(engine, id, async (run) => {
      const landed = await LandedFiles.of(run);
      const made = await commitPatches(repository, wanted, { content, branch }).catch(async (error: unknown) => {
        throw withHookEdits(error, await landed.changedSince());
      });
      if (made.commits.length === 0) throw nothingLeft(run.workflow, made.left_out);

      const changed = await landed.changedSince();
      if (changed.length === 0) return { id, ...made, changed_by_hooks: [], failed_proofs: [] };
      await landed.adopt(changed, repository);
      return { id, ...made, changed_by_hooks: changed, failed_proofs: await proveAfterHooks(run) };
    });
  },
  SLOW_CHANGE,
);

/** Returns the units whose proofs fail now. */
async function proveAfterHooks(run: RunContext): Promise<string[]> {
  await reproveAll(run).catch((error: unknown) => {
    const outcome = 'The commit was made. A hook changed its files, and the proofs could not be run again.';
    throw new Refusal(`${outcome} ${messageOf(error)}`);
  });
  const failed = provableUnits(run.workflow).filter(({ proof }) => proof && proof.verdict !== 'holds');
  return failed.map(({ spec }) => spec.unit);
}

/** Some hooks reformat a file and then refuse, so that the user stages it again. Baton would stage its own version. */
function withHookEdits(error: unknown, changed: string[]): unknown {
  if (!(error instanceof Refusal) || changed.length === 0) return error;
  return new Refusal(
    `${error.message}\nA commit hook changed ${listed(changed, 10)} in your folder. ` +
      'Baton commits only what it landed, so commit those files with Git yourself.',
  );
}
