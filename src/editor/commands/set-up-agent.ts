import os from 'node:os';
import * as vscode from 'vscode';
import { AGENT_PROGRAMS, installCommand, pathSetting, PROGRAMS, type AgentProgram } from '../../agents/catalog';
import { settings } from '../engine';
import { answered, pick } from './ask';

/** The button that leads here from each message about a missing program. */
export const SET_UP_AGENT = 'Set Up an Agent';

/** Offers to install an agent program, or to point Baton at one that is installed. */
export async function setUpAgent(): Promise<void> {
  const installs = AGENT_PROGRAMS.map((program) => ({
    value: () => offerInstall(program),
    label: `Install ${PROGRAMS[program].label}`,
    description: installCommand(program),
    icon: 'terminal',
  }));
  const locations = AGENT_PROGRAMS.map((program) => ({
    value: () => locate(program),
    label: `Locate ${PROGRAMS[program].label}...`,
    description: 'if it is installed already',
    icon: 'folder-opened',
  }));
  const way = await pick<() => unknown>(SET_UP_AGENT, [...installs, ...locations]);
  await way();
}

/** The command is only typed: the user presses Enter. In a remote window, the terminal is on the remote machine. */
function offerInstall(program: AgentProgram): void {
  const terminal = vscode.window.createTerminal(`Install ${PROGRAMS[program].label}`);
  terminal.show();
  terminal.sendText(installCommand(program), false);
}

/** Writes the setting itself, since in a remote window the Settings page opens on a tab that does not have it. */
async function locate(program: AgentProgram): Promise<void> {
  const chosen = await vscode.window.showOpenDialog({
    title: `Where is the ${program} program?`,
    defaultUri: vscode.Uri.file(os.homedir()),
  });
  await settings().update(pathSetting(program), answered(chosen?.[0]).fsPath, vscode.ConfigurationTarget.Global);
  await vscode.commands.executeCommand('baton.findAgents');
}
