import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { until } from '../support/until';
import { Workbench } from './workbench';

async function agent({ unit, role, work, gate }) {
  if (role === 'planner') {
    await gate('planner');
    const units = ['wish', 'list'].map((id) => {
      return { unit: id, goal: id, acceptance: 'Done', scope: [`${id}.txt`], proof: { positive: `test -f ${id}.txt` } };
    });
    return { title: 'Wishes', units };
  }
  if (unit === 'slow') await gate('slow');
  work();
}

describe('The extension, with several folders, windows and reloads', function () {
  this.timeout(120_000);
  const project = new Project({ name: 'first', agent });
  const beside = (name) => path.join(project.folder, name);
  const code = new Workbench();

  before(async () => {
    writeFiles(project.folder, {
      'both.code-workspace': JSON.stringify({ folders: [{ path: 'first' }, { path: 'second' }] }),
      'second/other.baton.json': JSON.stringify({ title: 'Other', review_waiver: 'A test', units: [writer('other')] }),
    });
    await code.open({ workspace: beside('both.code-workspace'), env: project.env });
    await code.sidebar.getByText('Say what you want done').waitFor({ timeout: 60_000 });
  });
  afterEach(function () {
    return code.tidy(this.currentTest);
  });
  after(() => code.end());

  it('runs a plan in the folder that holds its file, and in no other', async () => {
    await code.command('Baton: Add Plan...');
    await code.pick('Add Plan', 'other.baton.json');
    await code.row(/^Other, draft · 0\/1 · second/).waitFor();
    [{ id: project.id }] = await project.json('list');
    await project.do('approve', '--yes', ...project.agentFlags);
    await code.press(/^Other, paused/, 'Run Workflow');
    await code.row(/^Other, completed/).waitFor();
    assert.deepEqual([fs.existsSync(beside('second/other.txt')), project.has('other.txt')], [true, false]);
  });

  it('keeps a report across a reload, announces a plan that arrives after it, and brings its review back after another', async () => {
    const planning = project.start(['plan', 'Add a wish list', ...project.agentFlags]);
    await code.status.getByText('planning').waitFor();
    await code.press(/^Other, completed/, 'Show Report', { midRun: true });
    await code.panel.getByRole('heading', { name: 'Evidence' }).waitFor();
    // With its view in sight, the extension would be started before the report asks for it.
    await code.command('View: Show Explorer');
    await code.reload();
    await code.panel.getByRole('heading', { name: 'Evidence' }).waitFor();
    await code.status.getByText('planning').waitFor({ timeout: 60_000 });
    project.open('planner');
    await planning;
    await code.toast('The plan "Wishes" is ready').getByRole('button', { name: 'Review and Approve' }).click();
    await code.panel.getByText('Baton adds a review of the whole change').waitFor();
    await code.panel.getByRole('checkbox', { name: 'Work in place' }).check();
    await code.panel.getByText('changed in place').waitFor();
    await code.picture('plan review');

    await code.reload();
    await code.panel.getByText('changed in place').waitFor({ timeout: 60_000 });
    await code.approve();
    await code.row(/^Wishes, completed/).waitFor();
  });

  it('shows one run in two windows, either of which stops and resumes it', async () => {
    const other = await code.secondWindow();
    try {
      await project.add([writer('slow')], { title: 'Shared' });
      await project.do('approve', '--yes', ...project.agentFlags);
      await code.press(/^Shared, paused/, 'Run Workflow');
      await project.reached('slow');
      await other.press(/^Shared, running/, 'Stop', { midRun: true });
      await code.row(/^slow, ready/).waitFor();

      await other.press(/^Shared, paused/, 'Run Workflow');
      await until(() => project.called.filter((unit) => unit === 'slow').length === 2);
      await code.row(/^slow, running/).waitFor();
    } finally {
      await other.page.close();
    }
    project.open('slow');
    await code.row(/^Shared, completed/).waitFor();
    assert.equal(project.called.filter((unit) => unit === 'slow').length, 2);
  });
});
