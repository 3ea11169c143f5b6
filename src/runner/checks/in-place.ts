// Checking work that was done in the real folder, against what the checks said when the unit was claimed.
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
  const change = changeIn(
    folder.path,
    patch.map(({ path }) => path),
  );
  const judged: Judged[] = [];
  for (const command of checksFor(candidate)) {
    const before = keptRun(
      run,
      attempt.checksBefore?.find((result) => result.command === command),
    );
    const runOnce = () => runCheckIn(run, folder, command);
    const now = await runOnce();
    if (before) judged.push(await judge(before, now, change, runOnce));
    else
      judged.push({
        now,
        comparison:
          now.status === 'passes' ? { verdict: 'no_worse' } : { verdict: 'not_judged', doubt: 'not_run_before' },
      });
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
