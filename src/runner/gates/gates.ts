// From `captured` to `verified`: a candidate goes through the gates.
import { asReplyOnly } from '../../playbook/follow-up';
import { attemptOf } from '../../workflow/state';
import { endAttempt } from '../attempt/conclude';
import type { RunContext } from '../run-context';
import { Candidate, type LaneState } from './candidate';
import { checksNoWorse } from './checks';
import type { Gate, Verdict } from './gate';
import { agentFinished } from './agent-finished';
import { onItsBranch } from './branch';
import { stayedInLane } from './stayed-in-lane';
import { merges } from './merges';
import { notesRead } from './notes-read';
import { failsOnOldCode } from './old-code';
import { patchReviewed } from './patch-review';
import { behaviourPreserved } from './preserved';
import { proofNoticesProbes } from './probes';
import { proofHolds } from './proof';
import { isRealChange } from './real-change';
import { staysInScope } from './scope';
import { proofSeesLane } from './sees-lane';
import { isSelfContained } from './self-contained';
import { hasSubstance } from './substance';

/** In order: the cheap questions first, and the one for the user last. */
const GATES: Gate[] = [
  notesRead,
  agentFinished,
  onItsBranch,
  staysInScope,
  stayedInLane,
  hasSubstance,
  merges,
  proofHolds,
  proofSeesLane,
  isSelfContained,
  isRealChange,
  proofNoticesProbes,
  behaviourPreserved,
  failsOnOldCode,
  // This one holds up the patches behind it until it has landed, so nothing slow may follow it.
  checksNoWorse,
  patchReviewed,
];

export async function judgeCandidate(run: RunContext, id: number, lane: LaneState): Promise<void> {
  const cutShort = run.attempt(id).agent?.cutShort;
  if (cutShort) return endAttempt(run, id, cutShort);

  await run.journal.change((workflow) => asReplyOnly(workflow, attemptOf(workflow, id)));
  const candidate = await Candidate.of(run, id, lane);
  for (const gate of GATES) {
    const verdict = afterWaivers(await gate(candidate), candidate);
    if (verdict.answer === 'fail' || verdict.answer === 'hold') return endAttempt(run, id, verdict.reason);
    if (verdict.answer === 'inconclusive')
      await run.journal.record({ type: 'doubt_raised', attempt: id, doubt: verdict.doubt });
  }
  const { toWrite, scopeStamp } = candidate;
  const { weakenedTests } = await candidate.analysis();
  await run.journal.record({
    type: 'verified',
    attempt: id,
    patch: run.content.putPatch(toWrite),
    scopeStamp,
    weakenedTests: weakenedTests.length > 0 ? weakenedTests : undefined,
  });
}

function afterWaivers(verdict: Verdict, { attempt }: Candidate): Verdict {
  if (verdict.answer !== 'hold' || !attempt.waived.includes(verdict.reason.kind)) return verdict;
  return verdict.ifWaived ?? verdict;
}
