// An attempt's life. Starting one, resuming after a crash, judging accepted work and finishing an inline unit all go
// through `advance`.
import { hasCode, messageOf } from '../../workflow/errors';
import type { Reason } from '../../workflow/reasons';
import type { Phase } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { judgeCandidate } from '../gates/gates';
import { whileNoSetupRuns } from '../project/setup-lock';
import type { RunContext } from '../run-context';
import { awaitExit } from './agent-call';
import { captureWork } from './capture';
import { endAttempt } from './conclude';
import { adoptAnswer } from './job';
import { finishLanding, landCandidate } from './land';
import { startWork } from './start';

/** Takes an attempt to its end, from whichever phase it is in. Inline work that is refused goes back to its caller. */
export async function carryOut(run: RunContext, id: number): Promise<void> {
  let previous: Phase | undefined;
  for (let { phase } = run.attempt(id); phase !== 'ended'; { phase } = run.attempt(id)) {
    try {
      await advance(run, id, previous);
    } catch (error) {
      await run.line.leave(id, 'not_landed');
      throw error;
    }
    await leaveLineUnlessNext(run, id);
    if (run.attempt(id).refusal) return;
    previous = phase;
  }
}

/** A patch keeps its place in the landing line only from its checks to its landing. */
async function leaveLineUnlessNext(run: RunContext, id: number): Promise<void> {
  const { phase } = run.attempt(id);
  if (phase !== 'verified') await run.line.leave(id, phase === 'landed' ? 'landed' : 'not_landed');
}

/**
 * Takes an attempt one phase on. `previous` is the phase that this process has just taken it through. Without one,
 * anything may have happened to its agent, its lane and the real folder since the journal was last written.
 */
export async function advance(run: RunContext, id: number, previous?: Phase): Promise<void> {
  const { phase, isJob } = run.attempt(id);
  switch (phase) {
    case 'claimed':
      return startWork(run, id);
    case 'running':
      return awaitExit(run, id, previous === 'claimed' ? 'watched' : 'adopted');
    case 'exited':
      return isJob ? adoptAnswer(run, id) : endOnError(run, id, captureWork(run, id));
    case 'captured': {
      const lane = previous === 'exited' ? 'as_agent_left_it' : 'unknown';
      const judging = whileNoSetupRuns(run, () => judgeCandidate(run, id, lane));
      return endOnError(run, id, judging);
    }
    case 'verified':
      if (previous === 'captured') return endOnError(run, id, landCandidate(run, id));
      await run.journal.record({ type: 'candidate_outdated', attempt: id, by: 'restart' });
      return;
    case 'landed':
      return endOnError(run, id, finishLanding(run, id, previous === 'verified' ? 'just_now' : 'earlier'));
    case 'ended':
      return;
  }
}

async function endOnError(run: RunContext, id: number, step: Promise<void>): Promise<void> {
  try {
    await step;
  } catch (error) {
    const isCaptured = run.attempt(id).capture !== undefined;
    // The only copy of the work is in its lane, which an open attempt keeps until there is room again.
    if (!isCaptured && hasCode(error, 'ENOSPC', 'EDQUOT') && run.workflow.phase !== 'aborted') throw error;
    const reason: Reason =
      isCaptured && run.signal.aborted
        ? { kind: 'stopped' }
        : { kind: 'not_judged', error: clip(oneLine(messageOf(error)), 500) };
    await endAttempt(run, id, reason);
  }
}
