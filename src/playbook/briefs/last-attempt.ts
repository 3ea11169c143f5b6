import type { UnitState } from '../../workflow/state';
import { clipStart, listed } from '../../workflow/words';
import { fenced, paragraphs } from '../template';
import type { BriefFacts } from './facts';

const MOST_OUTPUT = 4_000;

export function lastAttempt(unit: UnitState, facts: BriefFacts): string {
  const last = unit.attempts.findLast((attempt) => attempt.end && attempt.end.outcome !== 'interrupted');
  // A unit that was done and is being done again failed a later proof, not its own attempt.
  const [proof, reason] =
    last?.end?.outcome === 'done' ? [unit.proof, unit.proof?.reason] : [last?.proof, last?.end?.reason];
  const failed = proof?.verdict === 'holds' ? undefined : (proof?.negative ?? proof?.positive ?? last?.setup);
  const { carried = [] } = facts;
  return paragraphs(
    reason && `It did not succeed. ${reason}`,
    reason &&
      failed?.log &&
      `\`${failed.command}\` printed:\n${fenced(clipStart(facts.outputOf(failed), MOST_OUTPUT))}`,
    carried.length > 0 &&
      `Earlier work on this unit is already in your folder. Check it, and go on from there: ${listed(carried, 50)}`,
  );
}
