import { ignoredEdits } from '../../workflow/changes';
import { attemptsToBuildOn } from '../../workflow/kept-work';
import { untestedText } from '../../workflow/probes';
import { failedRunOf, failureOf } from '../../workflow/proof-status';
import type { UnitState } from '../../workflow/state';
import { clip, clipStart, listed } from '../../workflow/words';
import { bullets, fenced, paragraphs } from '../template';
import { checksFeedback } from './check-failures';
import type { BriefFacts } from './facts';

const MOST_OUTPUT = 4_000;

export function lastAttempt(unit: UnitState, facts: BriefFacts): string {
  const last = attemptsToBuildOn(unit).findLast(
    ({ end, agent }) => end && end.outcome !== 'interrupted' && !agent?.unspent,
  );
  // A unit that was done and is being done again failed a later proof, not its own attempt.
  const proof = last?.end?.outcome === 'done' ? unit.proof : last?.proof;
  const failure = proof && failureOf(proof);
  const cause = last?.end?.reason ?? (failure && ({ kind: 'proof_failed', failure } as const));
  const reason = cause && facts.reasonText(cause);
  const failed = failedRunOf(proof);
  const dropped = last?.place.kind === 'lane' ? ignoredEdits(last) : [];
  const diagnosis = reason && last?.end?.reason?.kind !== 'given_back' && last?.agent?.result?.uncertainty;
  const { carried = [] } = facts;
  return paragraphs(
    reason && `It did not succeed. ${reason}`,
    diagnosis && `Its agent said: ${clip(diagnosis, MOST_OUTPUT)}`,
    reason && failed?.log && `\`${failed.command}\` printed:\n${fenced(failingLines(facts.outputOf(failed)))}`,
    dropped.length > 0 &&
      `These changes were dropped before the proof, because the files are ignored and the scope does not name them: ${listed(dropped, 20)}`,
    cause?.kind === 'probes_unnoticed' &&
      `Add tests that the proof runs and that would fail on these. Test what the code does, not how it is written:\n${bullets(cause.untested.map(untestedText))}`,
    last && checksFeedback(last),
    carried.length > 0 &&
      `Earlier work on this unit is already in your folder. Check it, and go on from there: ${listed(carried, 50)}`,
  );
}

const NAMES_A_FAILURE = /\bnot ok\b|\bfail(s|ed|ing|ure)?\b|error|panicked|[✖✗✘×●]/i;

/** A long log is cut to its first failure, which many runners print early, and its end, which has the summary. */
function failingLines(output: string): string {
  if (output.length <= MOST_OUTPUT) return output;
  const end = clipStart(output, MOST_OUTPUT / 2);
  const earlier = output.slice(0, -end.length);
  const found = earlier.search(NAMES_A_FAILURE);
  if (found < 0) return clipStart(output, MOST_OUTPUT);
  return `${clip(earlier.slice(earlier.lastIndexOf('\n', found) + 1), MOST_OUTPUT / 2)}\n${end}`;
}
