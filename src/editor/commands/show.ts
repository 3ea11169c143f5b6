import fs from 'node:fs';
import * as vscode from 'vscode';
import '../../workflow/zod';
import * as z from 'zod';
import { Refusal } from '../../workflow/errors';
import { logUri, reportUri, showEnd } from '../documents/live-documents';
import { projectFile } from '../model/folders';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { busy } from './ask';
import type { UnitTarget } from './command';

export async function showLog(_: Services, { id, unit, attempt }: UnitTarget): Promise<void> {
  showEnd(await vscode.window.showTextDocument(logUri(id, unit, attempt)));
}

/** In a preview of its own. The usual one would turn to whichever Markdown file the user opens next. */
export async function showReport({ workflows }: Services, { id }: Target): Promise<void> {
  const uri = reportUri(id, workflows.get(id).summary.revision);
  await vscode.commands.executeCommand('vscode.openWith', uri, 'vscode.markdown.preview.editor');
}

/** As an untitled document, to be saved or copied. Baton writes no file into the project. */
export async function exportReport({ act }: Services, input: { id: string; pr?: boolean }): Promise<void> {
  const { markdown } = await busy('Writing the report', act('report', input));
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: 'markdown', content: markdown }),
  );
}

const placeSchema = z.object({ id: z.string(), path: z.string(), line: z.int().optional() });

export async function openFile({ workflows }: Services, given: unknown): Promise<void> {
  const { id, path, line } = placeSchema.parse(given);
  const uri = projectFile(workflows.get(id).state.repo, path);
  if (!uri) throw new Refusal(`The project has no file ${path}.`);
  if (fs.statSync(uri.fsPath).isDirectory()) return vscode.commands.executeCommand('revealInExplorer', uri);
  const selection = line ? new vscode.Range(Math.max(0, line - 1), 0, Math.max(0, line - 1), 0) : undefined;
  await vscode.commands.executeCommand('vscode.open', uri, { selection });
}

export async function openProject({ workflows }: Services, { id }: Target): Promise<void> {
  const { repo } = workflows.get(id).state;
  if (!fs.existsSync(repo)) throw new Refusal(`The folder ${repo} is gone.`);
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(repo), { forceNewWindow: true });
}
