import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, writer } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';
import { until } from '../support/until';
import { Workbench } from './workbench';

describe('The extension, in a workspace of two folders that is not trusted at first', function () {
  this.timeout(120_000);
  const code = new Workbench();
  const project = new Project({ name: 'first' });
  const beside = (name) => path.join(project.folder, name);

  before(async () => {
    const plan = (title, units) => JSON.stringify({ title, units, review_waiver: 'A test' });
    const many = Array.from({ length: 5000 }, (_, index) => writer(`u${index + 1}`));
    writeFiles(project.folder, {
      'both.code-workspace': JSON.stringify({ folders: [{ path: 'first' }, { path: 'second' }] }),
      'second/plan.json': plan('Large', many),
      'old/plan.json': plan('Moved', [writer('m')]),
    });
    for (const folder of ['old', 'second'])
      await project.json('add', beside(`${folder}/plan.json`), '--repo', beside(folder));
    fs.renameSync(beside('old'), beside('new'));
    await project.add([writer('a')], { title: 'Small' });
    await project.do('approve', '--yes', ...project.agentFlags);

    const settings = {
      'security.workspace.trust.startupPrompt': 'never',
      'baton.reviewPatches': true,
      'workbench.colorTheme': 'Light Modern',
    };
    await code.open({
      workspace: beside('both.code-workspace'),
      env: { ...project.env, TMPDIR: scratch() },
      trusted: false,
      settings,
    });
  });
  afterEach(function () {
    return code.tidy(this.currentTest);
  });
  after(() => code.end());

  it('shows workflows with their folders, and runs nothing', async () => {
    await code.row(/^Small, paused · 0\/1 · first/).waitFor({ timeout: 60_000 });
    await code.row(/^Small/).hover();
    await code
      .row(/^Small/)
      .getByRole('button', { name: 'Show Graph' })
      .waitFor();
    assert.equal(await code.sidebar.getByRole('button', { name: /Run Workflow|Plan Task/ }).count(), 0);
    // A click on this need calls the hidden command.
    await code.row(/^Approval/).click();
    await code.toast('In Restricted Mode').waitFor();
    await code.picture('restricted');
    assert.deepEqual(project.calls, []);
  });

  it('pages 5,000 units', async () => {
    await code.expand(/^Large, draft · 0\/5000 · second/);
    await code.expand(/^101–200, 0\/100 done/);
    await code.row(/^u101, ready/).waitFor();
    await code.picture('large');
    await code
      .row(/^Large, draft/)
      .locator('.monaco-tl-twistie')
      .click();
  });

  it('runs once it is trusted, and holds the patch for a look', async () => {
    await code.trust();
    // Newer versions of VS Code show that page in front of the window.
    const modal = code.page.locator('.monaco-modal-editor-block');
    if (await modal.isVisible()) await modal.getByRole('button', { name: /^Close/ }).click();
    await code.press(/^Small/, 'Run Workflow');
    await code.row(/^Patch to look at: a/).waitFor();
    await code.press(/^a, blocked/, 'Show Changes');
    await code.page.locator('.tab.active').getByText('a: Not Landed').waitFor();
    assert.equal(project.has('a.txt'), false);
    await code.toast('waits for you').getByRole('button', { name: 'Accept' }).click();
    await code.row(/^Small, completed/).waitFor();
    assert.equal(project.read('a.txt'), 'a\n');
  });

  it('shows a report', async () => {
    await code.press(/^Small, completed/, 'Show Report');
    await code.panel.getByRole('heading', { name: 'Evidence' }).waitFor();
    // A preview takes the focus whenever it comes to the front again, which would close an open menu.
    await code.command('View: Close Editor');
  });

  it('points a workflow at its moved folder', async () => {
    await code.expand(/^Other folders/);
    await code.press(/^Moved, .*folder not found/, 'Locate Folder');
    await code.pick('Where is the project', 'first');
    await code.row(/^Moved, draft · 0\/1 · first/).waitFor();
  });

  it('splits a unit by hand, blocks and cancels a part, and deletes the workflow', async () => {
    await project.add([writer('whole')], { title: 'By hand' });
    await code.menu(/^whole, ready/, 'Split Unit...');
    await code.pick('Split whole', 'Split it by hand');
    await code.page.locator('.codelens-decoration').getByText('Apply to Workflow').click();
    await code.page.locator('.tab').getByText('split-whole').waitFor({ state: 'detached' });
    await code.menu(/^whole-1, ready/, 'Block Unit...');
    await code.type('Block whole-1', 'Not yet');
    await code.row(/^Blocked by you: whole-1/).waitFor();
    await code.menu(/^whole-2, ready/, 'Cancel Unit');
    await code.answer('Cancel Unit');
    await code.row(/^whole-2, cancelled · implementer$/).waitFor();
    await code.menu(/^By hand,/, 'Delete Workflow');
    await code.answer('Delete');
    await code.row(/^By hand,/).waitFor({ state: 'detached' });
    assert.equal(fs.existsSync(project.journal), false);
  });

  it('exports agent files into the chosen folder, and installs and uninstalls the skill', async () => {
    await code.command('Baton: Export Agent Files...');
    await code.pick('Which folder?', 'second');
    await code.pick('Export Agent Files', '.github/agents');
    await code.toast('Wrote 10 agent files').waitFor();
    await code.command('Baton: Install Skill');
    await code.toast('The skill, version').waitFor();
    for (const file of ['second/.codex/agents/explorer.toml', '.agents/skills/baton/SKILL.md'])
      assert.ok(fs.existsSync(beside(file)), file);
    await code.command('Baton: Uninstall Skill');
    await code.toast('The skill was removed').waitFor();
    assert.equal(fs.existsSync(beside('.agents/skills/baton')), false);
  });

  it('offers the example on the scripted agent, labelled as such, when no agent is installed', async () => {
    await code.command('Baton: Run Example');
    await code.panel.getByText('Scripted agent (no model)').first().waitFor();
    await code.approve();
    await code.row(/^survey, done/).waitFor();
  });

  it("opens the example's folder in a new window", async () => {
    const opened = code.page.context().waitForEvent('page');
    await code.menu(/^Saved searches,/, 'Open Project in New Window');
    const window = await opened;
    await until(async () => (await window.title()).includes('shop'));
    await window.close();
  });
});
