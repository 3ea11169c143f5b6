import * as vscode from 'vscode';
import { alreadyGoneText } from '../../view/undo';
import { requestedPaths } from '../../workflow/reasons';
import { unitOf } from '../../workflow/state';
import { count, listed } from '../../workflow/words';
import { contentUri, reviewedUri } from '../documents/contents';
import { projectUri } from '../model/folders';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { inertLine } from '../text';
import { busy, confirm, tell } from './ask';
import type { UnitTarget } from './command';
import { offerToSave } from './run';

/** A unit's patch or the whole workflow's, in the multi-file diff. */
export async function showChanges({ act, workflows }: Services, { id, unit }: Target): Promise<void> {
  const { state } = workflows.get(id);
  const { landed, patch } = await act('changes', { id, unit });
  const name = unit ?? state.plan.title;
  if (patch.length === 0) return tell('info', `"${name}" has changed no file.`);
  const folder = projectUri(state.repo);
  // A side that does not exist is an empty file. The stand-in that VS Code would make for it is thrown away once an
  // extension has looked at many documents, and the diff then goes blank.
  const files = patch.map(({ path, before, after }) => [
    vscode.Uri.joinPath(folder, path),
    contentUri(id, path, before),
    after ? reviewedUri(id, path, after, landed ? undefined : unit) : contentUri(id, path, null),
  ]);
  await vscode.commands.executeCommand(
    'vscode.changes',
    inertLine(`${name}: ${landed ? 'Landed' : 'Not Landed'}`),
    files,
  );
  const hold = unit === undefined ? undefined : unitOf(state, unit).hold;
  const accept: [string, Target] = ['baton.accept', { id, unit }];
  const outside = requestedPaths(hold);
  if (hold?.kind === 'patch_review')
    tell('info', `The patch of ${unit} has passed its proof, and waits for you.`, { Accept: accept });
  if (outside.length > 0) tell('info', `Outside the scope of ${unit}: ${listed(outside)}.`, { Accept: accept });
}

export async function undo({ act, workflows }: Services, { id, unit }: UnitTarget): Promise<void> {
  const { units, files, outside } = await act('previewUndo', { id, unit });
  const following = units.filter((each) => each !== unit);
  const detail = [
    files.length > 0
      ? `Its changes are taken out of ${count(files.length, 'file')}: ${listed(files, 8)}.${outside.length > 0 ? '' : ' Your own edits stay.'}`
      : 'It has changed nothing inside its scope.',
    following.length > 0 && `These build on it, and are undone too: ${listed(following, 8)}.`,
    outside.length > 0 &&
      `While it worked in your folder, ${listed(outside, 8)} changed too, outside its scope. Baton cannot tell whether that was the agent or you.`,
  ];
  const revertAll = files.length > 0 ? 'Undo Those Too' : 'Undo Those Changes';
  const buttons = outside.length === 0 ? ['Undo'] : [...(files.length > 0 ? ['Undo Only Its Scope'] : []), revertAll];
  const chosen = await confirm(`Undo ${unit}?`, detail.filter(Boolean).join('\n\n'), ...buttons);
  await offerToSave(workflows.get(id).state.repo);
  const undone = await busy(`Undoing ${unit}`, act('undo', { id, unit, outside: chosen === revertAll }));
  if (undone.files.length + undone.left.length === 0) tell('info', alreadyGoneText(undone.units));
}

export async function apply({ act, workflows }: Services, { id, unit }: Target): Promise<void> {
  await offerToSave(workflows.get(id).state.repo);
  const { files } = await busy('Applying', act('apply', { id, unit }));
  tell('info', files.length > 0 ? `Applied again: ${listed(files)}.` : 'Your folder already has all of it.');
}

export async function prove(services: Services, { id, unit }: Target): Promise<void> {
  await offerToSave(services.workflows.get(id).state.repo);
  const options = { location: vscode.ProgressLocation.Notification, title: 'Running proofs', cancellable: true };
  const { proved, failed, failed_checks } = await vscode.window.withProgress(options, (_, token) =>
    services.act('prove', { id, unit }, token),
  );
  if (failed_checks.length > 0)
    tell(
      'warning',
      `${count(failed_checks.length, 'check newly fails', 'checks newly fail')}: ${listed(failed_checks)}.`,
    );
  const [first] = failed;
  if (first === undefined) vscode.window.setStatusBarMessage(`${count(proved, 'proof passes', 'proofs pass')}.`, 5000);
  else
    tell('warning', `${count(failed.length, 'proof')} failed: ${listed(failed)}.`, {
      'Show Unit': ['baton.showUnit', { id, unit: first }],
    });
}
