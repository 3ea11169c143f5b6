import which from 'which';
import { run } from './project.mjs';

/** Installs Debian packages, which only root can. Tells whether it did. */
export function installFromDebian(packages) {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return false;
  console.log(`Installing Debian's ${packages.join(', ')}`);
  const options = {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  };
  run('apt-get', ['update', '-qq'], options);
  return run('apt-get', ['install', '-qq', '--no-install-recommends', ...packages], options);
}
