import { rebase } from '../../lanes/merge/rebase';
import type { Changes } from '../../lanes/workspace';
import type { Ending, ProofRun, WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import { isWriter, type UnitSpec } from '../../workflow/plan';
import { unitOf, type Attempt, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { failed, held, outOfScope } from '../endings';
import { landAndRecord, provedOver, recoverProject } from '../project/landing';
import { executor, outcomeOf, prove } from '../commands/proofs';
import type { RunContext } from '../run-context';
import { isBlind, weaknessIn } from './strength';

// The user may save again while a merged result is being proved.
const MOST_MERGES = 5;

/**
 * Proves an attempt's changes and, if the proof holds, lands them. `copied` is the stamp of the real scope when the lane
 * was made; it is given only if the lane still holds just what the agent left. Otherwise the patch is laid on a new copy.
 */
export async function verifyAndLand(
  run: RunContext,
  attempt: Attempt,
  changes: Changes,
  copied?: string,
): Promise<Ending> {
  const { spec } = unitOf(run.workflow, attempt.task);
  if (!isWriter(spec) && !spec.proof?.positive) return { outcome: 'done' };

  let sawAll = false;
  for (let round = 0; !attempt.landed; round++) {
    if (round === MOST_MERGES)
      return held({
        kind: 'trouble',
        reason: 'Its files kept changing while it was being proved. Accept tries again.',
      });
    await recoverProject(run);
    const stamp = await run.observer().stamp(spec.scope);
    const staged = await stage(run, attempt, changes, round === 0 && stamp === copied);
    if ('outcome' in staged) return staged;
    const refused = await verify(run, attempt, spec, { ...changes, patch: staged });
    if (refused) return refused;
    if (!isWriter(spec)) return { outcome: 'done' };
    // A user who keeps typing in the scope does not hold the patch up. It lands, and is not green until proved again.
    sawAll = stamp === (await run.observer().stamp(spec.scope));
    await land(run, attempt, staged);
  }

  const print = sawAll && spec.proof?.positive ? await run.observer().fingerprint(spec.scope) : undefined;
  if (spec.setup !== undefined && attempt.place.kind === 'lane') {
    const setup = await executor(run, run.project.inPlace())(spec.setup);
    if (setup.exitCode !== 0)
      return held({
        kind: 'trouble',
        reason: `Its patch has landed, but in your folder ${outcomeOf(setup)} Retry runs only that again.`,
      });
    if (print && (await run.observer().hasChanged(spec.scope, print))) sawAll = false;
  }
  if (!spec.proof?.positive) return { outcome: 'done' };
  return sawAll ? { outcome: 'done', print } : { outcome: 'done', unseen: true };
}

/** Makes the lane hold exactly what would land, merged with whatever the user has changed since. */
async function stage(
  run: RunContext,
  { place, task }: Attempt,
  changes: Changes,
  asLeft: boolean,
): Promise<Patch | Ending> {
  if (place.kind !== 'lane') return changes.patch;
  const { content, signal } = run;
  const lane = run.project.lane(place.lane);
  const rebased = await rebase(run.project.root, changes.patch, content);
  if (rebased.kind === 'refused') return held({ kind: 'trouble', reason: rebased.reason });
  if (rebased.kind === 'conflict') {
    const { conflicts } = rebased;
    return held({
      kind: 'conflict',
      conflicts,
      reason: `Its changes conflict with edits made meanwhile to ${listed(conflicts.map(({ path }) => path))}.`,
    });
  }
  // An evidence-only unit's edits, which never land, must not help its proof either.
  if (asLeft && rebased.kind === 'clean' && changes.outside.length === 0) {
    await lane.prepareProof(changes, { scope: unitOf(run.workflow, task).spec.scope, content, signal });
  } else {
    await lane.sync(signal);
    await lane.apply(rebased.patch, content, signal);
  }
  return rebased.patch;
}

/** Runs setup and the proof, and records them. Says why the work may not land, if it may not. */
async function verify(
  run: RunContext,
  attempt: Attempt,
  spec: UnitSpec,
  changes: Changes,
): Promise<Ending | undefined> {
  const workspace = run.workspace(attempt.place);
  const setup = spec.setup === undefined ? undefined : await executor(run, workspace)(spec.setup);
  const proof: ProofRun =
    setup && setup.exitCode !== 0
      ? { verdict: 'error', reason: `The setup ${outcomeOf(setup)}` }
      : await prove(run, spec.proof, workspace);
  const holds = proof.verdict === 'holds';
  const blind = holds && (await isBlind(run, attempt, changes.patch));
  const weak = blind || (holds ? await weaknessIn(run, attempt, changes) : undefined);
  await run.journal.record({ type: 'verified', attempt: attempt.id, run: proof, setup, weak });

  if (!holds) {
    const strays = changes.strays.map((change) => change.path);
    const reason = proof.reason ?? 'The proof does not hold.';
    return strays.length > 0 && isWriter(spec)
      ? outOfScope(`${reason} It may need these new files outside the scope`, strays)
      : failed(reason);
  }
  if (attempt.accepted || attempt.place.kind !== 'lane' || !isWriter(spec)) return undefined;
  if (blind) return held({ kind: 'trouble', reason: `${blind} Retry it in place.` });
  return run.workflow.approval?.reviewPatches
    ? held({ kind: 'patch_review', reason: 'Its proof holds, and its patch waits for you to look at it.' })
    : undefined;
}

async function land(run: RunContext, attempt: Attempt, patch: Patch): Promise<void> {
  const ref = run.content.putPatch(patch);
  const landed = (workflow: Workflow, landing: string): WorkflowEvent[] => {
    const touched = provedOver(workflow, ref.files).flatMap((unit) => (unit.touched ? [] : unit.spec.unit));
    return [{ type: 'landed', attempt: attempt.id, landing, patch: ref, touched }];
  };
  run.signal.throwIfAborted();
  if (attempt.place.kind === 'lane') await landAndRecord(run, patch, landed);
  else await run.journal.change((workflow) => landed(workflow, `in-place-${attempt.id}`));
}
