// VS Code's own UI, as a user of Baton handles it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { lockHolder } from '../../src/store/lock';
import { Store } from '../../src/store/store';
import { launchEditor, root, runCommand, vsixPath, webview } from '../support/editor';
import { until } from '../support/until';

/** The tree may be redrawn up to this long after a workflow's last change. */
const LAST_REDRAW_MS = 1000;

async function persistently(attempt) {
  for (let triesLeft = 8; triesLeft > 0; triesLeft--) {
    try {
      return await attempt(3000);
    } catch (error) {
      if (triesLeft === 1) throw error;
    }
  }
}

export class Workbench {
  /** Opens the packaged extension, with its view in sight. `env` must name a private home and store. */
  async open(options) {
    this.env = options.env;
    const editor = await launchEditor({
      vsix: vsixPath,
      opening: ['baton.workflows.focus'],
      ...options,
      settings: { 'files.autoSave': 'off', ...options.settings },
      // VSCODE_CLI keeps the editor from replacing PATH with that of a login shell.
      env: { VSCODE_CLI: '1', ...options.env },
    });
    Object.assign(this, editor);
    this.page.setDefaultTimeout(30_000);
  }

  /** Another window on the same workspace, with an extension host of its own. */
  async secondWindow() {
    const page = await this.page.context().newPage();
    page.setDefaultTimeout(60_000);
    await page.goto(this.page.url());
    return Object.assign(new Workbench(), { page, env: this.env });
  }

  /** Runners outlive the window, so they are stopped first. */
  async end() {
    const baton = (...args) =>
      spawnSync(process.execPath, [path.join(root, 'dist/baton.js'), ...args], { env: this.env, encoding: 'utf8' });
    for (const { id, source, status } of JSON.parse(baton('list', '--json').stdout))
      if (source === 'baton' && (status === 'active' || status === 'draft')) baton('stop', id);
    await this.close?.();
  }

  /** Keeps a picture in the folder that BATON_SCREENSHOTS names, if it names one. */
  async picture(name) {
    const folder = process.env.BATON_SCREENSHOTS;
    if (folder)
      await this.page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, '-').slice(0, 40)}.png`) });
  }

  /** After a test: leaves no dialog or notification to the next one. */
  async tidy(test) {
    if (test.state === 'failed') await this.picture(`failed ${test.title}`);
    await this.page.keyboard.press('Escape');
    if ((await this.page.locator('.notification-toast').count()) > 0)
      await this.command('Notifications: Clear All Notifications');
  }

  command(label) {
    return runCommand(this.page, label);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  get panel() {
    return webview(this.page);
  }

  get sidebar() {
    return this.page.locator('.part.sidebar');
  }

  get status() {
    return this.page.locator('[id="baton.baton.status"]');
  }

  /** By its accessible name, which is "label, description". */
  row(name) {
    return this.sidebar.getByRole('treeitem', { name }).first();
  }

  async expand(name) {
    const row = this.row(name);
    if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
  }

  /**
   * Waits for a row, and for the tree to stand still. If a command is chosen just as the tree redraws, VS Code does not
   * tell it its row, and Baton asks which one was meant. `midRun` is for a run that is not about to end.
   */
  async steadyRow(name, { midRun = false } = {}) {
    // A pointer that rests on the tree brings up a tooltip, which may cover the row.
    await this.page.mouse.move(0, 0);
    await this.row(name).waitFor();
    const store = new Store(this.env);
    const isAtRest = (id) =>
      (midRun || !lockHolder(store.lease(id))) &&
      Date.now() - fs.statSync(store.journalFile(id)).mtimeMs > LAST_REDRAW_MS;
    await until(() => store.ids().every(isAtRest));
  }

  /** Presses one of the buttons that a row shows under the pointer. */
  async press(name, button, options = {}) {
    await this.steadyRow(name, options);
    // A row that moves away from the pointer hides them again.
    await persistently(async (timeout) => {
      await this.row(name).hover();
      await this.row(name).getByRole('button', { name: button }).click({ timeout });
    });
  }

  async menu(name, label) {
    await this.steadyRow(name);
    await this.row(name).click({ button: 'right' });
    // A new menu ignores clicks for a moment, so that the one that opened it chooses nothing.
    await this.page.getByRole('menuitem', { name: label }).click({ delay: 400 });
  }

  async trust() {
    await this.command('Workspaces: Manage Workspace Trust');
    await this.page
      .getByRole('button', { name: /^Trust(,|$)/ })
      .first()
      .click();
    await this.page.locator('[id="status.workspaceTrust"]').waitFor({ state: 'detached' });
  }

  get picker() {
    return this.page.locator('.quick-input-widget');
  }

  async pick(title, text) {
    await this.picker.locator('.quick-input-title').getByText(title).waitFor();
    await this.picker.locator('.monaco-list-row .label-name').getByText(text).first().click();
  }

  async type(title, text) {
    await this.picker.locator('.quick-input-title').getByText(title).waitFor();
    await this.picker.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  async answer(button) {
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
  }

  toast(text) {
    return this.page.locator('.notification-toast').filter({ hasText: text }).first();
  }

  async approve(button = 'Approve and Run') {
    await this.panel.getByRole('button', { name: button, exact: true }).click();
  }

  /** The text of the editors in front. */
  text(text) {
    return this.page.locator('.part.editor .view-lines').getByText(text).first();
  }

  /** Points at text in the editor until its hover says this, which takes a language server that may still be starting. */
  async hover(text, says) {
    await persistently(async (timeout) => {
      await this.page.mouse.move(0, 0);
      await this.text(text).hover();
      await this.page.locator('.monaco-hover').getByText(says).waitFor({ timeout });
    });
  }

  /** Replaces all the text of the editor in front, and saves it once `mark`, a part of the new text, shows. */
  async rewrite(text, mark) {
    await this.page.locator('.part.editor .view-lines').click();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    for (const key of ['ControlOrMeta+a', 'ControlOrMeta+v']) await this.page.keyboard.press(key);
    await this.text(mark).waitFor();
    await this.command('File: Save');
  }

  async openFile(name) {
    // The picker keeps the list of files that it opened with, which may lack a new one.
    await persistently(async (timeout) => {
      await this.page.keyboard.press('Escape');
      await this.command('Go to File...');
      await this.picker.locator('.quick-input-box input').fill(name);
      await this.picker
        .locator('.monaco-list-row.focused .label-name')
        .getByText(name, { exact: true })
        .waitFor({ timeout });
    });
    // A click is lost if the search redraws the list under it.
    await this.page.keyboard.press('Enter');
    await this.page.locator('.tab.active').getByText(name).waitFor();
    await this.page.locator('.part.editor .monaco-editor.focused').waitFor();
  }
}

/** Gives the tests of a suite one window on a project, and each of them an empty store. */
export function shareWindow(project, options = {}) {
  const code = new Workbench();
  before(async () => {
    await code.open({ workspace: project.repo, env: project.env, ...options });
    await code.sidebar.getByText('Say what you want done').waitFor({ timeout: 60_000 });
  });
  afterEach(async function () {
    await code.tidy(this.currentTest);
    for (const { id, source } of await project.json('list'))
      if (source === 'baton') await project.json('delete', id, '--yes');
  });
  after(() => code.end());
  return code;
}
