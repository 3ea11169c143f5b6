import type * as vscode from 'vscode';
import type { Engine } from '../runner/engine';
import type { Findings } from './documents/findings';
import type { Act } from './engine';
import type { Workflows } from './model/workflows';
import type { WorkflowPanel } from './panel/panel';
import type { Drafts } from './threads/drafts';
import type { Threads } from './threads/threads';
import type { WorkflowTree } from './tree/tree';

/** What commands have to work with. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  engine: Engine;
  act: Act;
  workflows: Workflows;
  tree: WorkflowTree;
  panel: WorkflowPanel;
  findings: Findings;
  drafts: Drafts;
  threads: Threads;
}
