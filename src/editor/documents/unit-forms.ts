// Units are added, edited and split by hand in a JSON file, which has the plan's completion and checks.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Store } from '../../store/store';

const SUFFIX = '.baton-units.json';
const FORMS: vscode.DocumentSelector = { scheme: 'file', pattern: `**/*${SUFFIX}` };

export interface Form {
  id: string;
  kind: 'add' | 'edit' | 'split';
  unit: string;
}

// The path says what a form is for, so one that is open still works after a reload.
const fileOf = (store: Store, { id, kind, unit }: Form) =>
  path.join(store.dataFolder(id), 'forms', `${kind}-${unit}${SUFFIX}`);

export function formOf(store: Store, { fsPath }: vscode.Uri): Form | undefined {
  const id = path.basename(path.resolve(fsPath, '..', '..'));
  const [, kind, unit = ''] = /^(add|edit|split)-(.+)$/.exec(path.basename(fsPath, SUFFIX)) ?? [];
  const form = { id, kind, unit } as Form;
  return kind && path.relative(fileOf(store, form), fsPath) === '' ? form : undefined;
}

export const formText = (heading: string, value: unknown) =>
  `// ${heading} Save to apply, or close to discard.\n${JSON.stringify(value, null, 2)}\n`;

/** Holds a form's text as it was before the user typed in it. */
export const startFileOf = (file: string) => `${file}.start`;

export function writeForm(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  for (const each of [startFileOf(file), file]) fs.writeFileSync(each, text);
}

export async function openForm(store: Store, form: Form, text: string): Promise<void> {
  const uri = vscode.Uri.file(fileOf(store, form));
  // One that is open may hold changes that have not been applied.
  if (tabsOf(uri).length === 0) writeForm(uri.fsPath, text);
  await vscode.window.showTextDocument(uri, { preview: false });
}

export async function closeForm(document: vscode.TextDocument): Promise<void> {
  if (document.isDirty) await document.save();
  await vscode.window.tabGroups.close(tabsOf(document.uri));
}

function tabsOf({ fsPath }: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === fsPath);
}

/** Applies a form when the user saves it. Auto Save would apply one that is half written, so it does not count. */
export function watchForms(store: Store): vscode.Disposable {
  const savedByUser = new WeakSet<vscode.TextDocument>();
  return vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      if (reason === vscode.TextDocumentSaveReason.Manual && formOf(store, document.uri)) savedByUser.add(document);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (savedByUser.delete(document)) void vscode.commands.executeCommand('baton.applyUnits', document.uri);
    }),
    vscode.languages.registerCodeLensProvider(FORMS, {
      provideCodeLenses: ({ uri }) => [
        new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
          title: '$(check) Apply to Workflow',
          command: 'baton.applyUnits',
          arguments: [uri],
        }),
      ],
    }),
  );
}
