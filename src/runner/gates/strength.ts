import { invertPatch } from '../../workflow/patch';
import type { Attempt } from '../../workflow/state';
import { isCode } from '../../workflow/test-files';
import { runSetup } from '../commands/execute';
import { prove } from '../commands/proofs';
import type { RunContext } from '../run-context';
import { Occupancy } from '../scheduling/claims';
import { PASS, inconclusive, type Gate } from './gate';

const INSTALLED = /(^|\/)(node_modules|site-packages|vendor)\/[^.].*(?<!\.pyc)$/;

/** Does the proof test the change? This leaves the lane without the patch's code, so no later gate may use it. */
export const proofTestsChange: Gate = async ({ run, spec, unit, attempt, patch }) => {
  if (!spec.proof?.positive || unit.baseline?.verdict === 'holds' || unit.doubts.length > 0) return PASS;

  // In place nothing is undone, so the proof saw these edits.
  const edited = attempt.capture?.ignored?.files.filter((path) => INSTALLED.test(path)) ?? [];
  if (attempt.place.kind === 'in_place' && spec.setup === undefined && edited.length > 0)
    return inconclusive({ kind: 'dependencies_edited', paths: edited });

  const code = patch.filter(({ path }) => isCode(path));
  if (code.length === patch.length) {
    // A fix shares its owner's proof, which gets no better unless the fix changes the tests.
    const [ownersDoubt] = run.workflow.units.get(spec.origin?.fixes ?? '')?.doubts ?? [];
    return ownersDoubt ? inconclusive(ownersDoubt) : PASS;
  }
  // A unit whose whole scope is tests is meant to leave the code as it is.
  if (code.length === 0) return spec.scope.some(isCode) ? inconclusive({ kind: 'only_tests_changed' }) : PASS;

  const lane = await laneWithWork(run, attempt);
  await lane.apply(invertPatch(code), run.content, run.signal);
  // Applying a patch clears what commands have left, installed dependencies included.
  if (spec.setup !== undefined) await runSetup(run, lane, spec.setup);
  const withoutCode = await prove(run, { positive: spec.proof.positive }, lane);
  return withoutCode.verdict === 'holds' ? inconclusive({ kind: 'holds_without_code' }) : PASS;
};

async function laneWithWork(run: RunContext, { place }: Attempt) {
  if (place.kind === 'lane') return run.project.lane(place.lane);
  // An in-place attempt runs alone, so a free lane stays free.
  const lane = run.project.lane(new Occupancy(run, run.workflow).freeLane().lane);
  await lane.sync(run.signal);
  return lane;
}
