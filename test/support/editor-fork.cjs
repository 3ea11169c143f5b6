// node editor-fork.cjs LM: activates the built extension in an editor whose `vscode.lm` is this JSON, and which
// accepts every other call.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');

const root = path.join(__dirname, '../..');
const special = { then: undefined, [Symbol.toPrimitive]: () => '', [Symbol.iterator]: () => [].values() }; // oxlint-disable-line unicorn/no-thenable
const anything = new Proxy(function () {}, {
  get: (_, key) => (Object.hasOwn(special, key) ? special[key] : anything),
  set: () => true,
  apply: () => anything,
  construct: () => anything,
});

const api = fs.readFileSync(path.join(root, 'node_modules/@types/vscode/index.d.ts'), 'utf8');
const names = Array.from(api.matchAll(/^\t(?:export )?(?:namespace|class|enum) (\w+)/gm), ([, name]) => name);
const vscode = Object.fromEntries(names.filter((name) => !name.startsWith('Mcp')).map((name) => [name, anything]));
vscode.lm = JSON.parse(process.argv[2]) ?? undefined;
const load = Module._load;
Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));

const memory = { get: (_, fallback) => fallback };
require(path.join(root, 'dist/extension.js')).activate({
  subscriptions: [],
  asAbsolutePath: (file) => path.join(root, file),
  workspaceState: memory,
  globalState: memory,
  environmentVariableCollection: anything,
});
console.log('activated');
process.exit(0);
