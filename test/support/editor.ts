// Real VS Code under Playwright: the desktop program where there is one, else code-server in a browser.
import path from 'node:path';
import { _electron } from 'playwright-core';
import { startCodeServer } from '../../scripts/editor/code-server.mjs';
import { findEditor } from '../../scripts/editor/find-editor.mjs';
import { createProfile } from '../../scripts/editor/profile.mjs';
import { launchBrowser } from './browser';
import { scratch } from './scratch';

export { root, vsixPath } from '../../scripts/lib/project.mjs';

const VIEWPORT = { width: 1400, height: 900 };
const START_LIMIT_MS = 90_000;

// Menus and dialogs are drawn in the page on every platform, where a test can click them.
const DRIVABLE_SETTINGS = {
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'files.simpleDialog.enable': true,
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
};

// To open a JavaScript file would start TypeScript's whole language server, which no test asks anything.
const THRIFTY_SETTINGS = { 'typescript.tsserver.useSyntaxServer': 'always' };

/** A profile whose extension sees a scratch store, unless `env` names another. */
export function testProfile(editor, { vsix, settings, env, opening }) {
  return createProfile(editor, {
    vsix,
    opening,
    settings: { ...DRIVABLE_SETTINGS, ...THRIFTY_SETTINGS, ...settings },
    env: { BATON_HOME: scratch(), ...env },
  });
}

async function openDesktop(editor, profile, { workspace, developmentPath, trusted = true }, onClose) {
  const args = [
    ...profile.args,
    '--no-sandbox',
    '--skip-welcome',
    '--skip-release-notes',
    '--use-inmemory-secretstorage',
  ];
  if (trusted) args.push('--disable-workspace-trust');
  if (developmentPath) args.push(`--extensionDevelopmentPath=${path.resolve(developmentPath)}`);
  const app = await _electron.launch({
    executablePath: editor.executable,
    args: [...args, workspace],
    env: profile.env,
    timeout: START_LIMIT_MS,
  });
  onClose(() => app.close());
  const page = await app.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return page;
}

async function openServer(editor, profile, { workspace, developmentPath, testsPath, trusted }, onClose) {
  const { url, stop } = await startCodeServer(editor, profile, { workspace, trusted });
  onClose(stop);
  const browser = await launchBrowser();
  onClose(() => browser.close());

  // The workbench takes what would be command-line options on the desktop as a list of pairs in its address.
  const payload = Object.entries({ extensionDevelopmentPath: developmentPath, extensionTestsPath: testsPath })
    .filter(([, file]) => file)
    .map(([option, file]) => [option, `vscode-remote://${url.host}${encodeURI(path.resolve(file))}`]);
  if (payload.length > 0) url.searchParams.set('payload', JSON.stringify(payload));

  const permissions = ['clipboard-read', 'clipboard-write'];
  // The server would otherwise compress 20 MB of scripts for each window.
  const extraHTTPHeaders = { 'Accept-Encoding': 'identity' };
  const context = await browser.newContext({ viewport: VIEWPORT, locale: 'en-US', permissions, extraHTTPHeaders });
  await context.request.post(`${url.origin}/login`, { form: { password: profile.password }, maxRedirects: 0 });
  const page = await context.newPage();
  await page.goto(url.href, { timeout: START_LIMIT_MS });
  return page;
}

/**
 * Opens VS Code on a new profile. It takes 5 s or more, so share one among the tests of a file. The extension
 * activates some seconds after this resolves: wait for something that it draws.
 *
 * - `workspace`: a folder or a `.code-workspace` file
 * - `vsix`: one or more packages to install; `developmentPath`: an unpacked extension to load
 * - `settings`: user settings; `env`: extra environment for the extension host
 * - `opening`: commands to run when the window opens
 * - `editor`: another than the one that `findEditor` gives
 * - `trusted: false` leaves Workspace Trust switched on
 */
export async function launchEditor(options) {
  const editor = options.editor ?? (await findEditor());
  const profile = await testProfile(editor, options);
  const cleanUps = [async () => profile.remove()];
  const close = async () => {
    while (cleanUps.length > 0) await cleanUps.pop()();
  };
  try {
    const open = editor.kind === 'desktop' ? openDesktop : openServer;
    const workspace = path.resolve(options.workspace);
    const page = await open(editor, profile, { ...options, workspace }, (cleanUp) => cleanUps.push(cleanUp));
    await page.locator('.monaco-workbench .part.statusbar').waitFor({ state: 'attached', timeout: START_LIMIT_MS });
    return { page, close, logs: path.join(profile.folder, 'logs') };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Runs a command by the label that the palette shows, such as "Baton: Show Graph". */
export async function runCommand(page, label) {
  const palette = page.locator('.quick-input-widget');
  const row = palette.locator('.monaco-list-row .label-name').getByText(label, { exact: true }).first();
  // An open palette does not list commands that arrive later, so it is reopened until the extension has activated.
  for (let triesLeft = 15; ; triesLeft--) {
    try {
      // A focused webview would take the key.
      await page.evaluate(() => document.activeElement?.blur());
      await page.keyboard.press('F1');
      await palette.locator('.quick-input-box input').fill(`>${label}`, { timeout: 3000 });
      await row.waitFor({ timeout: 3000 });
      break;
    } catch (cause) {
      if (triesLeft === 0) throw new Error(`The palette does not offer "${label}".`, { cause });
      if (await palette.isVisible()) await page.keyboard.press('Escape');
    }
  }
  await row.click();
}

/** The document inside the visible webview. */
export function webview(page) {
  return page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
}
