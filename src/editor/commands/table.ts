import { forEachProgram } from '../../agents/catalog';
import type { TargetCommand } from '../model/available';
import { addPlan, runPlan } from './add-plan';
import { busy } from './ask';
import { apply, prove, showChanges, undo } from './changes';
import { editChecks } from './checks';
import { command, onNeed, onUnit, onUnitOrAll, onWorkflow, viewing, type Command } from './command';
import * as comments from './comments';
import { commit } from './commit';
import { settleCopy, showConflicts } from './conflicts';
import { addNote, followUp } from './follow-up';
import { addUnit, applyForm, editUnit } from './forms';
import { claim, finish } from './inline';
import { abort, relocate, remove, tick } from './lifecycle';
import { isPlanningCutShort, plan, planFrom, planTask, refine, split } from './planning';
import { resume, start } from './run';
import { accept, answer, block, cancel, decide, openNeed, raiseCap, retry, waiveReview } from './settle';
import * as setup from './setup';
import { exportReport, openFile, openProject, showLog, showReport } from './show';
import { tickOff } from './tick-off';

/** One for each offer, so that the tree, the panel and the palette all do the same thing. */
const ON_A_TARGET: Record<TargetCommand, Command> = {
  // Running
  run: onWorkflow('run', (services, { id }) => start(services, { id })),
  resume: onWorkflow('resume', (services, target) =>
    isPlanningCutShort(services, target) ? plan(services, target) : resume(services, target),
  ),
  approve: onWorkflow('approve', (services, target) => resume(services, target, true)),
  dispatch: onUnit('dispatch', start),
  ...forEachProgram((host) => [
    `dispatch_${host}` as const,
    onUnit('dispatch', (services, target) => start(services, target, { host })),
  ]),
  stop: onWorkflow('stop', ({ act }, { id }) => busy('Stopping', act('stop', { id }))),
  prove: onWorkflow('prove', prove),
  claim: onUnit('work on', claim),
  finish: onUnit('finish', finish),
  release: onUnit('release', ({ act }, { id, unit }) => busy('Releasing', act('release', { id, unit }))),

  // Settling needs
  retry: onUnit('retry', retry),
  retry_afresh: onUnit('retry afresh', (services, target) => retry(services, target, true)),
  accept: onUnit('accept', accept),
  answer: onUnit('answer', answer),
  agree: onNeed('agree to', (services, target) => decide(services, target, true)),
  dismiss: onNeed('go on without', (services, target) => decide(services, target, false)),
  unpause: onWorkflow('try the paused hosts of', ({ act }, { id }) => act('unpause', { id })),
  raise_cap: onWorkflow('raise the cap of', raiseCap),
  waive_review: onWorkflow('waive the review of', waiveReview),
  use_branch: onWorkflow('go on with', async (services, { id }) => {
    await services.act('move', { id, repo: services.workflows.get(id).state.repo });
    await resume(services, { id });
  }),
  relocate: onWorkflow('point at another folder', relocate),

  // Changing the plan
  replan: onWorkflow('plan again', plan),
  refine: onUnitOrAll('refine', refine),
  split: onUnit('split', split),
  run_as_it_is: onUnit('run as it is', ({ act }, { id, unit }) => act('runAsItIs', { id, unit })),
  edit: onUnit('edit', editUnit),
  edit_checks: onWorkflow('edit the checks of', editChecks),
  add_unit: onWorkflow('add a unit to', addUnit),
  automate: onUnit('automate the checks of', ({ act }, { id, unit }) => act('automate', { id, unit })),
  block: onUnit('block', block),
  mark_done: onUnit('mark as done', ({ act }, { id, unit }) => act('markDone', { id, unit })),
  cancel: onUnit('cancel', cancel),
  apply: onWorkflow('apply again', apply),
  undo: onUnit('undo', undo),
  note: onWorkflow('add a note to', addNote),
  abort: onWorkflow('abort', abort),
  delete: onWorkflow('delete', remove),

  // Following up and handing over
  follow_up: onWorkflow('follow up on', followUp),
  tick_off: onWorkflow('tick off the tasks of', tickOff),
  commit: onWorkflow('commit', commit),
  describe_pull_request: viewing(
    onWorkflow('describe', (services, { id }) => exportReport(services, { id, pr: true })),
  ),

  // Looking
  show_graph: viewing(onWorkflow('show', ({ panel }, { id, unit }) => panel.showGraph(id, unit))),
  show_unit: viewing(onUnit('show', ({ panel }, { id, unit }) => panel.showUnit(id, unit))),
  show_timeline: viewing(onWorkflow('show', ({ panel }, { id }) => panel.showTimeline(id))),
  diff: viewing(onWorkflow('show the changes of', showChanges)),
  conflicts: viewing(onUnit('show the conflicts of', showConflicts)),
  log: viewing(onUnit('show the log of', showLog)),
  read_report: viewing(onWorkflow('report on', showReport)),
  report: viewing(onWorkflow('report on', exportReport)),
  open_folder: viewing(onWorkflow('open the project of', openProject)),
};

export const COMMANDS = {
  ...ON_A_TARGET,
  plan_task: command(planTask),
  plan_from: command(planFrom),
  add_plan: command(addPlan),
  run_plan: command(runPlan),
  run_example: command(setup.runExample),
  find_agents: command(setup.findAgents),
  export_agent_files: command(setup.exportAgentFiles),
  install_skill: command(setup.installSkill),
  uninstall_skill: command(setup.uninstallSkill),
  add_to_path: command(setup.addToPath),
  remove_from_path: viewing(command(setup.removeFromPath)),
  get_started: viewing(command(setup.getStarted)),
  refresh: viewing(command(({ workflows }) => workflows.refresh())),
  clear_findings: viewing(command(({ findings }) => findings.clear())),
  show_output: viewing(command(({ log }) => log.show())),

  // For comment threads
  add_comment: command(comments.addComment),
  add_and_send_comments: command(comments.addAndSendComments),
  send_comments: command(comments.sendComments),
  delete_comment: command(comments.deleteComment),
  fix_finding: command(comments.fixFinding),
  dismiss_finding: command(comments.closeThread),
  show_answer_changes: viewing(command(comments.showAnswerChanges)),
  resolve_thread: command(comments.closeThread),

  // For rows, lenses and the panel
  approve_inline: onWorkflow('approve', ({ act }, { id }) => act('approve', { id, inline: true })),
  apply_units: command(applyForm),
  settle_conflict: command(settleCopy),
  tick: command(tick),
  settle: viewing(command(openNeed)),
  open_file: viewing(command(openFile)),
};
