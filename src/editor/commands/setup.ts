import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import {
  AGENT_PROGRAMS,
  labelOf,
  labelsOf,
  PROGRAMS,
  WITH_FOLDER_CHOICE,
  type AgentProgram,
} from '../../agents/catalog';
import type { HostReport } from '../../agents/inspect';
import { HostBoard } from '../../runner/scheduling/host-board';
import { readSettings } from '../../store/settings';
import { sandboxText } from '../../view/sandbox';
import { count, listed } from '../../workflow/words';
import type { Services } from '../services';
import { setOnTerminalPath } from '../terminal-path';
import { inert } from '../text';
import { busy, chooseProject, pick, tell } from './ask';
import { start } from './run';
import { SET_UP_AGENT, setUpAgent } from './set-up-agent';

/** Runs the example shop in a scratch folder, which is shown in this window as if it were one of its own. */
export async function runExample(services: Services): Promise<void> {
  const { act, engine, workflows } = services;
  const board = new HostBoard(engine.env, () => readSettings(engine.store, engine.env));
  const reports = await busy('Looking for agents', board.inspect(AGENT_PROGRAMS));
  const usable = reports.filter(({ problem }) => !problem).map(({ host }) => host);
  const scripted =
    usable.length === 0 ||
    (await pick('Who is to do the work?', [
      {
        value: true,
        label: 'Scripted agent',
        detail: 'Plays prepared answers. No model is called; the proofs are real',
        icon: 'play',
      },
      {
        value: false,
        label: labelsOf(usable, 'and'),
        detail: 'About eight agent calls on your account',
        icon: 'sparkle',
      },
    ]));

  const { id } = await act('example', {
    folder: path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'baton-example-')), 'shop'),
    scripted,
  });
  await workflows.adopt(id);
  await vscode.commands.executeCommand('baton.workflows.focus');
  await start(services, { id });
}

export async function findAgents({ act }: Services): Promise<void> {
  const { hosts, sandbox, store, workflows, bytes } = await busy('Looking for agents', act('doctor', {}));
  const usable = hosts.filter(({ problem }) => !problem).map(({ host }) => host);
  const megabytes = ((bytes.workflows + bytes.lanes) / 2 ** 20).toFixed(1);
  const detail = [
    ...hosts.map(hostText),
    `Lanes: ${sandboxText(sandbox)}`,
    `${store} holds ${count(workflows, 'workflow')} in ${megabytes} MB.`,
  ];
  const verdict =
    usable.length > 0
      ? `${labelsOf(usable, 'and')} can be used.`
      : 'No agent program can be used. You can still work inline.';
  const options = { modal: true, detail: inert(detail.join('\n\n')) };
  const buttons = usable.length < hosts.length ? [SET_UP_AGENT] : [];
  if (await vscode.window.showInformationMessage(verdict, options, ...buttons)) await setUpAgent();
}

function hostText({ host, problem, version, program, signedIn, sandbox }: HostReport): string {
  const signIn = signedIn === 'unknown' ? 'Its sign-in is checked at the first call' : 'It is signed in';
  return (
    problem ?? `${labelOf(host)} ${version} is at ${program}. ${signIn}${sandbox ? ', and its sandbox works' : ''}.`
  );
}

export async function exportAgentFiles({ act }: Services): Promise<void> {
  const repo = await chooseProject();
  const folders: Partial<Record<AgentProgram, string>> = {};
  for (const host of WITH_FOLDER_CHOICE) {
    const choices = PROGRAMS[host].agentFolders.map((folder) => ({ value: folder, label: folder, icon: 'folder' }));
    folders[host] = await pick('Export Agent Files', choices, `Where ${labelOf(host)}'s files go`);
  }
  const { written, skipped } = await act('exportAgentFiles', { repo, folders });
  const left =
    skipped.length > 0 ? ` Left as they are: ${listed(skipped.map(({ file }) => file))}. ${skipped[0]?.reason}` : '';
  tell(skipped.length > 0 ? 'warning' : 'info', `Wrote ${count(written.length, 'agent file')}.${left}`);
}

export async function installSkill({ act }: Services): Promise<void> {
  const installed = await act('installSkill', {});
  tell(
    'info',
    `The skill, version ${installed.version}, is in ${installed.path}. Type "$baton" and a task in your agent.`,
  );
}

export async function uninstallSkill({ act }: Services): Promise<void> {
  const skill = await act('uninstallSkill', {});
  tell('info', skill.removed ? `The skill was removed from ${skill.path}.` : 'The skill is not installed.');
}

export async function addToPath({ context }: Services): Promise<void> {
  await setOnTerminalPath(context, true);
  tell('info', 'New terminals have the "baton" command.', { 'New Terminal': ['workbench.action.terminal.new'] });
}

export async function removeFromPath({ context }: Services): Promise<void> {
  await setOnTerminalPath(context, false);
  tell('info', 'New terminals no longer have the "baton" command.');
}

export async function getStarted({ context }: Services): Promise<void> {
  const open = () =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
  // In a new profile, VS Code answers the first request with its own walkthrough.
  await open();
  await open();
}
