import type * as vscode from 'vscode';
import type { Engine } from '../../runner/engine';
import type { Deed, ReviewKind } from '../../view/messages';
import type { WorkflowView } from '../../view/workflow-view';

/** What a command acts on. */
export interface Target {
  id: string;
  unit?: string;
  decision?: string;
  /** One of the unit's attempts, other than the last. */
  attempt?: number;
}

/** What the panel needs of the rest of the extension. */
export interface PanelHost {
  readonly engine: Engine;
  /** The latest view of a workflow; nothing if it is gone or cannot be read. */
  view(id: string): Promise<WorkflowView | undefined>;
  /** Fires with the id of a workflow whose view has changed. */
  readonly onDidChange: vscode.Event<string>;
  /** The user selected a unit in the graph. */
  select(target: Target): void;
  /** Takes up an offer as its command would: it checks trust, asks what it must, and reports its own errors. */
  perform(offer: Deed, target: Target): Promise<void>;
  /** Opens a file of the workflow's project, unless the path leads out of it. */
  /** Puts a plan up for review again, after a reload. */
  reviewAgain(id: string, kind: ReviewKind): Promise<void>;
  openFile(id: string, path: string, line?: number): Promise<void>;
}
