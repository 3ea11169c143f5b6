// Installs Baton outside the checkout in each way that it ships, and runs the example to completed with each.
// The git URL installs the last commit. The other two pack the working tree.
import spawn from 'cross-spawn';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { manifest, root, usersEnv, vsixPath } from './lib/project.mjs';

function output([program, ...args], cwd, env = {}) {
  const { status, stdout, stderr, error } = spawn.sync(program, args, {
    cwd,
    env: { ...usersEnv(), ...env },
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed:\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

function installWithNpm(source, folder) {
  output(['npm', 'install', '--global', '--prefix', folder, '--no-audit', '--no-fund', source], folder);
  return [path.join(folder, process.platform === 'win32' ? 'baton.cmd' : 'bin/baton')];
}

/** Each installs into a folder and returns the `baton` command. */
const installers = {
  VSIX(folder) {
    output(['npm', 'run', 'package'], root);
    // A VSIX is a zip file, which the tar of Windows reads.
    const windowsTar = path.join(process.env.SystemRoot ?? '', 'System32', 'tar.exe');
    output(process.platform === 'win32' ? [windowsTar, '-xf', vsixPath] : ['unzip', '-q', vsixPath], folder);
    return [process.execPath, path.join(folder, 'extension', manifest.bin.baton)];
  },
  tarball(folder) {
    output(['npm', 'pack', '--pack-destination', folder], root);
    return installWithNpm(path.join(folder, `${manifest.name}-${manifest.version}.tgz`), folder);
  },
  'git URL': (folder) => installWithNpm(`git+${pathToFileURL(root).href}`, folder),
};

function runExample(baton, folder) {
  const shop = path.join(folder, 'shop');
  const env = { BATON_HOME: path.join(folder, 'store'), BATON_EXAMPLE_PACE: '0' };
  const workflow = JSON.parse(output([...baton, 'example', shop, '--run', '--json'], folder, env));
  assert.equal(workflow.status, 'completed');
  const writers = workflow.units.filter(({ scope }) => scope.length > 0);
  assert.deepEqual([...new Set(writers.map(({ proof }) => proof))], ['proved']);
  output([process.execPath, '--test', 'test/commands.test.js'], shop);
}

for (const [name, install] of Object.entries(installers)) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-install-'));
  try {
    runExample(install(folder), folder);
    console.log(`${name}: the example completed`);
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
