import fs from 'node:fs';
import path from 'node:path';
import type { Change } from '../../checks/comparing/change';
import { compareRuns, confirmed } from '../../checks/comparing/compare';
import type { CheckRun } from '../../checks/run-check';
import { lstatIfPresent } from '../../lanes/disk/files';
import { pathProblem } from '../../lanes/merge/rebase';
import type { Comparison } from '../../workflow/checks';

/** A check's run on a changed tree, and how it compares. */
export interface Judged {
  before?: CheckRun;
  now: CheckRun;
  comparison: Comparison;
}

const LARGEST_SOURCE = 2 * 1024 * 1024;

/** Compares two runs. If the later is worse it is made again, so that a flaky test blames nobody. */
export async function judge(
  before: CheckRun,
  now: CheckRun,
  change: Change,
  runAgain: () => Promise<CheckRun>,
): Promise<Judged> {
  const first = compareRuns(before, now, change);
  if (first.verdict !== 'worse') return { before, now, comparison: first };
  const again = await runAgain();
  return { before, now: again, comparison: confirmed(first.failures, compareRuns(before, again, change)) };
}

/** A change to these paths, whose outcome lies in a folder. */
export function changeIn(folder: string, paths: string[]): Change {
  // The names come from a tool's report, and may be anything.
  const read = (name: string) => {
    const file = path.join(folder, name);
    const stats = pathProblem(name) ? undefined : lstatIfPresent(file);
    if (!stats) return undefined;
    return stats.isFile() && stats.size <= LARGEST_SOURCE ? fs.readFileSync(file, 'utf8') : '';
  };
  return { paths, read };
}
