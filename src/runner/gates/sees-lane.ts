import { signsOfInPlace } from '../../lanes/copies/outside-needs';
import { kindOfFile } from '../../workflow/file-kinds';
import { holdsWhenSpoiled } from '../evidence/experiments';
import type { RunContext } from '../run-context';
import { PASS, hold, inconclusive, type Gate } from './gate';

const SOURCE_FILE = /\.(py|[cm]?[jt]sx?|rs|c|cc|cpp|go|rb)$/;

const signsByRun = new WeakMap<RunContext, Promise<string[]>>();

/**
 * Does the proof read the lane, and not the real folder? Asked only of a project that shows a sign of doing otherwise:
 * the patch's code is made unreadable, and the proof must then fail.
 */
export const proofSeesLane: Gate = async ({ run, spec, attempt, patch }) => {
  const sources = patch.filter(
    ({ path, after }) => kindOfFile(path) === 'code' && after?.kind === 'file' && SOURCE_FILE.test(path),
  );
  if (attempt.place.kind !== 'lane' || !spec.proof?.positive || sources.length === 0) return PASS;
  const lane = run.project.lane(attempt.place.lane);
  // At the project's own path, whatever leads to the real folder leads to the lane.
  if (lane.isSealed) return PASS;
  if (!signsByRun.has(run)) signsByRun.set(run, signsOfInPlace(run.project.root, run.engine.env));
  const [sign] = (await signsByRun.get(run)) ?? [];
  if (sign === undefined) return PASS;

  const paths = sources.map(({ path }) => path);
  if (!(await holdsWhenSpoiled({ run, spec, lane }, paths))) return PASS;
  const blind = { kind: 'blind_proof', sign } as const;
  return hold(blind, inconclusive(blind));
};
