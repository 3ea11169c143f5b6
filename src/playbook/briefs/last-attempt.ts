import { untestedText } from '../../workflow/probes';
import { failureOf } from '../../workflow/proof-status';
import type { UnitState } from '../../workflow/state';
import { clipStart, listed } from '../../workflow/words';
import { bullets, fenced, paragraphs } from '../template';
import { checksFeedback } from './check-failures';
import type { BriefFacts } from './facts';

const MOST_OUTPUT = 4_000;

export function lastAttempt(unit: UnitState, facts: BriefFacts): string {
  const last = unit.attempts.findLast(({ end, agent }) => end && end.outcome !== 'interrupted' && !agent?.unspent);
  // A unit that was done and is being done again failed a later proof, not its own attempt.
  const proof = last?.end?.outcome === 'done' ? unit.proof : last?.proof;
  const failure = proof && failureOf(proof);
  const cause = last?.end?.reason ?? (failure && ({ kind: 'proof_failed', failure } as const));
  const reason = cause && facts.reasonText(cause);
  const failed = failure && proof[failure.part];
  const dropped = last?.place.kind === 'lane' ? (last.capture?.ignored?.files ?? []) : [];
  const { carried = [] } = facts;
  return paragraphs(
    reason && `It did not succeed. ${reason}`,
    reason &&
      failed?.log &&
      `\`${failed.command}\` printed:\n${fenced(clipStart(facts.outputOf(failed), MOST_OUTPUT))}`,
    dropped.length > 0 &&
      `These changes were dropped before the proof, because the files are ignored and the scope does not name them: ${listed(dropped, 20)}`,
    cause?.kind === 'probes_unnoticed' &&
      `Add tests that the proof runs and that would fail on these. Test what the code does, not how it is written:\n${bullets(cause.untested.map(untestedText))}`,
    last && checksFeedback(last),
    carried.length > 0 &&
      `Earlier work on this unit is already in your folder. Check it, and go on from there: ${listed(carried, 50)}`,
  );
}
