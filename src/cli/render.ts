import type { MergeCopy } from '../actions/settle/merge-copies';
import { findingText } from '../playbook/findings';
import type { Listing } from '../store/summaries';
import { approvalTerms, commandUse, type ApprovalView } from '../view/approval-view';
import type { CheckView } from '../view/checks';
import { exactly } from '../view/escape';
import type { HistoryEntry } from '../view/history';
import { costText, pauseText, PROOF_LOOKS, proofLook, ROLE_LABELS, UNIT_LOOKS } from '../view/labels';
import type { Need } from '../view/needs';
import type { Offer } from '../view/offers';
import { attemptCost, costSoFar, timeText } from '../view/timeline';
import type { UnitDetail } from '../view/unit-detail';
import type { UnitView } from '../view/unit-view';
import { probesText, weakLandingsText } from '../view/untested';
import type { WorkflowView } from '../view/workflow-view';
import { untestedText } from '../workflow/probes';
import { clip, oneLine } from '../workflow/words';
import { columns } from './output';

const blocks = (...parts: (string | false | undefined | null)[]) => parts.filter(Boolean).join('\n\n');
const indented = (text: string) => text.replace(/^/gm, '  ');
const titled = (title: string, lines: string[]) => lines.length > 0 && `${title}\n${indented(lines.join('\n'))}`;

export function headline({ id, title, status, progress, cost, working_since }: WorkflowView): string {
  const spent = costText(costSoFar(cost, working_since, Date.now()));
  return `${oneLine(title)} (${id}): ${status}, ${progress.done}/${progress.total} done · ${spent}`;
}

const isStuck = ({ status }: UnitView) => status === 'failed' || status === 'blocked';

export function statusText(view: WorkflowView): string {
  const rows = view.units.map((unit) => [
    unit.unit,
    ROLE_LABELS[unit.role],
    UNIT_LOOKS[unit.status].label,
    unit.proof === 'none' || (unit.proof === 'pending' && unit.status !== 'verifying')
      ? ''
      : [PROOF_LOOKS[unit.proof].label, unit.probes && probesText(unit.probes)].filter(Boolean).join(', '),
    clip(oneLine(unit.step ?? (isStuck(unit) ? unit.reason : null) ?? unit.goal), 100),
  ]);
  const pauses = view.paused_hosts.map(({ host, reason, until }) => `${pauseText(host, until)}: ${oneLine(reason)}`);
  if (view.paused_hosts.some(({ until }) => until !== undefined)) pauses.push(`To try now: baton unpause ${view.id}`);
  return blocks(
    headline(view),
    rows.length > 0 && indented(columns(rows)),
    titled('Checks', checkLines(view.checks)),
    titled(
      'Planning',
      view.jobs.map((job) => `${job.id} ${job.units.join(', ')} ${job.step ?? ''}`),
    ),
    titled(
      'Noticed',
      view.units.flatMap(({ unit, flags }) => flags.map((flag) => `${unit}: ${oneLine(flag)}`)),
    ),
    titled('Hosts', pauses),
    titled(
      'Notes',
      view.notes.map(({ text }) => oneLine(text)),
    ),
    view.needs.length > 0 ? needsText(view.id, view.needs) : view.reason,
    weakLandingsText(view.units),
    nextStepText(view),
  );
}

function nextStepText({ id, way_on, status, units }: WorkflowView): string | undefined {
  if (way_on) return `To go on: baton ${way_on} ${id}`;
  if (status !== 'completed' || !units.some(({ proof }) => proof === 'stale')) return undefined;
  return `Files have changed since their proofs passed. To run those again: baton prove ${id}`;
}

function checkLines(checks: Pick<CheckView, 'command' | 'summary' | 'remark' | 'failures'>[]): string[] {
  if (checks.length === 0) return [];
  const rows = checks.map(({ command, summary }) => [clip(oneLine(command), 60), oneLine(summary)]);
  return [columns(rows), ...checks.flatMap(({ remark, failures }) => [remark ?? [], failures ?? []].flat())];
}

/** The command that takes up an offer. */
const COMMANDS: Partial<Record<Offer, (id: string, need: Need) => string | string[]>> = {
  run: (id) => `run ${id}`,
  resume: (id) => `resume ${id}`,
  approve(id, need) {
    if (need.id === 'network') return [`resume ${id} --network`, `resume ${id} --no-network`];
    // One unit asks for new terms only if a copy cannot serve it.
    if (need.unit !== undefined) return `resume ${id} --in-place`;
    return `${need.id === 'approval' ? 'run' : 'resume'} ${id}`;
  },
  use_branch: (id) => `move ${id} FOLDER`,
  replan: (id) => `replan ${id}`,
  raise_cap: (id, { limit }) => `limits ${id} ${limit}=N`,
  edit_checks: (id) => `checks ${id} COMMAND...`,
  waive_review: (id) => `waive-review ${id} REASON`,
  add_unit: (id) => `add-unit ${id} FILE`,
  relocate: (id) => `move ${id} FOLDER`,
  answer: (id, { unit }) => `answer ${id} ${unit} TEXT`,
  edit: (id, { unit }) => `edit ${id} ${unit} KEY=VALUE`,
  run_as_it_is: (id, { unit }) => `as-is ${id} ${unit}`,
  agree: (id, { decision }) => `decide ${id} ${decision} yes`,
  dismiss: (id, { decision }) => `decide ${id} ${decision} no`,
  mark_done: (id, { unit }) => `done ${id} ${unit}`,
  conflicts: (id, { unit }) => `conflicts ${id} ${unit}`,
};
const NAMED_ALIKE = new Set<Offer>([
  'retry',
  'accept',
  'apply',
  'refine',
  'split',
  'claim',
  'finish',
  'release',
  'prove',
  'cancel',
  'diff',
]);

export function needsText(id: string, needs: Need[]): string {
  const lines = needs.flatMap((need) => {
    const commands = need.offers.flatMap(
      (offer) =>
        COMMANDS[offer]?.(id, need) ?? (NAMED_ALIKE.has(offer) ? `${offer} ${id} ${need.unit ?? ''}`.trim() : []),
    );
    return [
      `${need.title}${need.unit ? ` (${need.unit})` : ''}: ${oneLine(need.text)}`,
      ...commands.slice(0, 3).map((command) => `  baton ${command}`),
    ];
  });
  return titled('Needs you', lines) || '';
}

export function approvalText(view: ApprovalView): string {
  const units = view.units.map(({ unit, role, host = '', scope, held }) => [
    unit,
    role,
    host,
    held ? `cannot run yet: ${oneLine(held)}` : exactly(scope.join(', ')) || 'reads only',
  ]);
  return blocks(
    `${oneLine(view.title)} (${view.id})`,
    units.length > 0 && titled('Units', [columns(units)]),
    view.other_units > 0 && titled('This also approves changes, by any unit, to', view.scopes.map(exactly)),
    titled(
      'Commands that Baton will run',
      view.commands.flatMap((each) => [`# ${commandUse(each)}`, `$ ${exactly(each.command)}`]),
    ),
    columns(approvalTerms(view).map(([label, text]) => [`${label}:`, exactly(text)])),
    titled('Warnings', view.warnings),
    titled('This project may not run from a copy; consider --in-place', view.in_place_signs),
  );
}

export function historyLine({ unit, text }: HistoryEntry): string {
  return oneLine(unit === undefined ? text : `${unit}: ${text}`);
}

export function unitText(unit: UnitDetail): string {
  const { positive, negative, setup } = unit.commands;
  const facts = [
    ['Goal', unit.goal],
    ['Status', [UNIT_LOOKS[unit.status].label, proofLook(unit)?.label, unit.reason].filter(Boolean).join(' · ')],
    ['Role', unit.alias ?? unit.role],
    ['Added by', unit.origin && `${unit.origin.rule}: ${unit.origin.reason}`],
    ['Depends on', unit.depends_on.join(', ')],
    ['Scope', exactly(unit.scope.join(', '))],
    ['Setup', setup && exactly(setup)],
    ['Proof', positive && exactly(positive)],
    ['Must fail', negative && exactly(negative)],
    ['Probes', unit.probes && probesText(unit.probes)],
    ['Changed', unit.files_changed.join(', ')],
    ['Cost', costText(costSoFar(unit.cost, unit.working_since, Date.now()))],
  ];
  const attempts = unit.history.map((attempt) => {
    const unseen = attempt.files
      .filter(({ claimed, seen }) => attempt.result && claimed !== seen)
      .map(
        ({ path, seen }) =>
          `${path} (${seen ? 'changed, but the agent did not list it' : 'listed by the agent, but not changed'})`,
      );
    const details = [`Time: ${timeText(attempt, Date.now())}`, attempt.reason ?? [], attempt.why, unseen]
      .flat()
      .map(oneLine);
    return `${attempt.number}. ${attempt.host}, ${attempt.outcome ?? 'open'} · ${costText(attemptCost(attempt, Date.now()))}\n${indented(details.join('\n'))}`;
  });
  return blocks(
    columns([['Unit:', unit.unit], ...facts.flatMap(([label, text]) => (text ? [[`${label}:`, oneLine(text)]] : []))]),
    titled('Acceptance', unit.acceptance),
    titled('Checks', checkLines(unit.history.at(-1)?.checks ?? [])),
    titled('Open questions', unit.open_questions),
    titled(
      'Evidence',
      unit.evidence.map(({ text }) => text),
    ),
    titled(
      'Findings',
      unit.findings.map((finding) => `${finding.kind}: ${findingText(finding)}`),
    ),
    titled(
      'Checklist',
      unit.checklist.map(({ text, ticked }, at) => `${at + 1}. [${ticked ? 'x' : ' '}] ${text}`),
    ),
    titled('The proof still passed when Baton broke these lines', unit.unnoticed.map(untestedText)),
    titled('Noticed', unit.flags),
    titled('Attempts', attempts),
  );
}

export function listText(all: Listing[]): string {
  const rows = all.flatMap((each) =>
    'id' in each
      ? [
          [
            each.id,
            each.status,
            `${each.progress.done}/${each.progress.total}`,
            clip(oneLine(each.title), 60),
            oneLine(each.repo),
          ],
        ]
      : [],
  );
  const unreadable = all.flatMap((each) => ('error' in each ? `Cannot be read: ${each.error}` : []));
  return [columns(rows), ...unreadable].join('\n').trim() || 'No workflows yet. Start with: baton plan "what you want"';
}

export function conflictsText(id: string, unit: string, files: MergeCopy[]): string {
  const rows = files.map((file) => {
    if (file.state === 'whole_file') return [file.path, 'no lines to merge: choose a side'];
    return [file.path, file.state === 'merged' ? `merged in ${file.copy}` : `${file.copy}:${file.line}`];
  });
  return blocks(
    columns(rows),
    `Merge the marked lines in each copy, then run: baton accept ${id} ${unit}\n` +
      'With --keep yours or --keep agents, that side gets the lines that conflict in the files that you did not merge.',
  );
}
