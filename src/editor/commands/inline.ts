// Work done in the real folder by Copilot Chat or by the user, under the same scope check and proof.
import * as vscode from 'vscode';
import { PROOF_LOOKS } from '../../view/labels';
import type { Services } from '../services';
import { answered, askText, busy, pick, pickItem, tell } from './ask';
import type { UnitTarget } from './command';
import { chatModels } from './language-model';
import { offerToSave } from './run';

const HINT_MS = 30_000;

export async function claim(services: Services, target: UnitTarget): Promise<void> {
  const { act, workflows } = services;
  const { id, unit } = target;
  await offerToSave(workflows.get(id).state.repo);
  await act('approve', { id, inline: true });
  // Chat opens without a model too, but only to ask for a sign-in.
  const hasChat = (await chatModels()).length > 0;
  const toChat =
    hasChat &&
    (await pick(`Work on ${unit}`, [
      {
        value: true,
        label: 'In Copilot Chat',
        detail: 'Its brief is put in the chat, for you to send',
        icon: 'copilot',
      },
      {
        value: false,
        label: 'By hand, or with another agent',
        detail: 'Its brief is copied to the clipboard',
        icon: 'clippy',
      },
    ]));

  const { brief } = await busy(`Claiming ${unit}`, act('claim', { id, unit }));
  if (toChat) {
    // A notification would cover the chat's Send button.
    vscode.window.setStatusBarMessage(`Send the brief. When the work is done, run "Baton: Finish Unit".`, HINT_MS);
    return vscode.commands.executeCommand('workbench.action.chat.open', {
      mode: 'agent',
      query: brief,
      isPartialQuery: true,
    });
  }
  await vscode.env.clipboard.writeText(brief);
  tell('info', `The brief of ${unit} is on the clipboard. When the work is done, finish the unit.`, {
    'Finish Unit': ['baton.finish', { id, unit }],
    'Show Unit': ['baton.showUnit', { id, unit }],
  });
}

export async function finish(services: Services, { id, unit }: UnitTarget): Promise<void> {
  const { act, workflows } = services;
  await offerToSave(workflows.get(id).state.repo);
  const { files, writer } = await busy('Looking for changes', act('claimedChanges', { id, unit }));
  const mine = await usersOwn(unit, files, writer);
  const result = writer ? {} : await askResult(unit);
  const outcome = await busy(`Proving ${unit}`, act('finish', { id, unit, mine, ...result }));

  const { status, proof, reason } = outcome.unit;
  if (status !== 'done') {
    const isStillClaimed = status === 'running';
    const verdict = isStillClaimed ? 'is not done yet, and stays claimed' : 'is not done';
    return tell('warning', `${unit} ${verdict}. ${outcome.problem ?? reason ?? ''}`, {
      ...(isStillClaimed && { 'Finish Again': ['baton.finish', { id, unit }] }),
      ...(status === 'ready' && { 'Work on It Again': ['baton.claim', { id, unit }] }),
      'Show Unit': ['baton.showUnit', { id, unit }],
    });
  }
  // Completion has a notification of its own.
  if (outcome.status === 'completed') return;
  const [next] = outcome.ready;
  const hasAgents = Boolean(workflows.get(id).state.approval?.request.agent.hosts.length);
  tell('info', `${unit} is done${proof === 'none' ? '' : `: ${PROOF_LOOKS[proof].label}`}.`, {
    ...(next !== undefined && { 'Work on the Next Unit': ['baton.claim', { id, unit: next }] }),
    ...(next !== undefined && hasAgents && { 'Run Workflow': ['baton.run', { id }] }),
  });
}

/** The changed files that the user says are not the unit's. */
async function usersOwn(
  unit: string,
  files: { path: string; in_scope: boolean }[],
  writer: boolean,
): Promise<string[]> {
  if (files.length === 0) return [];
  const items = files.map(({ path, in_scope }) => ({
    ...pickItem({
      value: path,
      label: path,
      description: in_scope ? undefined : writer ? 'outside its scope' : 'it may change no file',
    }),
    picked: true,
  }));
  const kept = await vscode.window.showQuickPick(items, {
    title: `Finish ${unit}: Changed Files`,
    placeHolder: 'Untick the files that are your own edits, and no part of this unit',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  const theUnits = new Set(answered(kept).map(({ value }) => value));
  return files.map(({ path }) => path).filter((path) => !theUnits.has(path));
}

async function askResult(unit: string): Promise<{ result?: string; summary?: string }> {
  const title = `Finish ${unit}: Result`;
  const pasted = await pick(title, [
    { value: false, label: 'Type what was found', icon: 'edit' },
    {
      value: true,
      label: "Paste the agent's answer",
      detail: 'From the clipboard, with the JSON result that the brief asks for',
      icon: 'clippy',
    },
  ]);
  return pasted
    ? { result: await vscode.env.clipboard.readText() }
    : { summary: await askText(title, 'What was found?') };
}
