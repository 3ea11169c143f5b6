import * as vscode from 'vscode';
import { perform, registerCommands, type CommandName } from './commands/register';
import { actOn, editorEngine } from './engine';
import { Workflows } from './model/workflows';
import { WorkflowPanel } from './panel/panel';
import type { Services } from './services';
import { StatusBar } from './status-bar';
import { WorkflowTree } from './tree/tree';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Baton', { log: true });
  const engine = editorEngine(context);
  const workflows = new Workflows(engine, context.workspaceState, log);
  const tree = new WorkflowTree(workflows);
  const panel = new WorkflowPanel(context, {
    engine,
    view: (id) => workflows.loaded.then(() => workflows.find(id)?.view()),
    onDidChange: workflows.onDidChange,
    select: (target) => void tree.reveal(target),
    perform: (offer, target) => perform(services, offer as CommandName, target),
    openFile: (id, path, line) => perform(services, 'open_file' as CommandName, { id, path, line }),
  });
  const services: Services = { context, log, engine, act: actOn(engine), workflows, tree, panel };
  context.subscriptions.push(log, workflows, tree, panel, new StatusBar(workflows), ...registerCommands(services));
  if (process.env.BATON_REVEAL === '1') void vscode.commands.executeCommand('baton.workflows.focus');
}
