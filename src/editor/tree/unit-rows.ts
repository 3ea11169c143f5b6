import type { AnswerView } from '../../view/answer';
import { pauseText, proofLook, ROLE_LABELS, UNIT_LOOKS, unitLook } from '../../view/labels';
import type { UnitView } from '../../view/unit-view';
import type { JobView, WorkflowView } from '../../view/workflow-view';
import { isOver, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { unitCommands, type TargetCommand } from '../model/available';
import { dotted } from '../text';
import { checksRow } from './check-rows';
import { detailRows } from './detail-rows';
import { paged, type Row } from './row';

// Past this, the running units would be out of sight among the others.
const MOST_UNITS_AT_A_GLANCE = 30;

const JOB_LABELS = { plan: 'Planning', refine: 'Refining', split: 'Splitting' };
const UNIT_BUTTONS = new Set<TargetCommand>(['dispatch', 'finish', 'retry', 'accept', 'answer', 'diff', 'show_unit']);

const isAtWork = ({ status }: UnitView) => status === 'running' || status === 'verifying';

/** A unit's status, proof and role, in words. */
export function unitWords({ status, proof, role, alias }: UnitView): string {
  return dotted(UNIT_LOOKS[status].label, proofLook({ status, proof })?.label, alias ?? ROLE_LABELS[role]);
}

/** What lies under a workflow: its planning calls, its units in plan order under their groups, and its notes. */
export function workflowRows(view: WorkflowView, state: Workflow): Row[] {
  const rowOf = (unit: UnitView) => unitRow(view, state, unit);
  const groups = new Map<string, UnitView[]>();
  const entries: (UnitView | { name: string; units: UnitView[] })[] = [];
  for (const unit of view.units) {
    if (unit.group === undefined) entries.push(unit);
    else if (!groups.get(unit.group)?.push(unit)) {
      const units = [unit];
      groups.set(unit.group, units);
      entries.push({ name: unit.group, units });
    }
  }
  const isLarge = view.units.length > MOST_UNITS_AT_A_GLANCE;
  const groupRow = (name: string, units: UnitView[]): Row => ({
    key: `group ${name}`,
    label: name,
    ...summaryOf(units),
    expanded: !isLarge,
    children: () => paged(units, rowOf, summaryOf),
  });
  const atWork = isLarge && view.busy ? view.units.filter(isAtWork) : undefined;
  const { notes } = view;
  const editsChecks: TargetCommand[] = view.busy || isOver(state) ? [] : ['edit_checks'];

  // Usually a need says why a workflow has stopped.
  const reason = view.needs.length === 0 && view.reason;

  return [
    ...(reason ? [{ key: 'reason', label: reason, look: { icon: 'warning', tone: 'attention' as const } }] : []),
    ...view.answers.map((answer) => answerRow(view.id, answer)),
    ...view.jobs.map((job) => jobRow(view.id, job)),
    ...view.paused_hosts.flatMap((pause) => pauseRows(view.id, pause)),
    ...checksRow(view.checks, { target: { id: view.id }, menu: editsChecks, buttons: editsChecks }),
    ...(atWork
      ? [
          {
            key: 'at work',
            label: 'Running now',
            look: { icon: 'pulse' },
            expanded: true,
            children: () => atWork.map(rowOf),
          },
        ]
      : []),
    ...paged(
      entries,
      (entry) => ('units' in entry ? groupRow(entry.name, entry.units) : rowOf(entry)),
      (page) => summaryOf(page.flatMap((entry) => ('units' in entry ? entry.units : entry))),
    ),
    ...(notes.length > 0
      ? [{ key: 'notes', label: 'Notes', look: { icon: 'note' }, children: () => paged(notes, noteRow) }]
      : []),
  ];
}

function summaryOf(units: UnitView[]): Partial<Row> {
  const counted = units.filter(({ status }) => status !== 'replaced' && status !== 'cancelled');
  const done = counted.filter(({ status }) => status === 'done').length;
  const running = units.filter(isAtWork).length;
  return {
    standing: dotted(`${done}/${counted.length} done`, running > 0 && `${running} running`),
    look: running > 0 ? UNIT_LOOKS.running : { icon: 'layers' },
    holds: (target) => units.some(({ unit }) => unit === target.unit),
  };
}

function unitRow(view: WorkflowView, state: Workflow, unit: UnitView): Row {
  const menu = unitCommands(unit);
  const meaning = proofLook(unit)?.meaning;
  return {
    key: `unit ${unit.unit}`,
    label: unit.unit,
    description: dotted(unitWords(unit), isAtWork(unit) && unit.host, unit.step),
    tooltip: [unit.goal, dotted(unitWords(unit), unit.host), unit.reason, meaning, ...unit.flags]
      .filter(Boolean)
      .join('\n'),
    look: unitLook(unit),
    target: { id: view.id, unit: unit.unit },
    menu,
    buttons: menu.filter((name) => UNIT_BUTTONS.has(name) || (name === 'log' && isAtWork(unit))),
    children: () => detailRows(view, state, unit),
  };
}

function answerRow(id: string, { job, text }: AnswerView): Row {
  return {
    key: `answer ${job}`,
    label: 'Answer',
    description: text,
    look: { icon: 'comment' },
    opens: { command: 'baton.readReport', arguments: [{ id }] },
  };
}

function jobRow(id: string, job: JobView): Row {
  const isRunning = job.running_since !== undefined;
  return {
    key: `job ${job.id}`,
    label: `${JOB_LABELS[job.kind]} ${listed(job.units)}`,
    description: isRunning ? dotted(job.host, job.step) : 'waiting',
    look: isRunning ? UNIT_LOOKS.running : UNIT_LOOKS.waiting,
    opens: { command: 'baton.log', arguments: [{ id, unit: job.id }] },
  };
}

/** A pause with no end is a need, and is listed with those. */
function pauseRows(id: string, { host, reason, until }: WorkflowView['paused_hosts'][number]): Row[] {
  if (until === undefined) return [];
  return [
    {
      key: `pause ${host}`,
      label: pauseText(host, until),
      description: reason,
      look: { icon: 'watch', tone: 'attention' },
      target: { id },
      menu: ['unpause'],
      buttons: ['unpause'],
    },
  ];
}

function noteRow({ at, text }: WorkflowView['notes'][number], index: number): Row {
  return { key: String(index), label: text, description: new Date(at).toLocaleString() };
}
