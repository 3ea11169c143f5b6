import * as vscode from 'vscode';
import { PlanError } from '../../formats/plan-error';
import { readPlan } from '../../formats/read-plan';
import { printable } from '../../view/escape';
import { Owner } from '../lifetime';

const PLAN_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.baton.{json,jsonc,yaml,yml}' };
const TYPING_PAUSE_MS = 300;
const MOST_PROBLEMS = 200;

/** Errors on their lines, and a CodeLens to run the plan. Completion and hover come from the plan's JSON Schema. */
export class PlanFiles extends Owner {
  private readonly problems = this.own(vscode.languages.createDiagnosticCollection('baton-plan'));
  private readonly checks = new Map<vscode.TextDocument, NodeJS.Timeout>();

  constructor() {
    super();
    const { workspace, languages } = vscode;
    this.own(
      languages.registerCodeLensProvider(PLAN_FILES, {
        provideCodeLenses,
        onDidChangeCodeLenses: workspace.onDidGrantWorkspaceTrust,
      }),
    );
    this.own(workspace.onDidOpenTextDocument((document) => this.schedule(document)));
    this.own(workspace.onDidChangeTextDocument(({ document }) => this.schedule(document)));
    this.own(workspace.onDidCloseTextDocument((document) => this.forget(document)));
    this.own(new vscode.Disposable(() => this.checks.forEach(clearTimeout)));
    for (const document of workspace.textDocuments) this.schedule(document);
  }

  private schedule(document: vscode.TextDocument): void {
    if (!vscode.languages.match(PLAN_FILES, document)) return;
    clearTimeout(this.checks.get(document));
    this.checks.set(
      document,
      setTimeout(() => this.check(document), TYPING_PAUSE_MS),
    );
  }

  private forget(document: vscode.TextDocument): void {
    clearTimeout(this.checks.get(document));
    if (this.checks.delete(document)) this.problems.delete(document.uri);
  }

  private check(document: vscode.TextDocument): void {
    try {
      readPlan(document.getText(), document.fileName);
      this.problems.delete(document.uri);
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      const problems = error.diagnostics
        .slice(0, MOST_PROBLEMS)
        .map(({ line, column, endLine, endColumn, message }) => {
          const range = new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
          return Object.assign(new vscode.Diagnostic(range, printable(message)), { source: 'Baton' });
        });
      this.problems.set(document.uri, problems);
    }
  }
}

function provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
  const lens = (title: string, command: string) =>
    new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: [uri] });
  return vscode.workspace.isTrusted
    ? [lens('$(play) Review and Run', 'baton.runPlan'), lens('Add as Draft', 'baton.addPlan')]
    : [];
}
