import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { contributes } from '../../package.json';
import { Project, reader, standings, writer } from '../support/project';
import { until } from '../support/until';
import { shareWindow } from './workbench';

describe('The extension, with no agent program', function () {
  this.timeout(120_000);
  const project = new Project();
  const code = shareWindow(project, { developmentPath: path.join(__dirname, 'fixture') });
  const home = (name) => path.join(project.folder, name);

  it('checks a plan file as it is typed, completes its keys, and keeps one draft of it', async () => {
    const plan = (unit) => `{\n"title": "Typed",\n"units": [\n${JSON.stringify(unit)}\n]\n}\n`;
    project.write({ 'my.baton.json': plan(writer('a', { depends_on: 'ghost' })) });
    await code.openFile('my.baton.json');
    await code.command('View: Focus Problems (Errors, Warnings, Infos)');
    const problem = code.page.locator('.markers-panel .monaco-list-row').filter({ hasText: 'ghost' });
    await problem.getByText('Ln 4').waitFor();
    await code.text('"title"').hover();
    await code.page.locator('.monaco-hover').getByText('A short name for the workflow').waitFor();
    await code.picture('plan file');
    project.write({ 'my.baton.json': plan(writer('a')) });
    await problem.waitFor({ state: 'detached' });
    await code.command('View: Toggle Panel Visibility');

    await code.text('"title"').click();
    for (const key of ['Home', 'Control+Space']) await code.page.keyboard.press(key);
    await code.page.locator('.suggest-widget').getByText('review_waiver').first().waitFor();
    await code.page.keyboard.press('Escape');
    const lens = code.page.locator('.codelens-decoration').getByText('Review and Run');
    await lens.click();
    await code.answer('Cancel');
    project.write({ 'my.baton.json': plan(writer('other')) });
    await code.text('"other"').waitFor();
    await lens.click();
    await code.answer('Cancel');
    await code.row(/^other, ready/).waitFor();
    assert.equal((await project.json('list')).length, 1);
  });

  it('adds a plan that it finds, and edits a unit as JSON, refusing a bad edit', async () => {
    project.write({ 'found.baton.json': JSON.stringify({ title: 'Found', units: [writer('a'), writer('b')] }) });
    await code.command('Baton: Add Plan...');
    await code.pick('Add Plan', 'found.baton.json');
    await code.row(/^b, ready/).waitFor();
    await code.command('Baton: Edit Unit');
    await code.pick('Choose a unit to edit', /^b$/);
    await code.text('"goal"').hover();
    await code.page.locator('.monaco-hover').getByText('What the unit achieves').waitFor();
    const replace = async (unit) => {
      await code.page.locator('.part.editor .view-lines').click();
      await code.page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify(unit));
      for (const key of ['ControlOrMeta+a', 'ControlOrMeta+v']) await code.page.keyboard.press(key);
      await code.text(`"${unit.depends_on}"`).waitFor();
      await code.command('File: Save');
    };
    await code.picture('edit unit');
    await replace({ depends_on: 'ghost', ...writer('b') });
    await code.toast('ghost').waitFor();
    await replace({ depends_on: 'a', ...writer('b') });
    await code.row(/^b, waiting/).waitFor();
    await code.page.locator('.tab').getByText('edit-b').waitFor({ state: 'detached' });
  });

  it('takes a pasted plan when nothing can plan', async () => {
    const plan = JSON.stringify({ title: 'Pasted', units: [writer('a')] });
    await code.page.evaluate((text) => navigator.clipboard.writeText(text), `\`\`\`json\n${plan}\n\`\`\``);
    await code.command('Baton: Plan Task...');
    await code.type('Plan Task', 'Write a');
    await code.pick('Budget', 'Small');
    await code.answer('Paste a Plan');
    await code.row(/^Pasted, draft/).waitFor();
  });

  it("plans with the editor's language model, cancels that, and finishes units inline", async () => {
    await code.command('Fixture: Offer a Model');
    await code.command('Baton: Plan Task...');
    await code.type('Plan Task', 'Write inline.txt');
    await code.pick('Budget', 'Small');
    await until(() => fs.existsSync(home('model-prompt')));
    await code.toast('Planning').getByRole('button', { name: 'Cancel' }).click();
    await code.row(/^No plan/).waitFor();

    const units = [writer('inline'), reader('look', { depends_on: 'inline', role: 'code_reviewer' })];
    fs.writeFileSync(home('model-answer'), JSON.stringify({ title: 'Inline', units }));
    await code.press(/^No plan/, 'Plan Again');
    await code.approve('Approve');
    assert.match(fs.readFileSync(home('model-prompt'), 'utf8'), /Write inline\.txt/);
    await code.pick('Choose a unit to work on', 'inline');
    await code.pick('Work on inline', 'By hand');
    await code.toast('is on the clipboard').waitFor();
    assert.match(await code.page.evaluate(() => navigator.clipboard.readText()), /^Unit: inline/m);

    project.write({ 'inline.txt': 'done\n', 'README.md': 'My own edit\n' });
    await code.command('Baton: Finish Unit');
    await code.pick('Finish inline', 'README.md');
    await code.picture('finish');
    await code.picker.getByRole('button', { name: 'OK' }).click();
    await code.toast('inline is done: proved').getByRole('button', { name: 'Work on the Next Unit' }).click();
    await code.pick('Work on look', 'In Copilot Chat');
    await code.page.locator('.interactive-input-part .view-lines').getByText(/\w/).first().waitFor();
    await code.picture('chat');
    await code.press(/^Claimed inline: look/, 'Finish Unit');
    await code.pick('Finish look', 'Type what was found');
    await code.type('Finish look', 'It reads well');
    await code.row(/^Inline, completed/).waitFor();
    [{ id: project.id }] = await project.json('list');
    const view = await project.do('status');
    assert.deepEqual(
      [standings(view), view.by.inline.files_changed],
      [{ inline: 'done/proved', look: 'done' }, ['inline.txt']],
    );
  });

  it('registers each command of its manifest, and its MCP server', async () => {
    await code.command('MCP: List Servers');
    await code.picker.getByText('Baton').first().waitFor();
    await code.page.keyboard.press('Escape');
    await code.command('Fixture: Report Commands and Tools');
    await until(() => fs.existsSync(home('report.json')));
    const { commands, tools } = JSON.parse(fs.readFileSync(home('report.json'), 'utf8'));
    assert.deepEqual(
      contributes.commands.filter(({ command }) => !commands.includes(command)),
      [],
    );
    assert.ok(
      tools.some((name) => name.endsWith('status')),
      tools.join(),
    );
  });

  it('puts baton on the PATH of new terminals', async () => {
    await project.add([writer('a')], { title: 'From a terminal' });
    await code.command("Baton: Add 'baton' to Terminal PATH");
    await code.toast('New terminals').getByRole('button', { name: 'New Terminal' }).click();
    await code.page.locator('.terminal.xterm.focus').waitFor();
    await code.page.keyboard.type('baton list > listed.txt\n');
    await until(() => project.has('listed.txt') && project.read('listed.txt').includes('From a terminal'));
  });
});
