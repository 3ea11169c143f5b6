import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { Workbench } from './workbench';

describe('The extension, in an untrusted workspace of two folders', function () {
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
    await code.open({ workspace: beside('both.code-workspace'), env: project.env, trusted: false, settings });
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
    await code.command('Workspaces: Manage Workspace Trust');
    await code.page
      .getByRole('button', { name: /^Trust(,|$)/ })
      .first()
      .click();
    await code.page.locator('[id="status.workspaceTrust"]').waitFor({ state: 'detached' });
    await code.command('View: Close Editor');
    await code.press(/^Small/, 'Run Workflow');
    await code.row(/^Patch to look at: a/).waitFor();
    await code.press(/^a, blocked/, 'Show Changes');
    await code.page.locator('.tab.active').getByText('a: Not Landed').waitFor();
    assert.equal(project.has('a.txt'), false);
    await code.toast('waits for you').getByRole('button', { name: 'Accept' }).click();
    await code.row(/^Small, completed/).waitFor();
    assert.equal(project.read('a.txt'), 'a\n');
  });

  it('exports a report', async () => {
    await code.command('Baton: Export Report');
    await code.pick('Choose a workflow to report on', 'Small');
    await code.text('# Small').waitFor();
  });

  it('points a workflow at its moved folder', async () => {
    await code.expand(/^Other folders/);
    await code.press(/^Moved, .*folder not found/, 'Locate Folder');
    await code.pick('Where is the project', 'first');
    await code.row(/^Moved, draft · 0\/1 · first/).waitFor();
  });
});
