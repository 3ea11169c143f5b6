import * as vscode from 'vscode';
import { version } from '../../package.json';
import { ownNodeEnv } from '../process/environment';
import { settingsEnv } from './engine';
import { projectFolders } from './model/folders';

/** Gives Copilot Chat Baton's tools: one server for each folder, since a server's folder is its project. */
export function provideMcpServers(context: vscode.ExtensionContext): vscode.Disposable {
  const { workspace, lm } = vscode;
  // Some editors that are built on VS Code lack this API.
  if (!lm?.registerMcpServerDefinitionProvider) return vscode.Disposable.from();
  const changes = new vscode.EventEmitter<void>();
  const definitions = () => {
    const folders = workspace.isTrusted ? projectFolders() : [];
    const env = ownNodeEnv(settingsEnv()) as Record<string, string>;
    return folders.map(({ name, uri }) => {
      const label = folders.length > 1 ? `Baton (${name})` : 'Baton';
      const args = [context.asAbsolutePath('dist/mcp.js')];
      return Object.assign(new vscode.McpStdioServerDefinition(label, process.execPath, args, env, version), {
        cwd: uri,
      });
    });
  };
  return vscode.Disposable.from(
    changes,
    lm.registerMcpServerDefinitionProvider('baton', {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions: definitions,
    }),
    workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
    workspace.onDidGrantWorkspaceTrust(() => changes.fire()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('baton') && changes.fire()),
  );
}
