// The checks on the user's folder as it is, with all that has landed.
import { noteDuration } from '../../checks/durations';
import type { CheckRun } from '../../checks/run-check';
import { fixesFor, type Blame } from '../../playbook/check-fixes';
import { hasChangedFolder, unapprovedChecks } from '../../playbook/checks';
import { analysePatch } from '../../probes/analysis';
import { codeSide } from '../../probes/sides';
import { netChanges } from '../../commits/replay';
import { commandName } from '../../view/checks';
import { newFailuresOf, type CheckState, type Findings } from '../../workflow/checks';
import type { WorkflowEvent } from '../../workflow/events';
import { runCheckIn } from '../checks/execute';
import { changeIn, judge, type Judged } from '../checks/judge';
import { editsOldTests, failingOldTests } from '../checks/old-tests';
import { keptResultOf, keptRun, knownRun } from '../checks/results';
import { recoverProject } from '../project/landing';
import { withFolderAsItIs, withSpareLane } from '../project/spare-lane';
import type { RunContext } from '../run-context';
import { blame } from './blame';
import { History } from './history';

/**
 * A run reuses what it has seen of this very tree, and adds a fix for what its patches broke.
 * The user's own `prove` runs every check, and adds no work.
 */
export async function recheck(run: RunContext, occasion: 'run' | 'prove'): Promise<void> {
  const { checks } = run.workflow;
  if (checks.length === 0 || !hasChangedFolder(run.workflow) || unapprovedChecks(run.workflow).length > 0) return;
  await recoverProject(run);
  const tree = await run.line.folderTree();
  const stamp = run.line.folderStamp;
  const history = new History(run);
  const change = changeIn(run.project.root, history.paths);
  const events: WorkflowEvent[] = [];
  const blames: Blame[] = [];

  for (const check of checks) {
    const { command } = check;
    const runAfresh = () => runOnFolder(run, check);
    const known = occasion === 'run' ? await knownRun(run, tree, command) : undefined;
    const now = known ?? (await runAfresh());
    const before = keptRun(run, check.before) ?? (leavesNoDoubt(now) ? undefined : await history.runWith(0, command));
    const judged: Judged = before
      ? await judge(before, now, change, runAfresh)
      : { now, comparison: { verdict: 'no_worse' } };

    const result = keptResultOf(run, judged.now, stamp, judged.comparison);
    if (before && !check.before)
      events.push({ type: 'checks_ran', when: 'before', results: [keptResultOf(run, before, '')] });
    const failures = newFailuresOf(result);
    if (failures.length > 0 && occasion === 'run') blames.push(...(await blame(history, judged.now, failures, change)));
    const isFirstLook = check.pace === 'slow' && !check.now && failures.length === 0;
    const oldTests = isFirstLook ? await tryOldTests(run, history, before ?? judged.now) : undefined;
    events.push({ type: 'checks_ran', when: 'now', results: [result], oldTests });
  }

  await run.journal.change((workflow) => {
    // An undo meanwhile has made all of this out of date.
    const isCurrent = new History(run).steps.length === history.steps.length;
    return isCurrent ? [...events, ...fixesFor(workflow, blames)] : [];
  });
}

async function runOnFolder(run: RunContext, { command, pace }: CheckState): Promise<CheckRun> {
  run.engine.notify?.(`Running ${commandName(command)} on the finished work`);
  const ran = await withFolderAsItIs(run, (workspace) => runCheckIn(run, workspace, command));
  // It may have been slow only while its caches were cold.
  if (pace === 'slow') await noteDuration(run.project.folder, command, ran.ms);
  return ran;
}

/** A slow check that passes with nothing skipped need not be run on the old code too. */
function leavesNoDoubt({ status, report: { tally } }: CheckRun): boolean {
  return status === 'passes' && (!tally || (tally.skipped === 0 && tally.passed > 0));
}

/** No patch was judged by a slow check, so all are tried against their old tests together. */
async function tryOldTests(run: RunContext, history: History, before: CheckRun): Promise<Findings[]> {
  if (!before.mayRunTests) return [];
  const { content } = run;
  const patch = netChanges(
    history.steps.map((step) => step.patch),
    content,
  );
  const analysis = await analysePatch(patch, { content, wasmFolder: run.engine.dist });
  if (!editsOldTests(analysis)) return [];
  return withSpareLane(run, async (lane) => {
    await lane.apply(codeSide(analysis, content), content, run.signal);
    return failingOldTests(run, lane, history.paths, [before]);
  });
}
