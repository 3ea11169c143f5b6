// Puts `baton` on the PATH of VS Code's own terminals. No shell profile is edited.
import fs from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';

const ENABLED = 'onTerminalPath';

export async function setOnTerminalPath(context: vscode.ExtensionContext, enabled: boolean): Promise<void> {
  await context.globalState.update(ENABLED, enabled);
  syncTerminalPath(context);
}

/** Also called at each start, since an update moves both the extension and the editor's Node. */
export function syncTerminalPath(context: vscode.ExtensionContext): void {
  const variables = context.environmentVariableCollection;
  if (!context.globalState.get(ENABLED)) return variables.clear();

  const folder = path.join(context.globalStorageUri.fsPath, 'bin');
  const words = [process.execPath, context.asAbsolutePath('dist/baton.js')];
  const forShell = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const forCmd = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
  fs.mkdirSync(folder, { recursive: true });
  // Git Bash on Windows takes the first too.
  fs.writeFileSync(path.join(folder, 'baton'), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${forShell} "$@"\n`, {
    mode: 0o755,
  });
  if (process.platform === 'win32')
    fs.writeFileSync(
      path.join(folder, 'baton.cmd'),
      `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n${forCmd} %*\r\n`,
    );
  variables.description = 'Adds the `baton` command';
  // A login shell may set PATH anew, so it is applied again once the shell has started.
  variables.prepend('PATH', folder + path.delimiter, { applyAtProcessCreation: true, applyAtShellIntegration: true });
}
