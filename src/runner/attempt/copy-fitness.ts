// What a plain copy cannot do, found before an agent is paid to fail in one.
import { managerBoundToFolder } from '../../lanes/copies/managed-environments';
import { entersRealFolder, hoistedDependencies, installsOutside } from '../../lanes/copies/outside-needs';
import type { Lane } from '../../lanes/lane';
import { commandsOf, isWriter, type UnitSpec } from '../../workflow/plan';
import { failedRunOf } from '../../workflow/proof-status';
import type { CopyProblem } from '../../workflow/reasons';
import type { UnitState } from '../../workflow/state';
import { Obstructed } from '../project/obstructed';
import type { RunContext } from '../run-context';

const needsInPlace = (problem: CopyProblem) => new Obstructed({ kind: 'needs_in_place', problem });

/** Before any command runs. `skipped` is what the lane was made without, each as "path (reason)". */
export async function refuseCommandsUnfitForCopy(run: RunContext, lane: Lane, spec: UnitSpec, skipped: string[]) {
  if (lane.isSealed) return;
  if (spec.setup !== undefined && installsOutside(spec.setup, run.project.root, run.env)) {
    throw needsInPlace({ kind: 'installs_outside', command: spec.setup });
  }
  const { root } = run.project;
  const checks = isWriter(spec) ? run.workflow.checks.map(({ command }) => command) : [];
  const commands = [...commandsOf(spec), ...checks];
  const entering = commands.find((command) => entersRealFolder(command, root));
  if (entering !== undefined) throw needsInPlace({ kind: 'enters_real_folder', command: entering });

  const real = {
    cwd: root,
    env: run.env,
    tag: run.engine.store.processTag(run.id, run.commandOwner),
    signal: run.signal,
  };
  const manager = await managerBoundToFolder(commands, spec.setup, real);
  if (manager !== undefined) throw needsInPlace({ kind: 'environment_outside', manager });

  const words = commandsOf(spec).flatMap((command) => command.replaceAll('\\', '/').split(/[\s"'=;&|()]+/));
  for (const entry of skipped) {
    const path = entry.slice(0, entry.lastIndexOf(' ('));
    const isNamed = words.some((word) => `${word.replace(/^\.\//, '')}/`.startsWith(`${path}/`));
    if (isNamed) throw needsInPlace({ kind: 'left_out', entry });
  }
}

/** After the proof has run on the old code, where it may have failed for want of what only the real folder has. */
export function refuseProofUnfitForCopy(run: RunContext, lane: Lane, { baseline }: UnitState): void {
  const failed = failedRunOf(baseline);
  if (lane.isSealed || !failed) return;
  const output = run.outputOf(failed);
  const isNamed = (name: string) => ["'", '"', ': '].some((before) => output.includes(before + name));
  const complainsOfMissing = /cannot find|not found|failed to resolve|not recognized/i.test(output);
  const missed = complainsOfMissing ? hoistedDependencies(run.project.root).find(isNamed) : undefined;
  if (missed !== undefined) throw needsInPlace({ kind: 'installed_above', name: missed });
  if (/not a git repository/i.test(output) && run.workflow.branch) throw needsInPlace({ kind: 'repository_above' });
}
