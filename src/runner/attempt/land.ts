// From `verified` to `landed`, and from there to the end.
import type { WorkflowEvent } from '../../workflow/events';
import { composePatches, type Fingerprint } from '../../workflow/patch';
import { isWriter } from '../../workflow/plan';
import type { Workflow } from '../../workflow/state';
import { runSetup } from '../commands/execute';
import { otherBranch } from '../project/branch';
import { asOnlySetup } from '../project/setup-lock';
import { landAndRecord } from '../project/landing';
import type { RunContext } from '../run-context';
import { completeAttempt, endAttempt } from './conclude';
import { loadPatch } from './stored-changes';

// The user may save again while a merged result is being proved.
const MOST_MERGES = 5;

export async function landCandidate(run: RunContext, id: number): Promise<void> {
  const { task, place, verified, capture, merges } = run.attempt(id);
  const { spec } = run.unit(task);
  if (!isWriter(spec)) return completeAttempt(run, id);

  const patch = loadPatch(run, verified?.patch);
  const whole = run.content.putPatch(composePatches([loadPatch(run, capture?.mergedByHand), patch]));
  // A user who keeps typing in the scope does not hold the patch up. It lands, and is not green until proved again.
  const isScopeAsJudged = verified?.scopeStamp === (await run.observer().stamp(spec.scope));
  const landed = (workflow: Workflow, landing: string): WorkflowEvent[] => {
    // A change to any file may break a proof, in its unit's scope or not.
    const overtaken = [...workflow.units.values()].filter((unit) => unit.fingerprint && !unit.proofDue);
    const overtakes = overtaken.map((unit) => unit.spec.unit);
    const proofDue = isScopeAsJudged ? undefined : 'edited_meanwhile';
    return [{ type: 'landed', attempt: id, landing, patch: whole, proofDue, overtakes }];
  };
  run.signal.throwIfAborted();
  if (place.kind !== 'lane') {
    await run.journal.change((workflow) => landed(workflow, `in-place-${id}`));
    return;
  }

  const switched = await otherBranch(run);
  if (switched) return endAttempt(run, id, switched);
  if (await landAndRecord(run, patch, landed)) return;
  if (merges + 1 === MOST_MERGES) return endAttempt(run, id, { kind: 'files_kept_changing' });
  await run.journal.record({ type: 'candidate_outdated', attempt: id, by: 'edit' });
}

/** Runs the unit's setup in the real folder, and notes the state of the scope for which its proof holds. */
export async function finishLanding(run: RunContext, id: number, landedWhen: 'just_now' | 'earlier'): Promise<void> {
  const { task, place, proofDue } = run.attempt(id);
  const { scope, setup, proof } = run.unit(task).spec;
  let fingerprint: Fingerprint | undefined;
  if (proof?.positive && landedWhen === 'just_now' && !proofDue) fingerprint = await run.observer().fingerprint(scope);

  if (setup !== undefined && place.kind === 'lane') {
    const { command, exitCode, error } = await asOnlySetup(run, () => runSetup(run, run.project.inPlace(), setup));
    if (exitCode !== 0)
      return endAttempt(run, id, { kind: 'setup_failed_after_landing', setup: { command, exitCode, error } });
    if (fingerprint && (await run.observer().hasChanged(scope, fingerprint))) fingerprint = undefined;
  }
  if (!proof?.positive) return completeAttempt(run, id);
  return completeAttempt(run, id, fingerprint ? { fingerprint } : { proofDue: 'edited_meanwhile' });
}
