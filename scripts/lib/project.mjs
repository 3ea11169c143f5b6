// Imports nothing from node_modules, so it also works on a fresh clone.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');
export const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
export const vsixPath = path.join(root, `${manifest.name}-${manifest.version}.vsix`);
export const cliPath = path.join(root, manifest.bin.baton);

/** Runs a program at the project's root, on this terminal, and tells whether it succeeded. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

export const runNode = (args, options) => run(process.execPath, args, options);

/** Runs `npm ci` unless node_modules is at least as new as the lockfile. */
export function installDependencies() {
  const changed = (file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed('node_modules/.package-lock.json') >= changed('package-lock.json')) return true;
  console.log('Installing dependencies');
  // npm is a batch file on Windows, so it needs a shell. The caller builds, so `prepare` need not.
  return run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', [], { shell: true });
}
