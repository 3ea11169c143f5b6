import * as vscode from 'vscode';
import { setPatience } from '../process/identity';
import { perform, registerCommands } from './commands/register';
import { provideContents } from './documents/contents';
import { followUnits } from './documents/edit-forms';
import { Findings } from './documents/findings';
import { LiveDocuments } from './documents/live-documents';
import { PlanFiles } from './documents/plan-files';
import { watchForms } from './documents/unit-forms';
import { UntestedLines } from './documents/untested-lines';
import { actOn, editorEngine } from './engine';
import { announceLatePlans } from './late-plans';
import { provideMcpServers } from './mcp-provider';
import { Workflows } from './model/workflows';
import { Notifications } from './notifications';
import { WorkflowPanel } from './panel/panel';
import type { Services } from './services';
import { StatusBar } from './status-bar';
import { syncTerminalPath } from './terminal-path';
import { Drafts } from './threads/drafts';
import { Threads } from './threads/threads';
import { WorkflowTree } from './tree/tree';
import { userOf } from './user';

/** Reads no workflow itself: `Workflows` does that afterwards, in slices. */
export function activate(context: vscode.ExtensionContext): void {
  // To wait for PowerShell or `ps` here would hold up every extension.
  setPatience('never_waits');
  const log = vscode.window.createOutputChannel('Baton', { log: true });
  const engine = editorEngine(context);
  const act = actOn(engine);
  const workflows = new Workflows(engine, context.workspaceState, log);
  const tree = new WorkflowTree(workflows);
  const findings = new Findings(workflows, context.workspaceState);
  const drafts = new Drafts(context.workspaceState);
  const threads = new Threads(workflows, findings, drafts, engine.store);
  const panel = new WorkflowPanel(context, {
    engine,
    view: (id) => workflows.loaded.then(() => workflows.find(id)?.view()),
    onDidChange: workflows.onDidChange,
    select: (target) => void tree.reveal(target),
    perform: (offer, target) => perform(services, offer, target),
    reviewAgain: (id, kind) => perform(services, kind === 'inline' ? 'approve_inline' : 'approve', { id }),
    openFile: (id, path, line) => perform(services, 'open_file', { id, path, line }),
  });
  const services: Services = { context, log, engine, act, workflows, tree, panel, findings, drafts, threads };
  Object.assign(engine, userOf(services));

  context.subscriptions.push(
    log,
    workflows,
    tree,
    findings,
    drafts,
    threads,
    panel,
    ...registerCommands(services),
    new StatusBar(workflows),
    announceLatePlans(workflows, context.workspaceState),
    new Notifications(
      workflows,
      () => tree.view.visible,
      (id) => panel.isInFront(id),
    ),
    new LiveDocuments(workflows, act),
    new PlanFiles(),
    new UntestedLines(workflows, findings),
    provideContents(engine.store),
    watchForms(engine.store),
    followUnits(engine.store, workflows),
    provideMcpServers(context),
  );
  syncTerminalPath(context);
}
