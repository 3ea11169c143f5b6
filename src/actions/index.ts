// Everything that a user can ask for, by name.

export { accept } from './settle/accept';
export { add, openLaunchesIn } from './plan/add';
export { exportAgentFiles } from './setup/agent-files';
export { approve, preview } from './approval/terms';
export { continueWorkflow, previewContinuation } from './plan/continuation';
export { doctor } from './setup/doctor';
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
} from './plan/edit';
export { example } from './plan/example';
export { claim, claimedChanges, finish, next, release } from './run/inline';
export { changes, diff, history, log, show, timeline } from './look/inspect';
export { readAnswer, report } from './look/reports';
export { commit, previewCommit } from './hand-over/commit';

export { abort, move, remove } from './run/lifecycle';
export { plan, refine, request, split } from './plan/planning';
export { prove, run, stop } from './run/run';
export { installSkill, uninstallSkill } from './setup/skill';
export { list, status } from './look/status';
export { previewUndo, undo } from './settle/undo';
