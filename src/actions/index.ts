// Everything that a user can ask for, by name.

export { accept } from './accept';
export { add, openLaunchesIn } from './add';
export { exportAgentFiles } from './agent-files';
export { approve, preview } from './approve';
export { continueWorkflow, previewContinuation } from './continuation';
export { doctor } from './doctor';
export {
  addUnit,
  answer,
  automate,
  block,
  cancel,
  decide,
  editUnit,
  note,
  retry,
  setLimits,
  splitInto,
  tick,
  waiveReview,
} from './edit';
export { example } from './example';
export { claim, claimedChanges, finish, next, release } from './inline';
export { changes, diff, history, log, report, show, timeline } from './inspect';

export { abort, move, remove } from './lifecycle';
export { plan, refine, request, split } from './planning';
export { prove, run, stop } from './run';
export { installSkill, uninstallSkill } from './skill';
export { list, status } from './status';
export { previewUndo, undo } from './undo';
