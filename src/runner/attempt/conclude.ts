import { parseUnitsValue } from '../../formats/baton-plan';
import type { Changes } from '../../lanes/workspace';
import { analysisOf, handOffsAfter, whyGivenBack } from '../../playbook/hand-offs';
import { adoptRefinement, adoptSplit } from '../../playbook/planning';
import { planIn } from '../../playbook/result';
import { BatonError, InputError, messageOf } from '../../workflow/errors';
import type { Ending, WorkflowEvent } from '../../workflow/events';
import { isWriter } from '../../workflow/plan';
import { unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { landedInOrder } from '../../workflow/changes';
import { clip, listed, oneLine } from '../../workflow/words';
import { NO_CHANGES, loadChanges, recaptured, sortByScope, storeChanges } from './capture';
import { checkCitations } from '../gates/citations';
import { STOPPED, failed, held, outOfScope } from '../endings';
import type { Prepared } from './prepare';
import type { RunContext } from '../run-context';
import { verifyAndLand } from '../gates/gates';

interface Evidence {
  /** The agent's final message. */
  message: string;
  /** Known only to the process that prepared the attempt. */
  prepared?: Prepared;
  /** Changes in the real folder that the user says are their own. */
  usersOwn?: (path: string) => boolean;
}

/** Ends an attempt whose agent has ended, by what Baton itself sees. Every way of finishing a unit comes through here. */
export async function judge(run: RunContext, attempt: Attempt, evidence: Evidence): Promise<void> {
  let ending: Ending;
  try {
    ending = await verdictOn(run, attempt, evidence);
  } catch (error) {
    const reason = `Its work could not be judged: ${clip(oneLine(messageOf(error)), 500)}`;
    ending = run.signal.aborted && attempt.capture ? { ...STOPPED, unjudged: true } : held({ kind: 'trouble', reason });
  }
  await run.journal.change((workflow) => conclude(run, workflow, attempt, ending, evidence.message));
}

async function verdictOn(run: RunContext, attempt: Attempt, evidence: Evidence): Promise<Ending> {
  const { spec } = unitOf(run.workflow, attempt.task);
  const { cutShort, unspent, result, resultProblem } = attempt.agent ?? {};
  if (unspent && cutShort) return cutShort;

  const fresh = attempt.capture ? undefined : await capture(run, attempt, evidence);
  if (cutShort) return cutShort;
  const changes = fresh ?? (await resorted(run, attempt));

  if (result && result.status !== 'done' && !attempt.accepted) {
    const reason = whyGivenBack(result);
    return result.status === 'blocked' ? held({ kind: 'agent', reason }) : { outcome: 'handed_off', reason };
  }
  const inPlace = attempt.place.kind === 'in_place';
  const beyond = [...changes.outside, ...changes.strays].map((change) => change.path);
  // What an evidence-only unit does in a lane goes nowhere.
  if (changes.outside.length > 0 && (isWriter(spec) || inPlace))
    return outOfScope('Files outside the scope were changed', beyond);

  if (!isWriter(spec)) {
    if (!result) return failed(resultProblem ?? 'The agent gave no result.');
    const { groundless, badCitations = [] } = attempt.capture ?? {};
    if (groundless) return failed(`None of the files that it cites exists: ${listed(badCitations)}.`);
  } else if (changes.patch.length === 0 && !attempt.accepted) {
    // Accepted work is empty where the user merged it by hand, and then its proof decides.
    if (beyond.length > 0) return outOfScope('The only changes are new files outside the scope', beyond);
    return failed(`The agent changed nothing in the scope.${result ? '' : ` ${resultProblem ?? ''}`}`.trim());
  }
  return verifyAndLand(run, attempt, changes, fresh && evidence.prepared?.copied);
}

/** Not cut short by Stop: what has been paid for is kept first. */
async function capture(run: RunContext, attempt: Attempt, { prepared, usersOwn }: Evidence): Promise<Changes> {
  const { scope } = unitOf(run.workflow, attempt.task).spec;
  const workspace = run.workspace(attempt.place);
  const seen =
    attempt.place.kind === 'read_only' ? NO_CHANGES : await workspace.capture({ scope, content: run.content });
  const unitsOwn = (patch: Changes['patch']) => patch.filter((change) => !usersOwn?.(change.path));
  const changes = {
    ...seen,
    patch: unitsOwn(seen.patch),
    outside: unitsOwn(seen.outside),
    strays: unitsOwn(seen.strays),
  };
  const wasChanged = (path: string) =>
    changes.patch.some((change) => change.path === path) ||
    landedInOrder([...run.workflow.units.values()]).some(({ files }) => files.includes(path));
  const { bad, groundless } = checkCitations(workspace.path, attempt.agent?.result, wasChanged);
  const notes = {
    skipped: prepared?.skipped.length ? prepared.skipped.slice(0, 20) : undefined,
    badCitations: bad.length > 0 ? bad : undefined,
    groundless: groundless || undefined,
  };
  await run.journal.record({
    type: 'captured',
    attempt: attempt.id,
    capture: { ...storeChanges(run, changes), ...notes },
  });
  return changes;
}

/** Kept changes, sorted by the scope as it is now, since the user may have widened it. */
async function resorted(run: RunContext, attempt: Attempt): Promise<Changes> {
  const changes = sortByScope(run, loadChanges(run, attempt), unitOf(run.workflow, attempt.task).spec.scope);
  await run.journal.record(recaptured(run, attempt, changes));
  return changes;
}

/** The attempt's end and all that the playbook makes of it, as one change. */
function conclude(
  run: RunContext,
  workflow: Workflow,
  attempt: Attempt,
  ending: Ending,
  message: string,
): WorkflowEvent[] {
  const unit = unitOf(workflow, attempt.task);
  const result = attempt.agent?.result;
  const end = (how: Ending, ...more: WorkflowEvent[]): WorkflowEvent[] => [
    { type: 'attempt_ended', attempt: attempt.id, ...how },
    ...more,
  ];
  if (attempt.end) return [];
  if (!result || workflow.status === 'aborted') return end(ending);

  if (ending.outcome === 'handed_off') {
    const analysis = analysisOf(workflow, unit, result, run.playbook.rules);
    return analysis ? end(ending, analysis) : end(held({ kind: 'agent', reason: whyGivenBack(result) }));
  }
  if (ending.outcome !== 'done') return end(ending);
  if (unit.spec.origin?.revises === undefined)
    return end(ending, ...handOffsAfter(workflow, unit, result, run.playbook.rules));
  try {
    return end(ending, ...revision(run, workflow, unitOf(workflow, unit.spec.origin.revises), message));
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return end(failed(`The units that it proposed were refused: ${oneLine(error.message)}`));
  }
}

/** What an analyst made of a unit that was given back: nothing, a rewrite or a split. */
function revision(
  run: RunContext,
  workflow: Workflow,
  { spec, resolution }: UnitState,
  message: string,
): WorkflowEvent[] {
  const parsed = parseUnitsValue(planIn(message, run.mask)?.units ?? []);
  if ('problems' in parsed) throw new InputError(parsed.problems.join('\n'));
  if (parsed.units.length === 0 || resolution) return [];
  return parsed.units.length === 1
    ? adoptRefinement(workflow, [spec.unit], parsed.units, run.playbook)
    : adoptSplit(workflow, spec.unit, parsed.units, run.playbook);
}
