import fs from 'node:fs';
import * as vscode from 'vscode';
import type { Store } from '../../store/store';
import type { FileState } from '../../workflow/patch';

const SCHEME = 'baton-content';

/** One version of a project file. It keeps the file's name, from which VS Code takes the language. */
export function contentUri(id: string, path: string, state: FileState | null): vscode.Uri {
  const query = new URLSearchParams(
    state?.kind === 'file' ? { id, hash: state.hash } : { text: state ? `A link to ${state.target}` : '' },
  );
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: query.toString() });
}

/** The new side of a diff, which takes comments. `unit` is named where its work has not landed. */
export interface ReviewedFile {
  id: string;
  path: string;
  hash: string;
  unit?: string;
}

export function reviewedUri(id: string, path: string, state: FileState, unit = ''): vscode.Uri {
  const uri = contentUri(id, path, state);
  return uri.with({ query: `${uri.query}&reviewed=${unit}` });
}

export function reviewedFile(uri: vscode.Uri): ReviewedFile | undefined {
  if (uri.scheme !== SCHEME) return undefined;
  const { id, hash, reviewed } = Object.fromEntries(new URLSearchParams(uri.query));
  if (id === undefined || hash === undefined || reviewed === undefined) return undefined;
  return { id, hash, path: uri.path.slice(1), unit: reviewed || undefined };
}

/** Serves the content store as a read-only file system, so that images and large files open as they do from disk. */
export function provideContents(store: Store): vscode.Disposable {
  function locate(uri: vscode.Uri): { file: string } | { bytes: Buffer } {
    const { id = '', hash = '', text } = Object.fromEntries(new URLSearchParams(uri.query));
    if (text !== undefined) return { bytes: Buffer.from(text) };
    if (store.has(id) && /^[\da-f]{64}$/.test(hash) && store.content(id).has(hash))
      return { file: store.content(id).pathOf(hash) };
    throw vscode.FileSystemError.FileNotFound(uri);
  }
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    stat(uri) {
      const found = locate(uri);
      const size = 'file' in found ? fs.statSync(found.file).size : found.bytes.length;
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size };
    },
    readFile(uri) {
      const found = locate(uri);
      return 'file' in found ? fs.promises.readFile(found.file) : found.bytes;
    },
    // What lies under a hash never changes.
    onDidChangeFile: () => new vscode.Disposable(() => {}),
    watch: () => new vscode.Disposable(() => {}),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly: true, isCaseSensitive: true });
}
