import { UNIT_LOOKS, attemptLook, costText, proofLook, unitLook } from '../../view/labels';
import { NOTHING_OBSERVED } from '../../view/observations';
import { unitDetail, type AttemptView, type UnitDetail } from '../../view/unit-detail';
import type { UnitView } from '../../view/unit-view';
import { probesText } from '../../view/untested';
import type { WorkflowView } from '../../view/workflow-view';
import { whatWasBroken } from '../../workflow/probes';
import { scopeRoot } from '../../workflow/scope';
import { unitOf, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { dotted } from '../text';
import { checksRow } from './check-rows';
import { paged, type Row } from './row';

/** What lies under a unit. */
export function detailRows(view: WorkflowView, state: Workflow, unit: UnitView): Row[] {
  const { id } = view;
  const target = { id, unit: unit.unit };
  const detail = unitDetail(state, unitOf(state, unit.unit), NOTHING_OBSERVED, () => '');
  const opensFile = (path: string, line?: number) => ({ command: 'baton.openFile', arguments: [{ id, path, line }] });
  const opensUnit = { command: 'baton.showUnit', arguments: [target] };
  const ticked = detail.checklist.filter((check) => check.ticked).length;
  const remarks = [unit.reason ?? [], unit.flags].flat();

  return [
    { key: 'goal', label: unit.goal, look: { icon: 'target' }, opens: opensUnit },
    ...remarks.map((text, index) => ({
      key: `remark ${index}`,
      label: text,
      look: { icon: 'info' },
      opens: opensUnit,
    })),
    ...branch('Depends on', 'references', listed(unit.depends_on), () => dependencyRows(view, unit)),
    ...branch('Scope', 'files', listed(unit.scope), () =>
      paged(unit.scope, (entry) => ({ key: entry, label: entry, opens: opensFile(scopeRoot(entry)) })),
    ),
    ...branch('Proof', 'beaker', detail.commands.positive && proofLook(unit)?.label, () => commandRows(detail)),
    ...probeRows(detail, opensFile),
    ...checksRow(detail.history.at(-1)?.checks ?? [], { opens: opensUnit }),
    ...branch('Attempts', 'history', detail.history.length > 0 && costText(unit.cost), () =>
      paged(detail.history, (attempt) => attemptRow(id, attempt)),
    ),
    ...branch('Findings', 'comment-discussion', detail.findings.length > 0 && String(detail.findings.length), () =>
      paged(detail.findings, ({ kind, text, path, line, bad }, index) => ({
        key: String(index),
        label: text,
        description: dotted(kind.replace('_', ' '), [path, line].filter(Boolean).join(':'), bad && 'not found'),
        opens: path === undefined || bad ? opensUnit : opensFile(path, line),
      })),
    ),
    ...branch('Checklist', 'checklist', detail.checklist.length > 0 && `${ticked}/${detail.checklist.length}`, () =>
      paged(detail.checklist, (check, item) => ({
        key: String(item),
        label: check.text,
        target,
        check: { item, ticked: check.ticked },
      })),
    ),
  ];
}

/** Left out where there is nothing to describe. */
function branch(label: string, icon: string, description: string | false | undefined, children: () => Row[]): Row[] {
  return description
    ? [{ key: label, label, description, look: { icon }, children, expanded: label === 'Checklist' }]
    : [];
}

function dependencyRows({ id, units }: WorkflowView, { depends_on, inferred }: UnitView): Row[] {
  const wanted = new Set(depends_on);
  return paged(
    units.filter(({ unit }) => wanted.has(unit)),
    (other) => ({
      key: other.unit,
      label: other.unit,
      description: dotted(UNIT_LOOKS[other.status].label, inferred?.includes(other.unit) && 'inferred'),
      look: unitLook(other),
      opens: { command: 'baton.showUnit', arguments: [{ id, unit: other.unit }] },
    }),
  );
}

function probeRows({ probes, unnoticed }: UnitDetail, opensFile: (path: string, line: number) => Row['opens']): Row[] {
  if (!probes) return [];
  const untested = () =>
    paged(unnoticed, (probe, index) => ({
      key: String(index),
      label: `${probe.path}:${probe.line}`,
      description: `untested: ${whatWasBroken(probe)}`,
      opens: opensFile(probe.path, probe.line),
    }));
  const children = unnoticed.length > 0 ? untested : undefined;
  return [{ key: 'Probes', label: probesText(probes), look: { icon: 'bug' }, children }];
}

function commandRows({ commands: { setup, positive, negative } }: UnitDetail): Row[] {
  return Object.entries({ 'Set up': setup, 'Must pass': positive, 'Must fail': negative }).flatMap(
    ([label, command]) => (command === undefined ? [] : { key: label, label, description: command }),
  );
}

function attemptRow(id: string, attempt: AttemptView): Row {
  const look = attemptLook(attempt);
  return {
    key: String(attempt.id),
    label: `Attempt ${attempt.number}`,
    description: dotted(look.label, attempt.host, attempt.model, attempt.reason),
    tooltip: [attempt.reason ?? [], attempt.why, costText(attempt.cost)].flat().join('\n'),
    look,
    opens: { command: 'baton.log', arguments: [{ id, unit: attempt.task, attempt: attempt.number }] },
  };
}
