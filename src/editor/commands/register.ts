import * as vscode from 'vscode';
import { Declined, NoUsableAgent } from '../../actions/refusals';
import { BatonError, messageOf } from '../../workflow/errors';
import { commandId } from '../model/available';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { TreeNode } from '../tree/tree';
import { tell } from './ask';
import { withoutAgent } from './no-agent';
import { COMMANDS } from './table';

export type CommandName = keyof typeof COMMANDS;

/** Runs a command for the user: it checks trust, and reports its own failure. */
export async function perform(services: Services, name: CommandName, given?: unknown): Promise<void> {
  const command = COMMANDS[name];
  // Hiding a command does not keep a key binding or another extension from calling it.
  if (!command.onlyViews && !vscode.workspace.isTrusted) {
    const message = 'In Restricted Mode, Baton only shows workflows. Trust this workspace to run or change them.';
    return tell('warning', message, { 'Manage Trust': ['workbench.trust.manage'] });
  }
  await services.workflows.loaded;
  const target = given instanceof TreeNode ? given.row.target : given;
  await reportingFailure(services, name, () => command.run(services, target, name));
}

export async function reportingFailure(services: Services, name: CommandName, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof vscode.CancellationError || error instanceof Declined) return;
    if (error instanceof NoUsableAgent)
      return reportingFailure(services, name, () => withoutAgent(services, error.view));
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
    ...(Object.keys(COMMANDS) as CommandName[]).map((name) =>
      vscode.commands.registerCommand(commandId(name), (given) => perform(services, name, given)),
    ),
    tree.view.onDidChangeCheckboxState(({ items }) => items.forEach((item) => void tick(item))),
    tree.view.onDidChangeSelection(() => select(tree.selected)),
  ];
}
