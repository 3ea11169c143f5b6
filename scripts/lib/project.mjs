// Imports nothing from node_modules, so it also works on a fresh clone.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');
export const readJson = (file) => JSON.parse(fs.readFileSync(path.resolve(root, file), 'utf8'));
export const manifest = readJson('package.json');
export const vsixPath = path.join(root, `${manifest.name}-${manifest.version}.vsix`);
export const cliPath = path.join(root, manifest.bin.baton);

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The environment as the user has it. `npm run` adds the checkout to PATH, and variables that describe it. */
export function usersEnv() {
  const isNpms = (name) => /^npm_(?!config_)|^npm_config_local_prefix$/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isNpms(name)));
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH');
  const folders = env[pathName].split(path.delimiter).filter((folder) => !folder.startsWith(root + path.sep));
  return { ...env, [pathName]: folders.join(path.delimiter) };
}

/** Runs a program at the project's root, on this terminal, and tells whether it succeeded. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

export const runNode = (args, options) => run(process.execPath, args, options);

// Compares versions, since times mislead: `npm install NAME` writes the lockfile after node_modules.
function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!fs.existsSync(path.join(root, record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

/** Runs `npm ci` if node_modules is missing or behind the lockfile, and tells whether all is now in place. */
export function installDependencies() {
  if (isInstalled()) return true;
  console.log('Installing dependencies');
  // npm is a batch file on Windows, so it needs a shell. The first options undo those inherited from a calling npm.
  return run(
    'npm ci --global=false --prefix=. --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund',
    [],
    { shell: true },
  );
}
