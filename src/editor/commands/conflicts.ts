// Conflicts are merged in copies with Git's markers, where VS Code offers each side's lines with one click.
import * as vscode from 'vscode';
import type { MergeCopy } from '../../actions/settle/merge-copies';
import { Refusal } from '../../workflow/errors';
import { conflictsOf } from '../../workflow/reasons';
import { unitOf } from '../../workflow/state';
import { count, listed } from '../../workflow/words';
import { contentUri } from '../documents/contents';
import type { Services } from '../services';
import { inertLine } from '../text';
import { documentOf } from './add-plan';
import { pick, tell } from './ask';
import type { UnitTarget } from './command';
import { offerToSave } from './run';

/** Opens a tab for each conflicting file, with the first that is still to be merged in front. */
export async function showConflicts(services: Services, target: UnitTarget): Promise<void> {
  const { id, unit } = target;
  const files = await services.act('conflicts', { id, unit });
  const left = files.filter(({ state }) => state !== 'merged');
  for (const file of (left.length > 0 ? left : files).toReversed()) await open(services, target, file);
  const how = files.every(({ state }) => state === 'whole_file')
    ? 'There are no lines to merge. Choose one version'
    : `Merge the marked lines in ${count(files.length, 'copy', 'copies')}, then choose Settle Conflict, here or in the editor's title bar`;
  tell('info', `${how}. Your own files change only when the merged work is proved.`, {
    'Settle Conflict': ['baton.accept', { id, unit }],
  });
}

async function open({ workflows }: Services, { id, unit }: UnitTarget, file: MergeCopy): Promise<unknown> {
  if (file.state !== 'whole_file') {
    const line = file.state === 'merged' ? 0 : file.line - 1;
    const selection = new vscode.Range(line, 0, line, 0);
    return vscode.window.showTextDocument(vscode.Uri.file(file.copy), { preview: false, selection });
  }
  const conflict = conflictsOf(unitOf(workflows.get(id).state, unit).hold).find(({ path }) => path === file.path);
  const sides = [conflict?.agents, conflict?.yours].map((state) => contentUri(id, file.path, state ?? null));
  const title = inertLine(`${file.path}: Agent's ↔ Yours`);
  return vscode.commands.executeCommand('vscode.diff', ...sides, title, { preview: false });
}

/** Accepts work that conflicts. A file whose copy is merged needs no question; for the others, the user picks a side. */
export async function acceptConflicts(services: Services, target: UnitTarget): Promise<void> {
  const { act, workflows } = services;
  const { id, unit } = target;
  const copies = new Set((await act('conflicts', { id, unit })).flatMap(fileOfCopy));
  for (const document of vscode.workspace.textDocuments)
    if (document.isDirty && copies.has(document.uri.fsPath)) await document.save();

  const left = (await act('conflicts', { id, unit })).filter(({ state }) => state !== 'merged');
  const way = left.length > 0 ? await chooseWay(left) : 'merge';
  if (way === 'open') return showConflicts(services, target);
  await offerToSave(workflows.get(id).state.repo);
  await act('accept', { id, unit, keep: way === 'merge' ? undefined : way, background: true });

  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputText && copies.has(input.uri.fsPath)),
  );
}

/** The button in the title bar of a copy. Merging takes longer than a notification stays. */
export async function settleCopy(services: Services, given: unknown): Promise<void> {
  const { fsPath } = documentOf(given);
  for (const { workflow, need } of await services.workflows.needs()) {
    if (need.unit === undefined || !need.offers.includes('conflicts')) continue;
    const target = { id: workflow.id, unit: need.unit };
    const copies = (await services.act('conflicts', target)).flatMap(fileOfCopy);
    if (copies.includes(fsPath)) return acceptConflicts(services, target);
  }
  throw new Refusal('This file belongs to no open conflict.');
}

const fileOfCopy = (file: MergeCopy) => (file.state === 'whole_file' ? [] : vscode.Uri.file(file.copy).fsPath);

function chooseWay(left: MergeCopy[]) {
  return pick<'open' | 'yours' | 'agents' | 'merge'>(`Conflict in ${listed(left.map(({ path }) => path))}`, [
    { value: 'open', label: 'Merge the lines myself', detail: 'In a copy, with all else merged already' },
    {
      value: 'agents',
      label: "Take the agent's lines",
      detail: 'Your other edits stay, and Undo brings your lines back',
    },
    {
      value: 'yours',
      label: 'Keep my lines',
      detail: "The agent's other changes land, if the proof passes with your lines",
    },
    {
      value: 'merge',
      label: 'Merge again',
      detail: 'For when you have merged those lines in your own file, or taken your edit back',
    },
  ]);
}
