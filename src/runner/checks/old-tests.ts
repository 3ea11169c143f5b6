// A patch may change a test so that it passes. Only a reviewer can tell whether it was right to.
import { compareRuns } from '../../checks/comparing/compare';
import type { CheckRun } from '../../checks/run-check';
import type { Lane } from '../../lanes/lane';
import type { PatchAnalysis } from '../../probes/analysis';
import type { Findings } from '../../workflow/checks';
import type { RunContext } from '../run-context';
import { runCheckIn } from './execute';
import { changeIn } from './judge';
import { MOST_FAILURES } from './results';

export function editsOldTests({ files }: PatchAnalysis): boolean {
  return files.some(({ changesTests, change }) => changesTests && change.before !== null);
}

/** The tests that newly fail in a lane which holds the new code with the old tests. */
export async function failingOldTests(
  run: RunContext,
  lane: Lane,
  paths: string[],
  befores: CheckRun[],
): Promise<Findings[]> {
  const found: Findings[] = [];
  for (const before of befores.filter(({ mayRunTests }) => mayRunTests)) {
    const { command } = before;
    const withOldTests = await runCheckIn(run, lane, command, { company: 'none_if_it_fails' });
    const comparison = compareRuns(before, withOldTests, changeIn(lane.path, paths));
    if (comparison.verdict === 'worse') found.push({ command, failures: comparison.failures.slice(0, MOST_FAILURES) });
  }
  return found;
}
