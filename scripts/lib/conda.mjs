import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { run } from './project.mjs';

/** Where the programs that the tests need are kept between runs. */
export const cache = path.join(os.homedir(), '.cache', 'baton');

/** Installs packages, given as `name` or `name=version`, unless they are there. Tells whether they now are. */
export function installFromConda(prefix, packages) {
  // micromamba records a package here only once all of its files are in place.
  const records = path.join(prefix, 'conda-meta');
  const recorded = fs.existsSync(records) ? fs.readdirSync(records) : [];
  const isInstalled = (spec) => recorded.some((record) => record.startsWith(`${spec.split('=')[0]}-`));
  if (packages.every(isInstalled)) return true;
  if (process.platform === 'win32' || !which.sync('micromamba', { nothrow: true })) return false;
  console.log(`Installing ${packages.join(', ')} from conda-forge into ${prefix}`);
  fs.rmSync(prefix, { recursive: true, force: true });
  return run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages]);
}
