// What the checks say before the work, and how long they take.
import { knownDurations, noteDuration } from '../../checks/durations';
import type { Workspace } from '../../lanes/workspace';
import { slowCheckMs } from '../../playbook/checks';
import { commandName } from '../../view/checks';
import { hasWorkLeftInPlace } from '../../workflow/changes';
import type { CheckResult } from '../../workflow/checks';
import type { Attempt, Workflow } from '../../workflow/state';
import { askIfNetworkIsNeeded } from '../project/network';
import type { RunContext } from '../run-context';
import { runCheckIn } from './execute';
import { checksFor } from './of-candidate';
import { keptResultOf, knownRun } from './results';

const untried = ({ checks }: Workflow) => checks.filter(({ pace, before }) => pace === 'quick' && !before);

/** Runs the checks before a writer starts, where that is needed. Says whether any ran in its workspace. */
export async function takeCheckBaselines(run: RunContext, attempt: Attempt): Promise<boolean> {
  const workspace = run.workspace(attempt.place);
  if (attempt.place.kind === 'in_place') return takeInPlace(run, attempt, workspace);
  return tryNewChecks(run, () => Promise.resolve(workspace));
}

/**
 * Resolves when every check is known to be quick or slow. One workspace does that for all: `open` gives one that holds
 * the folder as it is. Says whether it was used.
 */
export async function tryNewChecks(run: RunContext, open: () => Promise<Workspace>): Promise<boolean> {
  const { knownRuns } = run;
  while (knownRuns.firstRun) await Promise.allSettled([knownRuns.firstRun]);
  if (untried(run.workflow).length === 0) return false;
  knownRuns.firstRun = open()
    .then((workspace) => tryEach(run, workspace))
    .finally(() => (knownRuns.firstRun = undefined));
  await knownRuns.firstRun;
  return true;
}

async function tryEach(run: RunContext, workspace: Workspace): Promise<void> {
  const tree = await run.line.folderTree();
  const stamp = run.line.folderStamp;
  const slowMs = slowCheckMs(run.workflow);
  // A project that cannot run from a copy has no other chance to see a slow check before the work.
  const stopsSlowOnes = !run.workflow.approval?.request.options.inPlace;
  const durations = knownDurations(run.project.folder);
  for (const { command } of untried(run.workflow)) {
    if (stopsSlowOnes && (durations.get(command) ?? 0) >= slowMs) {
      await run.journal.record({ type: 'check_found_slow', command });
      continue;
    }
    run.engine.notify?.(`Running ${commandName(command)} before the work`);
    const timeoutMs = stopsSlowOnes ? slowMs : undefined;
    const ran = await runCheckIn(run, workspace, command, { timeoutMs, company: 'none_if_it_fails' });
    const isSlow = ran.ms >= slowMs;
    if (isSlow) {
      await noteDuration(run.project.folder, command, ran.ms);
      await run.journal.record({ type: 'check_found_slow', command });
      if (ran.status === 'error') continue;
    }
    if (ran.status === 'fails' && !isSlow) await askIfNetworkIsNeeded(run, workspace, command);
    run.knownRuns.set(tree, command, ran);
    await run.journal.record({ type: 'checks_ran', when: 'before', results: [keptResultOf(run, ran, stamp)] });
  }
}

/** In place, the tree before the work is gone once the agent starts. A later attempt goes on from the first one's edits. */
async function takeInPlace(run: RunContext, { id, task }: Attempt, workspace: Workspace): Promise<boolean> {
  const commands = () => checksFor({ run, spec: run.unit(task).spec });
  if (commands().length === 0) return false;
  const hasEditsInFolder = hasWorkLeftInPlace(run.unit(task));
  const earlier = run.unit(task).attempts.findLast(({ checksBefore }) => checksBefore)?.checksBefore;
  if (hasEditsInFolder) {
    await run.journal.record({ type: 'checked_before', attempt: id, results: earlier ?? [] });
    return false;
  }

  const tree = await run.line.folderTree();
  await tryNewChecks(run, () => Promise.resolve(workspace));
  const results: CheckResult[] = [];
  for (const command of commands()) {
    const ran = (await knownRun(run, tree, command)) ?? (await runCheckIn(run, workspace, command));
    results.push(keptResultOf(run, ran, run.line.folderStamp));
  }
  await run.journal.record({ type: 'checked_before', attempt: id, results });
  return true;
}
