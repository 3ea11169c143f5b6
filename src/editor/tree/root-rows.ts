import path from 'node:path';
import { isFolder } from '../../store/files';
import { WORKFLOW_LOOKS, costText, isTickedOff, workflowLook } from '../../view/labels';
import type { Need } from '../../view/needs';
import type { WorkflowView } from '../../view/workflow-view';
import { costOf } from '../../workflow/cost';
import { workflowCommands, type TargetCommand } from '../model/available';
import { projectFolders } from '../model/folders';
import type { LiveWorkflow } from '../model/live-workflow';
import type { Workflows } from '../model/workflows';
import { dotted } from '../text';
import { paged, type Row } from './row';
import { workflowRows } from './unit-rows';

const FINISHED_IN_SIGHT = 3;

/** What needs the user; then this window's workflows; then, folded, the rest. */
export async function rootRows(workflows: Workflows): Promise<Row[]> {
  const needs = await workflows.needs();
  const here = workflows.here();
  const earlier = here.filter(({ isFinished }) => isFinished).slice(FINISHED_IN_SIGHT);
  const continued = new Set(here.map(({ summary }) => summary.continues));
  const elsewhere = workflows.all().filter((each) => !here.includes(each) && !continued.has(each.summary.id));
  const opened = here.find(({ isFinished }) => !isFinished) ?? here[0];
  const folders = projectFolders();
  const onlyFolder = folders.length === 1 ? folders[0]?.repo : undefined;
  const rowOf = (workflow: LiveWorkflow) => workflowRow(workflow, workflow === opened, onlyFolder);
  const fold = (label: string, icon: string, members: LiveWorkflow[]) =>
    section(label, members, rowOf, { look: { icon }, holds: ({ id }) => members.some(({ state }) => state.id === id) });

  const several = new Set(needs.map(({ workflow }) => workflow)).size > 1;
  return [
    ...section('Needs you', needs, ({ workflow, need }) => needRow(workflow, need, several), {
      look: { icon: 'bell-dot', tone: 'attention' },
      expanded: true,
    }),
    ...here.filter((workflow) => !earlier.includes(workflow)).map(rowOf),
    ...fold('Earlier', 'history', earlier),
    ...fold('Other folders', 'folder-library', elsewhere),
    ...section('Cannot be read', [...workflows.unreadable], unreadableRow, { look: { icon: 'error', tone: 'failed' } }),
  ];
}

function section<Item>(label: string, items: Item[], rowOf: (item: Item) => Row, more: Partial<Row>): Row[] {
  if (items.length === 0) return [];
  return [{ key: label, label, description: String(items.length), children: () => paged(items, rowOf), ...more }];
}

function needRow({ id, title }: WorkflowView, need: Need, nameWorkflow: boolean): Row {
  const label = need.unit === undefined ? need.title : `${need.title}: ${need.unit}`;
  return {
    key: `${id} ${need.id}`,
    label,
    description: dotted(nameWorkflow && title, need.text),
    tooltip: `${label}\n${need.text}\n\n${title}`,
    look: { icon: 'circle-small-filled', tone: 'attention' },
    target: { id, unit: need.unit, decision: need.decision },
    menu: need.unit === undefined ? need.offers : [...need.offers, 'show_unit'],
    buttons: need.offers.slice(0, 3),
    opens: { command: 'baton.settle', arguments: [{ id, need: need.id }] },
  };
}

const WORKFLOW_BUTTONS = new Set<TargetCommand>(['stop', 'run', 'replan', 'diff', 'show_graph']);

function workflowRow(workflow: LiveWorkflow, expanded: boolean, onlyFolder: string | undefined): Row {
  const { id, title, status, source, repo, progress } = workflow.summary;
  const { plan, elsewhere, attempts, units } = workflow.state;
  const look =
    workflow.busy && units.size === 0
      ? { ...WORKFLOW_LOOKS.active, label: 'planning' }
      : workflowLook(workflow.summary);
  const menu = workflowCommands(workflow);
  const isButton = (name: TargetCommand) =>
    name === 'read_report'
      ? status === 'completed'
      : WORKFLOW_BUTTONS.has(name) && !(name === 'run' && isTickedOff(workflow.summary));
  const isLost = source === 'baton' && !isFolder(repo);
  return {
    key: `${source} ${id}`,
    label: title,
    standing: dotted(look.label, progress.total > 0 && `${progress.done}/${progress.total}`),
    description: dotted(
      repo !== onlyFolder && path.basename(repo),
      isLost && 'folder not found',
      source === 'coordinator' && 'Agent Coordinator',
    ),
    tooltip: [`${title} (${id})`, plan.goal, elsewhere?.reason, attempts.length > 0 && costText(costOf(attempts)), repo]
      .filter(Boolean)
      .join('\n'),
    look,
    target: { id },
    menu,
    buttons: isLost ? ['relocate'] : menu.filter(isButton),
    expanded,
    children: async () => workflowRows(await workflow.view(), workflow.state),
    holds: (target) => target.id === id,
  };
}

function unreadableRow([file, cause]: [string, string]): Row {
  const { name, base, ext } = path.parse(file);
  const isJournal = ext === '.jsonl';
  return {
    key: file,
    label: base,
    description: cause.replace(file, 'It'),
    tooltip: cause,
    look: { icon: 'file' },
    target: isJournal ? { id: name } : undefined,
    menu: isJournal ? ['delete'] : [],
  };
}
