import path from 'node:path';
import which from 'which';
import { installFromDebian } from '../lib/debian.mjs';

const CANDIDATES = [
  // It has no window, tabs or toolbar of its own to draw, and so takes much less CPU than the whole browser.
  'chromium-headless-shell',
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

/** The path of a browser that Playwright can drive. Without any, the error names what to install. */
export function findBrowser() {
  const browser = installed() ?? (installFromDebian(['chromium-headless-shell', 'fonts-dejavu-core']) && installed());
  if (!browser) throw new Error('No browser was found. Install Chromium and put it on PATH.');
  return browser;
}
