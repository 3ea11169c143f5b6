import * as vscode from 'vscode';
import { BatonError, messageOf } from '../../workflow/errors';
import { commandId, commandName } from '../model/available';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { TreeNode } from '../tree/tree';
import { tell } from './ask';
import type { COMMANDS } from './table';

export type CommandName = keyof typeof COMMANDS;

/** Rows and the panel call these, so the manifest does not list them. */
const UNLISTED: CommandName[] = ['tick', 'settle', 'open_file'];

/** Read from the manifest, so that no command's code is loaded before one is run. */
function commandNames({ context }: Services): CommandName[] {
  const { contributes } = context.extension.packageJSON as { contributes: { commands: { command: string }[] } };
  return [...contributes.commands.map(({ command }) => commandName(command) as CommandName), ...UNLISTED];
}

/** Runs a command for the user: it checks trust, and reports its own failure. */
export async function perform(services: Services, name: CommandName, given?: unknown): Promise<void> {
  const command = (await import('./table')).COMMANDS[name];
  // Hiding a command does not keep a key binding or another extension from calling it.
  if (!command.onlyViews && !vscode.workspace.isTrusted) {
    const message = 'In Restricted Mode, Baton only shows workflows. Trust this workspace to run or change them.';
    return tell('warning', message, { 'Manage Trust': ['workbench.trust.manage'] });
  }
  try {
    await services.workflows.loaded;
    await command.run(services, given instanceof TreeNode ? given.row.target : given, name);
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    services.log.error(`${commandId(name)}:`, error);
    if (error instanceof BatonError) return tell('warning', error.message);
    tell('error', `Baton failed: ${messageOf(error)}`, { 'Show Output': ['baton.showOutput'] });
  }
}

export function registerCommands(services: Services): vscode.Disposable[] {
  const { tree, panel } = services;
  const tick = ([{ row }, state]: [TreeNode, vscode.TreeItemCheckboxState]) =>
    perform(services, 'tick', { ...row.target, ...row.check, ticked: state === vscode.TreeItemCheckboxState.Checked });
  const select = (target?: Target) => target && services.workflows.find(target.id) && panel.select(target);
  return [
    ...commandNames(services).map((name) =>
      vscode.commands.registerCommand(commandId(name), (given) => perform(services, name, given)),
    ),
    tree.view.onDidChangeCheckboxState(({ items }) => items.forEach((item) => void tick(item))),
    tree.view.onDidChangeSelection(() => select(tree.selected)),
  ];
}
