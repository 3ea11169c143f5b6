import { Language, Parser, type TreeCursor } from '@vscode/tree-sitter-wasm';
import fs from 'node:fs';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { grammars, runtime } from './wasm-files.json';
import { SyntaxNode } from './node';

export type Grammar = keyof typeof grammars;

/** The build compresses each grammar to a tenth of its size. */
const compressed = (file: string) => `${file}.br`;

/** The files that must lie beside Baton's bundles. */
export const WASM_FILES = [runtime, ...Object.values(grammars).map(compressed)];

// Tree-sitter's runtime belongs to the process, and so do the grammars that are loaded into it.
let started: Promise<void> | undefined;
const loaded = new Map<Grammar, Promise<Parser>>();

/** Parses a text. `wasmFolder` holds the `WASM_FILES`, of which only those that are needed are read. */
export async function parse(text: string, grammar: Grammar, wasmFolder: string): Promise<SyntaxNode> {
  const loading = loaded.get(grammar) ?? load(grammar, wasmFolder);
  loaded.set(grammar, loading);
  const tree = (await loading).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no result.`);
  const cursor = tree.walk();
  try {
    return copyTree(cursor, text);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

async function load(grammar: Grammar, wasmFolder: string): Promise<Parser> {
  started ??= Parser.init({ locateFile: () => path.join(wasmFolder, runtime) });
  await started;
  const bytes = await fs.promises.readFile(path.join(wasmFolder, compressed(grammars[grammar])));
  const language = await Language.load(brotliDecompressSync(bytes));
  return new Parser().setLanguage(language);
}

/** A loop rather than recursion, since a long chain of operators nests deeper than the stack. */
function copyTree(cursor: TreeCursor, text: string): SyntaxNode {
  const copy = (parent?: SyntaxNode) => {
    const { nodeType, startIndex, endIndex, startPosition, nodeIsNamed, currentFieldName } = cursor;
    const line = startPosition.row + 1;
    const node = new SyntaxNode(text, nodeType, startIndex, endIndex, line, nodeIsNamed, currentFieldName, parent);
    parent?.children.push(node);
    return node;
  };

  const root = copy();
  let current = root;
  for (;;) {
    if (cursor.gotoFirstChild()) {
      current = copy(current);
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      if (!current.parent) return root;
      cursor.gotoParent();
      current = current.parent;
    }
    current = copy(current.parent);
  }
}
