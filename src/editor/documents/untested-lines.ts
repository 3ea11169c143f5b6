import * as vscode from 'vscode';
import { printable } from '../../view/escape';
import { locate, markText } from '../../view/untested';
import { BREAKAGE_WORDS, type UntestedLine } from '../../workflow/probes';
import type { UnitState } from '../../workflow/state';
import { Owner, Throttle } from '../lifetime';
import { projectFile } from '../model/folders';
import type { Workflows } from '../model/workflows';
import { reviewedFile } from './contents';
import type { Findings } from './findings';

const REST_MS = 200;

const WARNING = new vscode.ThemeColor('editorWarning.foreground');

/** Marks the lines where a probe went unnoticed, in Baton's diffs and in the project's own files. */
export class UntestedLines extends Owner {
  private readonly mark = this.own(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      borderWidth: '0 0 0 2px',
      borderStyle: 'solid',
      borderColor: WARNING,
      overviewRulerColor: WARNING,
      overviewRulerLane: vscode.OverviewRulerLane.Right,
      after: { color: WARNING, fontStyle: 'italic', margin: '0 0 0 2em' },
    }),
  );
  private readonly marked = new WeakSet<vscode.TextEditor>();
  private readonly updates = this.own(new Throttle(REST_MS, () => this.update()));

  constructor(
    private readonly workflows: Workflows,
    private readonly findings: Findings,
  ) {
    super();
    const ask = () => this.updates.ask();
    const isMarked = (document: vscode.TextDocument) =>
      vscode.window.visibleTextEditors.some((editor) => editor.document === document && this.marked.has(editor));
    this.own(workflows.onDidChange(ask));
    this.own(findings.onDidClear(ask));
    this.own(vscode.window.onDidChangeVisibleTextEditors(ask));
    this.own(vscode.workspace.onDidChangeTextDocument(({ document }) => isMarked(document) && ask()));
  }

  private async update(): Promise<void> {
    await this.workflows.loaded;
    for (const editor of vscode.window.visibleTextEditors) {
      const untested = this.untestedIn(editor.document.uri);
      if (untested.length === 0 && !this.marked.delete(editor)) continue;
      if (untested.length > 0) this.marked.add(editor);
      editor.setDecorations(this.mark, decorationsOf(editor.document, untested));
    }
  }

  /** A diff always shows its marks. In the project's files they come and go with the findings. */
  private untestedIn(uri: vscode.Uri): UntestedLine[] {
    const reviewed = reviewedFile(uri);
    if (reviewed) {
      const units = this.workflows.find(reviewed.id)?.state.units.values();
      return [...(units ?? [])].flatMap(untestedOf).filter(({ path }) => path === reviewed.path);
    }
    const { clearedAt } = this.findings;
    const isUncleared = ({ attempts }: UnitState) => (attempts.at(-1)?.end?.at ?? 0) > clearedAt;
    return this.findings.workflowsInView().flatMap(({ state: { repo, units } }) => {
      const isHere = ({ path }: UntestedLine) =>
        uri.path.endsWith(path) && projectFile(repo, path)?.toString() === uri.toString();
      return [...units.values()].filter(isUncleared).flatMap(untestedOf).filter(isHere);
    });
  }
}

const untestedOf = ({ probes }: UnitState) => probes?.untested ?? [];

function decorationsOf(document: vscode.TextDocument, untested: UntestedLine[]): vscode.DecorationOptions[] {
  const lines = document
    .getText()
    .split('\n')
    .map((text, at) => ({ number: at + 1, text }));
  return Array.from(locate(untested, lines), ([number, ways]) => ({
    range: document.lineAt(number - 1).range,
    hoverMessage: new vscode.MarkdownString().appendText(`${printable(markText(ways))}.`),
    renderOptions: {
      after: { contentText: `untested: ${ways.map(({ breakage }) => BREAKAGE_WORDS[breakage]).join(', ')}` },
    },
  }));
}
