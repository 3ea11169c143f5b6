// Lanes for work that belongs to no attempt: closeout, `baton prove`, and a look at the project before any change.
import type { Lane } from '../../lanes/lane';
import type { Workspace } from '../../lanes/workspace';
import { worksInPlace } from '../../workflow/state';
import type { RunContext } from '../run-context';
import { reserveLane } from '../scheduling/claims';
import { recoverProject } from './landing';
import { whileNoSetupRuns } from './setup-lock';

/** Does some work in a lane that nothing else uses, freshly made from the real folder. */
export async function withSpareLane<Result>(run: RunContext, work: (lane: Lane) => Promise<Result>): Promise<Result> {
  const { index, lock } = await reserveLane(run);
  try {
    return await whileNoSetupRuns(run, async () => {
      await recoverProject(run);
      const lane = run.project.lane(index);
      await lane.sync(run.signal);
      return work(lane);
    });
  } finally {
    lock.release();
  }
}

/** For commands that judge the project as it is now. They run in the real folder only if the user works in place. */
export async function withFolderAsItIs<Result>(
  run: RunContext,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  if (!worksInPlace(run.workflow)) return withSpareLane(run, work);
  await recoverProject(run);
  return work(run.project.inPlace());
}
