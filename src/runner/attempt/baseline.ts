// A baseline is a proof's verdict on the code before the work.
import type { Workspace } from '../../lanes/workspace';
import { hasWorkLeftInPlace } from '../../workflow/changes';
import { splitAncestors } from '../../workflow/edits';
import type { ProofRun } from '../../workflow/events';
import { commandsOf, hasSameCommands, type UnitSpec } from '../../workflow/plan';
import { unitOf, type Attempt } from '../../workflow/state';
import { runSetup } from '../commands/execute';
import { proofLimitMs, prove, timedOutIn } from '../commands/proofs';
import { askIfProofNeedsNetwork } from '../project/network';
import type { RunContext } from '../run-context';

/** Takes the unit's baseline, and those still missing of the units that it was split from. Says whether it took any. */
export async function takeBaselines(run: RunContext, attempt: Attempt): Promise<boolean> {
  const { workflow } = run;
  const unit = unitOf(workflow, attempt.task);
  // In place, the folder may hold an earlier attempt's edits, and is then no longer the old code.
  const seesOldCode = attempt.place.kind === 'lane' || !hasWorkLeftInPlace(unit);
  const isApproved = (spec: UnitSpec) => commandsOf(spec).every((command) => workflow.approval?.commands.has(command));
  const taken = new Map<UnitSpec, ProofRun>();
  for (const { spec, baseline } of [unit, ...splitAncestors(workflow, unit.spec)]) {
    const isWanted = !baseline || (spec === unit.spec && seesOldCode);
    if (!isWanted || !spec.proof?.positive || !isApproved(spec)) continue;
    taken.set(spec, await baselineOf(run, spec, run.workspace(attempt.place)));
  }
  // The proof of a split unit can be edited while its parts run.
  await run.journal.change((latest) =>
    [...taken]
      .filter(([spec]) => hasSameCommands(spec, unitOf(latest, spec.unit).spec))
      .map(([{ unit: id }, proof]) => ({ type: 'baseline_taken', unit: id, run: proof })),
  );
  return taken.size > 0;
}

/** A proof that fails only for want of its setup, or of a warm cache, would make any patch look proved. */
async function baselineOf(run: RunContext, { setup, proof }: UnitSpec, workspace: Workspace): Promise<ProofRun> {
  // The setup may itself fail before the work, and then so does the proof.
  if (setup !== undefined) await runSetup(run, workspace, setup);
  const first = await prove(run, proof, workspace);
  if (first.positive) await askIfProofNeedsNetwork(run, workspace, first.positive);
  return timedOutIn(first, proofLimitMs(run)) ? prove(run, proof, workspace) : first;
}
