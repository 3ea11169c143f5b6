// Which commands make sense where. The tree's menus and the palette's pickers both come from here.
import { AGENT_PROGRAMS, isCallerDriven, type AgentProgram } from '../../agents/catalog';
import type { Offer } from '../../view/offers';
import { hasTasksToTick } from '../../view/plan-file';
import type { UnitView } from '../../view/unit-view';
import { requestedUnits } from '../../workflow/readiness';
import type { LiveWorkflow } from './live-workflow';

/** The commands that act on a workflow, a unit or a need: the engine's offers, and the editor's own. */
export type TargetCommand =
  | Offer
  | 'stop'
  | 'retry_afresh'
  | 'commit'
  | 'tick_off'
  | 'describe_pull_request'
  | 'report'
  | 'read_report'
  | 'show_graph'
  | 'show_timeline'
  | 'show_unit'
  | `dispatch_${AgentProgram}`
  | 'abort'
  | 'delete'
  | 'open_folder';

const when = (condition: boolean, ...commands: TargetCommand[]) => (condition ? commands : []);

/** The most likely first. */
export function workflowCommands({ summary, state, busy, isFinished }: LiveWorkflow): TargetCommand[] {
  const { status, progress } = summary;
  const planned = state.units.size > 0;
  const views: TargetCommand[] = ['show_graph', 'show_timeline', 'report', 'read_report', 'open_folder'];
  if (summary.source === 'coordinator') return [...when(!isFinished, 'run'), ...views];
  const hasLanded = [...state.units.values()].some(({ landed }) => landed.length > 0);
  const canRun =
    !isFinished && planned && !(busy && state.phase === 'running' && state.approval?.request.units === 'all');
  return [
    ...when(busy || [...state.open].some(({ route }) => !isCallerDriven(route.host)), 'stop'),
    ...when(canRun, 'run'),
    ...when(!isFinished && state.pausedHosts.size > 0, 'unpause'),
    ...when(!isFinished && !planned && !busy, 'replan'),
    ...when(status !== 'aborted' && (planned || isFinished), 'follow_up'),
    ...when(hasLanded, 'diff', 'describe_pull_request'),
    ...when(hasLanded && !busy, 'commit', 'apply'),
    ...when(hasTasksToTick(state), 'tick_off'),
    ...views,
    ...when(canRun && (state.open.size > 0 || requestedUnits(state).length > 0), 'resume'),
    ...when(!isFinished && planned, 'approve', 'waive_review'),
    ...when(!isFinished && state.approval !== undefined, 'raise_cap'),
    ...when(progress.done > 0 && status !== 'aborted', 'prove'),
    ...when(status !== 'aborted', 'add_unit'),
    ...when(!isFinished && !busy, 'edit_checks'),
    ...when(
      state.obstacles.some(({ kind }) => kind === 'other_branch'),
      'use_branch',
    ),
    ...when(!isFinished, 'abort'),
    'note',
    'relocate',
    'delete',
  ];
}

/** The most likely first. */
export function unitCommands({ offers, status, attempts }: UnitView): TargetCommand[] {
  const toEachProgram = AGENT_PROGRAMS.map((program) => `dispatch_${program}` as const);
  const hasFailed = status === 'failed' && offers.includes('retry');
  return [
    ...offers,
    ...when(offers.includes('dispatch') || hasFailed, ...toEachProgram),
    ...when(offers.includes('retry') && attempts > 0, 'retry_afresh'),
    'show_unit',
  ];
}

/** `raise_cap` is the command `baton.raiseCap`. */
export function commandId(name: string): string {
  return `baton.${name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())}`;
}
