import { signsOfInPlace } from '../../lanes/copies/outside-needs';
import type { Changes } from '../../lanes/workspace';
import { invertPatch, type Patch } from '../../workflow/patch';
import { unitOf, type Attempt } from '../../workflow/state';
import { isManifest, isTestFile } from '../../workflow/test-files';
import { listed } from '../../workflow/words';
import { Occupancy } from '../scheduling/claims';
import { executor, prove } from '../commands/proofs';
import type { RunContext } from '../run-context';

// These checks spoil the lane, which is fine: what lands comes from the content store.

const isCode = (path: string) => !isTestFile(path) && !isManifest(path);
const INSTALLED = /(^|\/)(node_modules|site-packages|vendor)\/[^.].*(?<!\.pyc)$/;

/** Why a proof that has just held shows nothing about the patch, if that is so. */
export async function weaknessIn(run: RunContext, attempt: Attempt, { patch }: Changes): Promise<string | undefined> {
  const { spec, baseline } = unitOf(run.workflow, attempt.task);
  if (!spec.proof?.positive || baseline?.verdict === 'holds') return undefined;

  // In place nothing is undone, so the proof saw these edits.
  const tampered = attempt.capture?.ignored?.files.filter((path) => INSTALLED.test(path)) ?? [];
  if (attempt.place.kind === 'in_place' && spec.setup === undefined && tampered.length > 0) {
    return `The proof ran with edits to installed dependencies: ${listed(tampered)}.`;
  }

  const code = patch.filter(({ path }) => isCode(path));
  // A fix shares its owner's proof, which gets no better unless the fix changes the tests.
  if (code.length === patch.length) return run.workflow.units.get(spec.origin?.fixes ?? '')?.weak;
  // A unit whose whole scope is tests is meant to leave the code as it is.
  if (code.length === 0)
    return spec.scope.some(isCode)
      ? 'The patch changes only tests and manifests, so the proof passes on the old code.'
      : undefined;
  const lane = await laneWithWork(run, attempt);
  await lane.apply(invertPatch(code), run.content, run.signal);
  // Applying a patch clears what commands have left, installed dependencies included.
  if (spec.setup !== undefined) await executor(run, lane)(spec.setup);
  const withoutCode = await prove(run, { positive: spec.proof.positive }, lane);
  return withoutCode.verdict === 'holds'
    ? "The proof passes with only the patch's tests applied, so they do not test the change."
    : undefined;
}

async function laneWithWork(run: RunContext, { place }: Attempt) {
  if (place.kind === 'lane') return run.project.lane(place.lane);
  // An in-place attempt runs alone, so a free lane stays free.
  const lane = run.project.lane(new Occupancy(run, run.workflow).freeLane().lane);
  await lane.sync(run.signal);
  return lane;
}

const signs = new WeakMap<RunContext, Promise<string[]>>();

/** Where a project shows signs of reading its real folder from a lane, tests whether this proof does. */
export async function isBlind(run: RunContext, attempt: Attempt, patch: Patch): Promise<string | undefined> {
  const { proof } = unitOf(run.workflow, attempt.task).spec;
  const sources = patch.filter(
    (change) =>
      isCode(change.path) &&
      change.after?.kind === 'file' &&
      /\.(py|[cm]?[jt]sx?|rs|c|cc|cpp|go|rb)$/.test(change.path),
  );
  if (attempt.place.kind !== 'lane' || !proof?.positive || sources.length === 0) return undefined;
  if (!signs.has(run)) signs.set(run, signsOfInPlace(run.project.root, run.engine.env));
  const [sign] = (await signs.get(run)) ?? [];
  if (sign === undefined) return undefined;

  const lane = run.project.lane(attempt.place.lane);
  await lane.spoil(sources.map(({ path }) => path));
  const spoiled = await prove(run, proof, lane);
  await lane.apply(sources, run.content, run.signal);
  return spoiled.verdict === 'holds'
    ? `The proof holds even with the patch's code spoiled, so it does not see the lane. ${sign}`
    : undefined;
}
