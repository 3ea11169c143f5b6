// What checking a candidate takes, in a lane and in place alike.
import type { Lane } from '../../lanes/lane';
import type { PatchAnalysis } from '../../probes/analysis';
import type { Findings } from '../../workflow/checks';
import type { Candidate } from '../gates/candidate';
import type { Judged } from './judge';
import { editsOldTests, failingOldTests } from './old-tests';
import { keptRun } from './results';

export interface Checked {
  judged: Judged[];
  /** Tests that the patch edits or removes, and that its code would fail. */
  oldTests: Findings[];
}

/** The quick checks, and any slow one that the unit was added to mend. */
export function checksFor({ run, spec }: Pick<Candidate, 'run' | 'spec'>): string[] {
  const mended = spec.origin?.mends?.map(({ command }) => command) ?? [];
  const checks = run.workflow.checks.filter(({ pace, command }) => pace === 'quick' || mended.includes(command));
  return checks.map(({ command }) => command);
}

/** For a unit that mends a check: that check before the workflow broke it. */
export function runBeforeBreak({ run, spec }: Candidate, command: string) {
  if (!spec.origin?.mends?.some((findings) => findings.command === command)) return undefined;
  return keptRun(run, run.workflow.checks.find((check) => check.command === command)?.before);
}

/** `inLane` does some work in a lane that holds the candidate's code with the old tests. */
export async function failingOldTestsOf(
  candidate: Candidate,
  judged: Judged[],
  inLane: (analysis: PatchAnalysis, work: (lane: Lane) => Promise<Findings[]>) => Promise<Findings[]>,
): Promise<Findings[]> {
  // A fix that changes the failing test gets past a comparison with the tree just before it.
  const befores = judged.flatMap(({ before, now }) => runBeforeBreak(candidate, now.command) ?? before ?? []);
  if (!befores.some(({ mayRunTests }) => mayRunTests)) return [];
  const analysis = await candidate.analysis();
  if (!editsOldTests(analysis)) return [];
  const paths = candidate.patch.map(({ path }) => path);
  return inLane(analysis, (lane) => failingOldTests(candidate.run, lane, paths, befores));
}
