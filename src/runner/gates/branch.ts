import { otherBranch } from '../project/branch';
import { PASS, hold, type Gate } from './gate';

/** Is the real folder still on the branch that the work was made for? */
export const onItsBranch: Gate = async ({ run, attempt }) => {
  const reason = attempt.place.kind === 'lane' ? await otherBranch(run) : undefined;
  return reason ? hold(reason) : PASS;
};
