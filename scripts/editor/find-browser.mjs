import path from 'node:path';
import which from 'which';
import { run } from '../lib/project.mjs';

const CANDIDATES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  // macOS and Windows keep their browsers off PATH.
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  path.join(process.env.ProgramFiles ?? '/', 'Google/Chrome/Application/chrome.exe'),
  path.join(process.env['ProgramFiles(x86)'] ?? '/', 'Microsoft/Edge/Application/msedge.exe'),
];

const installed = () => CANDIDATES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

function installedByApt() {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return undefined;
  console.log("Installing Debian's chromium");
  const options = {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], options);
  return installed();
}

/** The path of a browser that Playwright can drive. Without any, the error names what to install. */
export function findBrowser() {
  const browser = installed() ?? installedByApt();
  if (!browser) throw new Error('No browser was found. Install Chromium and put it on PATH.');
  return browser;
}
