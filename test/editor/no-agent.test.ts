import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, reader, standings, writer } from '../support/project';
import { until } from '../support/until';
import { coordinatorDocument } from './coordinator-document';
import { shareWindow } from './workbench';

describe('The extension, with no agent program', function () {
  this.timeout(120_000);
  const project = new Project();
  const code = shareWindow(project, { developmentPath: path.join(__dirname, 'fixture') });
  const home = (name) => path.join(project.folder, name);

  it('explains and completes the keys of a plan file, and keeps one draft of it', async () => {
    const plan = (unit) => `{\n"title": "Typed",\n"units": [\n${JSON.stringify(unit)}\n]\n}\n`;
    project.write({ 'my.baton.json': plan(writer('a')) });
    await code.openFile('my.baton.json');
    await code.hover('"title"', 'A short name for the workflow');
    await code.picture('plan file');

    await code.text('"title"').click();
    for (const key of ['Home', 'Control+Space']) await code.page.keyboard.press(key);
    await code.page.locator('.suggest-widget').getByText('review_waiver').first().waitFor();
    await code.page.keyboard.press('Escape');
    const lens = code.page.locator('.codelens-decoration').getByText('Review and Run');
    await lens.dblclick();
    await code.dialog.waitFor();
    assert.equal((await project.json('list')).length, 1);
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
    await code.hover('"goal"', 'What the unit achieves');
    const replace = (unit) => code.rewrite(JSON.stringify(unit), `"${unit.depends_on}"`);
    await code.picture('edit unit');
    await replace({ depends_on: 'ghost', ...writer('b') });
    await code.toast('ghost').waitFor();
    await replace({ depends_on: 'a', ...writer('b') });
    await code.row(/^b, waiting/).waitFor();
    await code.page.locator('.tab').getByText('edit-b').waitFor({ state: 'detached' });
  });

  it('keeps an open form in step with its unit, and saves only what was edited in it', async () => {
    await project.add([writer('a')], { title: 'Form' });
    await code.row(/^a, ready/).waitFor();
    await code.command('Baton: Edit Unit');
    await code.pick('Choose a unit to edit', /^a$/);
    await code.text('Write a').waitFor();
    await project.do('edit', 'a', 'goal=Second');
    await code.text('Second').dblclick({ position: { x: 20, y: 8 } });
    await code.page.keyboard.type('Typed');
    await project.do('edit', 'a', 'goal=Third', 'acceptance=Later');
    await code.command('File: Save');
    await code.toast('goal is now "Third"').waitFor();
    await code.page.locator('.codelens-decoration').getByText('Apply to Workflow').click();
    await code.page.locator('.tab').getByText('edit-a').waitFor({ state: 'detached' });
    const { goal, acceptance } = await project.do('show', 'a');
    assert.deepEqual([goal, acceptance], ['Typed', ['Later']]);
  });

  it('corrects the proof of a unit that was split', async () => {
    await project.add([writer('whole', { acceptance: 'left is written', proof: { positive: 'typo' } })], {
      title: 'Split',
    });
    const input = JSON.stringify([writer('left'), writer('right')]);
    assert.equal((await project.start(['split', project.id, 'whole', '--into', '-'], { input })).code, 0);
    await project.run();
    await code.row(/^whole, .*failed/).waitFor();
    await code.command('Baton: Edit Unit');
    await code.pick('Choose a unit to edit', /^whole$/);
    await code.text('"typo"').dblclick();
    await code.page.keyboard.type('true');
    await code.command('File: Save');
    await code.page.locator('.tab').getByText('edit-whole').waitFor({ state: 'detached' });
    assert.match((await project.baton('show', project.id, 'whole')).stdout, /Status: +replaced.*Proof: +true$/ms);
  });

  it('offers to put back work that is gone from the folder', async () => {
    await project.addAndRun([writer('lost')], { title: 'Lost' });
    fs.rmSync(path.join(project.repo, 'lost.txt'));
    await project.do('prove');
    await code.row(/^Work is missing/).waitFor();
    await code.picture('work is missing');
    await code.press(/^Work is missing/, 'Apply Changes Again');
    await until(async () => (await project.do('status')).status === 'completed');
    assert.ok(project.has('lost.txt'));
  });

  it('keeps a Split form in step too, and asks before it applies parts of the unit as it was', async () => {
    await project.add([writer('a')], { title: 'Parts' });
    await code.row(/^a, ready/).waitFor();
    await code.command('Baton: Split Unit...');
    await code.pick('Choose a unit to split', /^a$/);
    await code.pick('Split a', 'Split it by hand');
    await code.text('Write a').waitFor();
    await project.do('edit', 'a', 'goal=Second');
    await code.text('Second').dblclick({ position: { x: 20, y: 8 } });
    await code.page.keyboard.type('Typed');
    await project.do('edit', 'a', 'goal=Third');
    await code.command('File: Save');
    await code.toast('goal is now "Third"').waitFor();
    await code.page.locator('.codelens-decoration').getByText('Apply to Workflow').click();
    await code.row(/^a-2, /).waitFor();
    const { by } = await project.do('status');
    assert.deepEqual([by['a-1'].goal, by['a-2'].goal], ['Typed', 'Second']);
  });

  it('leads from a missing program to a file picker, and uses the file that is chosen', async () => {
    await code.command('Baton: Find Agents');
    await code.answer('Set Up an Agent');
    await code.picker.getByText('npm install -g @openai/codex').waitFor();
    await code.pick('Set Up an Agent', 'Locate Codex');
    await code.pick('Where is the codex program?', 'data.json');
    await code.dialog.getByText(home('data.json')).waitFor();
    await code.answer('Cancel');
  });

  it('asks which tag of a Task Master file to add, and offers no work where all is ticked off', async () => {
    const tag = (status) => ({ tasks: [{ id: 1, title: 'Lend books', status }] });
    project.write({ '.taskmaster/tasks/tasks.json': JSON.stringify({ master: tag('pending'), old: tag('done') }) });
    await code.command('Baton: Add Plan...');
    await code.pick('Add Plan', 'tasks.json');
    await code.pick('Which tag?', 'old');
    await code.row(/, nothing to do · 1\/1/).waitFor();
    await code.panel.getByText('nothing to do').waitFor();
    assert.equal(await code.row(/^Needs you/).count(), 0);
  });

  it('asks whether open launches have ended before it adds an Agent Coordinator document', async () => {
    const document = JSON.parse(coordinatorDocument(project.repo, 'running'));
    document.nodes.lend.launch.state = 'running';
    await code.page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify(document));
    await code.command('Baton: Add Plan...');
    await code.pick('Add Plan', 'Paste from the clipboard');
    await code.dialog.getByText('launches open for lend').waitFor();
    await code.answer('They Have Ended, Add It');
    await code.row(/^Lend books, draft/).waitFor();
  });

  it('works inline in place of a run, releases a claim, and undoes what changed outside the scope only if asked', async () => {
    await project.add([writer('a')], { title: 'Here' });
    await code.press(/^Here, draft/, 'Run Workflow');
    await code.answer('Work Inline');
    await code.pick('Choose a unit to work on', /^a$/);
    await code.approve('Approve');
    await code.press(/^Claimed inline: a/, 'Release Unit');
    await code.row(/^a, ready/).waitFor();

    await code.menu(/^a, ready/, 'Work on Unit Here');
    await code.row(/^Claimed inline: a/).waitFor();
    const readme = project.read('README.md');
    project.write({ 'a.txt': 'a\n', 'README.md': 'Whose edit?\n' });
    await project.do('finish', 'a');
    await code.menu(/^a, blocked/, 'Undo Unit');
    await code.picture('undo');
    await code.answer('Undo Only Its Scope');
    await code.row(/^Undone: a/).waitFor();
    assert.deepEqual([project.has('a.txt'), project.read('README.md')], [false, 'Whose edit?\n']);
    await code.menu(/^a, blocked/, 'Undo Unit');
    await code.answer('Undo Those Changes');
    await until(() => project.has('README.md') && project.read('README.md') === readme);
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

    const units = [
      writer('inline', { scope: ['inline.txt', 'docs'] }),
      reader('look', { depends_on: 'inline', role: 'code_reviewer' }),
    ];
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

  it('has a chat do a unit from its brief, and keeps the claim when the first try is refused', async () => {
    await project.add([writer('chat', { proof: { positive: 'grep -q right chat.txt' } })], { title: 'Chat' });
    await project.do('approve', '--yes', '--inline');
    await code.command('Fixture: Offer a Model');
    await code.row(/^chat, ready/).waitFor();
    await code.command('Baton: Work on Unit Here');
    await code.pick('Choose a unit to work on', 'chat');
    await code.pick('Work on chat', 'In Copilot Chat');
    await code.page.locator('.interactive-input-part .view-lines').getByText('You are the implementer').click();
    await code.page.keyboard.press('ControlOrMeta+Home');
    await code.page.keyboard.insertText('@worker ');
    await code.page.keyboard.press('Enter');
    await code.page.getByRole('list', { name: 'Chat' }).getByText('I wrote chat.txt').waitFor();
    await code.picture('chat at work');

    const finish = () => code.picker.getByRole('button', { name: 'OK' }).click();
    await code.press(/^Claimed inline: chat/, 'Finish Unit');
    await finish();
    const refusal = code.toast('stays claimed');
    await refusal.waitFor();
    project.write({ 'chat.txt': 'right\n' });
    await refusal.getByRole('button', { name: 'Finish Again' }).click();
    await finish();
    await code.row(/^Chat, completed/).waitFor();
    const { proof, attempts } = await project.do('show', 'chat');
    assert.deepEqual([proof, attempts], ['proved', 1]);
  });

  it('puts baton on the PATH of new terminals, and takes it off again', async () => {
    await project.add([writer('a')], { title: 'From a terminal' });
    await code.command("Baton: Add 'baton' to Terminal PATH");
    await code.toast('New terminals').getByRole('button', { name: 'New Terminal' }).click();
    // The notification that closes may take the focus to the editor.
    await code.page.locator('.terminal.xterm').click();
    await code.page.keyboard.type('baton list > listed.txt\n');
    await until(() => project.has('listed.txt') && project.read('listed.txt').includes('From a terminal'));
    await code.page.keyboard.type('echo "$PATH" > with.txt\n');
    await until(() => project.has('with.txt') && project.read('with.txt').includes('baton.baton'));

    await code.command("Baton: Remove 'baton' from Terminal PATH");
    await code.toast('no longer').waitFor();
    await code.command('Terminal: Create New Terminal');
    await code.page.getByRole('listitem', { name: /^Terminal 2/ }).waitFor();
    await code.page.locator('.terminal.xterm.focus').waitFor();
    await code.page.keyboard.type('echo "$PATH" > without.txt\n');
    assert.doesNotMatch(await until(() => project.has('without.txt') && project.read('without.txt')), /baton\.baton/);
  });
});
