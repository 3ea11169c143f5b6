// Checking work that was done in the real folder, against what the checks said when the unit was claimed.
import type { CheckRun } from '../../checks/run-check';
import { codeSide } from '../../probes/sides';
import type { Candidate } from '../gates/candidate';
import { withSpareLane } from '../project/spare-lane';
import { runCheckIn } from './execute';
import { changeIn, judge, type Judged } from './judge';
import { checksFor, failingOldTestsOf, type Checked } from './of-candidate';
import { keptRun } from './results';

export async function checkInPlace(candidate: Candidate): Promise<Checked> {
  const { run, attempt, patch } = candidate;
  const folder = run.project.inPlace();
  const paths = patch.map(({ path }) => path);
  const change = changeIn(folder.path, paths);
  const judged: Judged[] = [];
  for (const command of checksFor(candidate)) {
    const resultBefore = attempt.checksBefore?.find((result) => result.command === command);
    const before = keptRun(run, resultBefore);
    const runOnce = () => runCheckIn(run, folder, command);
    const now = await runOnce();
    judged.push(before ? await judge(before, now, change, runOnce) : judgeAlone(now));
  }
  if (judged.some(({ comparison }) => comparison.verdict === 'worse')) return { judged, oldTests: [] };

  const oldTests = await failingOldTestsOf(candidate, judged, (analysis, work) =>
    withSpareLane(run, async (lane) => {
      await lane.apply(codeSide(analysis, run.content), run.content, run.signal);
      return work(lane);
    }),
  );
  return { judged, oldTests };
}

/** With no run before the work to compare with, only a pass says anything. */
function judgeAlone(now: CheckRun): Judged {
  if (now.status === 'passes') return { now, comparison: { verdict: 'no_worse' } };
  return { now, comparison: { verdict: 'not_judged', doubt: 'not_run_before' } };
}
