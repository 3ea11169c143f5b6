// Everything that a user can ask for, by name.

export { approve, preview } from './approval/approve';
export { closeThread, followUp, note } from './follow-up/follow-up';
export { commit, previewCommit } from './hand-over/commit';
export { changes, diff, history, log, show, timeline } from './look/inspect';
export { readAnswer, report } from './look/reports';
export { list, status } from './look/status';
export { add, openLaunchesIn } from './plan/add';
export { setChecks } from './plan/checks';
export { continueWorkflow, previewContinuation } from './plan/continuation';
export { addUnit, editUnit, runAsItIs, splitInto } from './plan/edit';
export { example } from './plan/example';
export { tickOff } from './plan/file/tick-off';
export { plan, refine, request, split } from './plan/planning';
export { claim, claimedChanges, finish, next, release } from './run/inline';
export { abort, move, remove, stop } from './run/lifecycle';
export { prove } from './run/prove';
export { resume, run, runAdded } from './run/run';
export { unpause } from './run/unpause';
export { accept } from './settle/accept';
export { automate, tick } from './settle/checklist';
export { markDone } from './settle/mark-done';
export { answer, block, cancel, decide, setLimits, waiveReview } from './settle/needs';
export { retry } from './settle/retry';
export { previewUndo, undo } from './settle/undo';
export { exportAgentFiles } from './setup/agent-files';
export { doctor } from './setup/doctor';
export { installSkill, uninstallSkill } from './setup/skill';
