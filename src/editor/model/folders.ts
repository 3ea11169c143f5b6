import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { pathWithin } from '../../lanes/disk/paths';

/** The workspace's folders, each with the path by which workflows know it. */
export function projectFolders(): { name: string; uri: vscode.Uri; repo: string }[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file' && fs.existsSync(uri.fsPath))
    .map(({ name, uri }) => ({ name, uri, repo: fs.realpathSync.native(uri.fsPath) }));
}

export function isWithin(folder: string, file: string): boolean {
  return pathWithin(folder, file) !== undefined;
}

/** A project's folder as this window spells it, which differs where the workspace was opened through a link. */
export function projectUri(repo: string): vscode.Uri {
  const folder = projectFolders().find((each) => isWithin(each.repo, repo));
  return vscode.Uri.file(folder ? path.join(folder.uri.fsPath, path.relative(folder.repo, repo)) : repo);
}

/** What an agent or a plan names, if it exists and lies in the project once links are followed. */
export function projectFile(repo: string, named: string): vscode.Uri | undefined {
  const file = path.resolve(repo, named);
  if (!fs.existsSync(file) || !isWithin(fs.realpathSync.native(repo), fs.realpathSync.native(file))) return undefined;
  return vscode.Uri.joinPath(projectUri(repo), path.relative(repo, file));
}

/** The open editors of a project's files that have unsaved changes. */
export function unsavedIn(repo: string): vscode.TextDocument[] {
  const folder = projectUri(repo).fsPath;
  return vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && isWithin(folder, uri.fsPath),
  );
}
