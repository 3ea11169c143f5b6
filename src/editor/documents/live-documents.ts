import * as vscode from 'vscode';
import { printable } from '../../view/escape';
import { logText } from '../../view/log';
import { messageOf } from '../../workflow/errors';
import type { Act } from '../engine';
import { Owner, Throttle } from '../lifetime';
import type { Workflows } from '../model/workflows';

const SCHEME = 'baton';
const REST_MS = 400;

/** With no attempt, the log follows the unit's latest. */
export function logUri(id: string, unit: string, attempt?: number): vscode.Uri {
  const query = new URLSearchParams({ id, unit, ...(attempt && { attempt: String(attempt) }) });
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${[id, unit, attempt].filter(Boolean).join('-')}.log`,
    query: query.toString(),
  });
}

/** A report is costly to make, so it is of one revision and does not follow the workflow. */
export function reportUri(id: string, revision: number): vscode.Uri {
  const query = new URLSearchParams({ id, revision: String(revision) });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${id}-report.md`, query: query.toString() });
}

/** Read-only documents: reports, and logs that grow while they are in sight. */
export class LiveDocuments extends Owner implements vscode.TextDocumentContentProvider {
  private readonly changes = this.own(new vscode.EventEmitter<vscode.Uri>());
  readonly onDidChange = this.changes.event;

  constructor(
    workflows: Workflows,
    private readonly act: Act,
  ) {
    super();
    const updates = this.own(
      new Throttle(REST_MS, () => visibleLogs().forEach(({ document }) => this.changes.fire(document.uri))),
    );
    const update = () => visibleLogs().length > 0 && updates.ask();
    this.own(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this));
    this.own(workflows.onDidChange(update));
    this.own(workflows.onDidTick(update));
    this.own(vscode.window.onDidChangeVisibleTextEditors(update));
    this.own(vscode.workspace.onDidChangeTextDocument(({ document }) => followEnd(document)));
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { id = '', unit, attempt } = Object.fromEntries(new URLSearchParams(uri.query));
    try {
      // VS Code 1.110's preview would show a Mermaid graph as its source.
      if (unit === undefined) return (await this.act('report', { id, graph: false })).markdown;
      return `${printable(logText(await this.act('log', { id, unit, attempt: attempt ? Number(attempt) : undefined })))}\n`;
    } catch (error) {
      return messageOf(error);
    }
  }
}

function visibleLogs(): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(
    ({ document: { uri } }) => uri.scheme === SCHEME && uri.path.endsWith('.log'),
  );
}

/** As in the Output view, the end stays in sight until the user puts the cursor elsewhere. */
function followEnd(document: vscode.TextDocument): void {
  for (const editor of visibleLogs())
    if (editor.document === document && editor.selection.active.line >= document.lineCount - 1) showEnd(editor);
}

export function showEnd(editor: vscode.TextEditor): void {
  const { end } = editor.document.lineAt(editor.document.lineCount - 1).range;
  editor.selection = new vscode.Selection(end, end);
  editor.revealRange(editor.selection);
}
