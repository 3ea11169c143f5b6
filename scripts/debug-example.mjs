// Makes a new copy of the example, with a store of its own, where .vscode/launch.json opens it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cliPath, runNode } from './lib/project.mjs';

const folder = path.join(os.homedir(), '.cache', 'baton', 'debug');
fs.rmSync(folder, { recursive: true, force: true });
const env = { ...process.env, BATON_HOME: path.join(folder, 'store') };
process.exitCode = runNode([cliPath, 'example', path.join(folder, 'shop')], { env }) ? 0 : 1;
