import { compareRuns } from '../../checks/comparing/compare';
import { hasChangedFolder } from '../../playbook/checks';
import { failureKey, newFailuresOf, type CheckResult } from '../../workflow/checks';
import type { WorkflowEvent } from '../../workflow/events';
import { isWriter } from '../../workflow/plan';
import { checkInLane } from '../checks/in-lane';
import { checkInPlace } from '../checks/in-place';
import { changeIn, type Judged } from '../checks/judge';
import { checksFor, runBeforeBreak } from '../checks/of-candidate';
import { keptResultOf, checkResultOf } from '../checks/results';
import type { Candidate } from './candidate';
import { PASS, fail, type Gate } from './gate';

/** Are the project's own checks no worse with the patch? In a lane, this takes the patch's place in the landing line. */
export const checksNoWorse: Gate = async (candidate) => {
  const { run, spec, attempt } = candidate;
  if (!isWriter(spec) || checksFor(candidate).length === 0) return PASS;
  const { place } = attempt;
  const checked = await (place.kind === 'lane'
    ? checkInLane(candidate, run.project.lane(place.lane))
    : checkInPlace(candidate));
  const judged = checked.judged.map((each) => withFailuresToMend(candidate, each));
  if (judged.length === 0) return PASS;

  const results = await resultsOf(candidate, judged);
  await run.journal.record(...latestBaseline(candidate, judged), {
    type: 'checked',
    attempt: attempt.id,
    results,
    oldTests: checked.oldTests,
  });
  const worse = results.filter((result) => newFailuresOf(result).length > 0);
  return worse.length === 0 ? PASS : fail({ kind: 'checks_failed', checks: worse.map(briefly) });
};

/** For a unit that mends a check, no worse is not enough: the failures that it was added for must be gone. */
function withFailuresToMend(candidate: Candidate, judged: Judged): Judged {
  const { now, comparison } = judged;
  const unbroken = runBeforeBreak(candidate, now.command);
  if (!unbroken || comparison.verdict === 'worse') return judged;
  const toMend = candidate.spec.origin?.mends?.find(({ command }) => command === now.command)?.failures ?? [];
  const keys = new Set(toMend.map(failureKey));
  const overall = compareRuns(unbroken, now, changeIn(candidate.run.workspace(candidate.attempt.place).path, []));
  const failures =
    overall.verdict === 'worse' ? overall.failures.filter((failure) => keys.has(failureKey(failure))) : [];
  return failures.length > 0 ? { ...judged, comparison: { verdict: 'worse', failures } } : judged;
}

/** Inline work goes on in another process, which takes these runs as the next unit's "before". */
async function resultsOf({ run, attempt }: Candidate, judged: Judged[]): Promise<CheckResult[]> {
  if (attempt.place.kind === 'lane') return judged.map(({ now, comparison }) => checkResultOf(run, now, comparison));
  await run.line.folderTree();
  return judged.map(({ now, comparison }) => keptResultOf(run, now, run.line.folderStamp, comparison));
}

/** Until something lands, the project is the user's to change, and "before" follows it. */
function latestBaseline({ run, attempt }: Candidate, judged: Judged[]): WorkflowEvent[] {
  if (attempt.place.kind !== 'lane' || hasChangedFolder(run.workflow)) return [];
  const stamp = run.line.folderStamp;
  if (run.workflow.checks.every(({ before }) => !before || before.kept?.tree === stamp)) return [];
  return [
    {
      type: 'checks_ran',
      when: 'before',
      results: judged.flatMap(({ before }) => (before ? keptResultOf(run, before, stamp) : [])),
    },
  ];
}

function briefly(result: CheckResult) {
  const failures = newFailuresOf(result);
  const first = failures.slice(0, 3).map((failure) => ({ ...failure, detail: undefined }));
  return { command: result.command, failures: first, amount: failures.length + (result.unlistedFailures ?? 0) };
}
