// A proof may go on holding only because a later unit has emptied its tests.
import { rebase } from '../../lanes/merge/rebase';
import { composePatches, invertPatch, type Patch } from '../../workflow/patch';
import { weakeningsIn } from '../../workflow/proof-tests';
import type { Doubt } from '../../workflow/reasons';
import type { UnitState } from '../../workflow/state';
import { setUpAndProve } from '../commands/proofs';
import { analyse, isSeenToFail, probe, proveWithoutCode } from '../evidence/experiments';
import { withSpareLane } from '../project/spare-lane';
import type { RunContext } from '../run-context';

/** Of these units, whose proofs hold, those whose tests no longer tell their work from its absence. */
export async function findGutted(run: RunContext, units: UnitState[]): Promise<Map<string, Doubt>> {
  const weakeningsOf = weakeningsIn(run.workflow);
  const gutted = new Map<string, Doubt>();
  for (const unit of units) {
    const weakenings = unit.doubts.length === 0 ? weakeningsOf(unit) : [];
    // A later unit may have good reason to change what a test expects, so the experiments decide.
    if (weakenings.length === 0 || (await isStillTested(run, unit))) continue;
    const paths = [...new Set(weakenings.flatMap((each) => each.paths))];
    gutted.set(unit.spec.unit, { kind: 'tests_gutted', by: weakenings.map((each) => each.unit), paths });
  }
  return gutted;
}

async function isStillTested(run: RunContext, unit: UnitState): Promise<boolean> {
  const { spec, isPreserved } = unit;
  const analysis = await analyse(run, spec, await workInFolder(run, unit));
  // Where tests were the work, the work itself was weakened.
  if (analysis.changes !== 'code') return false;
  // The tests stay as they are now, and only the code is taken away.
  const ofCode = { ...analysis, files: analysis.files.filter(({ kind }) => kind === 'code') };

  return withSpareLane(run, async (lane) => {
    const held = await setUpAndProve(run, spec, lane);
    if (held.verdict !== 'holds') return false;
    const subject = { run, spec, lane, analysis: ofCode, held };
    const { functions, tried, caught } = await probe(subject, 'first_catch');
    if (functions === 'unnoticed') return false;
    if (isPreserved) return caught > 0;
    // Without a new module any import fails, whatever the tests check.
    const isOnlyLoaded = tried > 0 && caught === 0 && (unit.probes?.caught ?? 0) > 0;
    return !isOnlyLoaded && isSeenToFail(await proveWithoutCode(subject));
  });
}

/** The unit's change as a patch that ends in the folder as it is now. */
async function workInFolder(run: RunContext, { landed }: UnitState): Promise<Patch> {
  const own = composePatches(landed.map((ref) => run.content.getPatch(ref)));
  const changes: Patch = [];
  for (const change of own) {
    const reversal = await rebase(run.project.root, invertPatch([change]), run.content);
    if ('patch' in reversal) changes.push(...invertPatch(reversal.patch));
    // Later work has changed the same lines, so it is counted in.
    if (reversal.kind === 'conflict')
      changes.push(...reversal.conflicts.map(({ yours }) => ({ ...change, after: yours })));
  }
  return changes;
}
