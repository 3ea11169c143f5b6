import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Gives a webview its one document. Everything after that is a message, so zoom and focus survive. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri): void {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    // A webview can start a worker only from a blob, so it fetches the script first.
    `connect-src ${webview.cspSource}`,
    'worker-src blob:',
  ];
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Baton</title>
    <link rel="stylesheet" href="${address('webview.css')}">
  </head>
  <body data-layout-worker="${address('layout-worker.js')}">
    <script nonce="${nonce}" src="${address('webview.js')}"></script>
  </body>
</html>`;
}
