import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scriptFor } from '../../example/script.mjs';
import { Project, standings, writer } from '../support/project';
import { startScriptedModel } from '../support/scripted-model';
import { until } from '../support/until';
import { Workbench } from './workbench';

const unitIn = (prompt) => /^Unit: (\S+)/m.exec(prompt)?.[1];

describe('The packaged extension, with the real agent programs on a scripted model', function () {
  this.timeout(180_000);
  const code = new Workbench();
  let model, project, script;

  before(async () => {
    model = await startScriptedModel((call) => script(call));
    project = new Project({ env: model.env });
    await code.open({ workspace: project.repo, env: project.env, settings: { 'baton.defaultHost': 'codex' } });
  });
  afterEach(function () {
    return code.tidy(this.currentTest);
  });
  after(async () => {
    await code.end();
    await model.close();
  });

  it('welcomes a new user, and finds both agents', async () => {
    await code.sidebar.getByRole('button', { name: 'Plan Task' }).last().waitFor({ timeout: 60_000 });
    await code.command('Baton: Find Agents');
    await code.dialog.getByText('Codex, Copilot and Claude Code can be used.').waitFor();
    await code.picture('welcome');
    await code.answer('OK');
  });

  describe('the example', () => {
    let shop;

    it('goes from the palette through approval to completed, also across a reload', async () => {
      let release;
      const reloaded = new Promise((resolve) => (release = resolve));
      script = async ({ prompt }) => {
        const { files, result } = scriptFor(unitIn(prompt));
        if (result.unit === 'store') await reloaded;
        return [...(Object.keys(files).length > 0 ? [{ write: files }] : []), { say: result }];
      };
      await code.command('Baton: Run Example');
      await code.pick('Who is to do the work?', 'Codex, Copilot and Claude Code');
      await code.panel.getByText('node --test test/store.test.js').first().waitFor();
      await code.row(/^Approval/).waitFor();
      assert.equal(model.calls.length, 0);
      await code.picture('approval');
      await code.approve();

      await code.row(/^store, running · proof pending · implementer · Codex/).waitFor();
      await code.status.locator('.codicon-sync').waitFor();
      await code.picture('running');
      await Promise.all([code.page.waitForEvent('load'), code.command('Developer: Reload Window')]);
      await code.row(/^store, running/).waitFor({ timeout: 60_000 });
      await code.status.click();
      await code.panel.getByRole('group', { name: /^store, running/ }).waitFor();
      release();

      await code.row(/^Saved searches, completed · 8\/8/).waitFor({ timeout: 120_000 });
      await code.row(/^store, done · proved/).waitFor();
      await code.status.getByText('Baton 8/8').waitFor();
      await code.panel.getByRole('group', { name: /^commands, done, proved/ }).waitFor();
      await code.toast('"Saved searches" is completed: 8 units done.').waitFor();
      await code.picture('completed');

      const hosts = Object.fromEntries(model.calls.map(({ prompt, host }) => [unitIn(prompt), host]));
      assert.deepEqual(
        [model.calls.length, hosts.store, hosts.commands, hosts.review],
        [8, 'codex', 'codex', 'copilot'],
      );
      [{ id: project.id, repo: shop }] = await project.json('list');
      const output = execFileSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: shop, encoding: 'utf8' });
      assert.match(output, /^# fail 0$/m);
      assert.ok(fs.existsSync(path.join(shop, 'test/commands.test.js')));
    });

    it('shares the selection between the graph and the tree', async () => {
      await code.panel.getByRole('group', { name: /^design,/ }).click();
      await code.sidebar.getByRole('treeitem', { name: /^design,/, selected: true }).waitFor();
      await code
        .row(/^store,/)
        .locator('.label-name')
        .click();
      await code.panel.locator('[data-unit="store"][aria-current="true"]').waitFor();
    });

    it("shows the workflow's changes in the multi-file diff", async () => {
      await code.press(/^Saved searches/, 'Show Changes');
      await code.page.locator('.tab.active').getByText('Saved searches: Landed (7 files)').waitFor();
      await code.page.locator('.multiDiffEditor .view-lines').getByText('node:test').first().waitFor();
      await code.picture('changes');
    });

    it('shows a finding in Problems and at its line', async () => {
      await code.command('View: Focus Problems (Errors, Warnings, Infos)');
      await code.page.locator('.markers-panel').getByText('Every test that saves').dblclick();
      await code.page.locator('.review-widget').getByText('Every test that saves').waitFor();
      await code.picture('finding');
      await code.command('Baton: Clear Review Findings');
      await code.page.locator('.review-widget').waitFor({ state: 'detached' });
      await code.command('View: Toggle Panel Visibility');
    });

    it('keeps the ticks of the checklist', async () => {
      await code.expand(/^checklist, done/);
      await code
        .row(/^Save a search for/)
        .getByRole('checkbox')
        .click();
      await code.row(/^Checklist, 1\/3/).waitFor();
      const { checklist } = await project.do('show', 'checklist');
      assert.deepEqual(
        checklist.map(({ ticked }) => ticked),
        [false, true, false],
      );
      await code.expand(/^store, done/);
      await code.picture('details');
    });

    it('calls a proof stale when its file changes outside the workspace', async () => {
      fs.appendFileSync(path.join(shop, 'src/searches/store.js'), '// mine\n');
      await code.row(/^store, done · stale proof/).waitFor();
    });
  });

  describe('a typed request', () => {
    it('goes through a split, a defect, its fix and a checklist to completed', async () => {
      const small = { breadth: 1, change_surface: 1 };
      const both = {
        proof: { positive: 'test -f hello.txt && test -f bye.txt' },
        scope: ['hello.txt', 'bye.txt'],
        acceptance: ['hello is written', 'bye is written'],
      };
      const done = (more = {}) => ({ say: { confidence: 0.9, ...more } });
      const steps = {
        hello: [{ write: { 'hello.txt': 'helo\n' } }, done()],
        bye: [{ write: { 'bye.txt': 'bye\n' } }, done()],
        review: [done({ findings: [{ kind: 'defect', path: 'hello.txt', line: 1, text: 'It is misspelt' }] })],
        'hello-fix': [{ write: { 'hello.txt': 'hello\n' } }, done()],
        'review-2': [done({ findings: [{ kind: 'manual_check', text: 'Read both aloud' }] })],
      };
      script = ({ prompt }) => {
        if (prompt.startsWith('You are the planner'))
          return [{ say: { title: 'Greetings', units: [writer('greet', { ...both, complexity: { breadth: 4 } })] } }];
        if (prompt.includes('too large for one agent call'))
          return [{ say: { units: ['hello', 'bye'].map((id) => writer(id, { complexity: small })) } }];
        return steps[unitIn(prompt)] ?? [done({ findings: [{ kind: 'manual_check', text: 'Read hello.txt aloud' }] })];
      };
      model.calls.length = 0;
      await code.command('Baton: Plan Task...');
      await code.type('Plan Task', 'Greet and part. Done when both files exist.');
      await code.pick('Budget', 'Medium');
      await code.toast('Planning').getByRole('link', { name: 'Show Log' }).waitFor();
      await code.picture('planning');
      await code.panel.getByText('test -f bye.txt').first().waitFor({ timeout: 60_000 });
      await code.approve();
      await code.row(/^Greetings, completed/).waitFor({ timeout: 120_000 });
      await code.picture('planned and completed');

      project.id = await until(async () => (await project.json('list')).find(({ title }) => title === 'Greetings')?.id);
      const view = await project.do('status');
      const checklist = view.units.find(({ role }) => role === 'test_writer').unit;
      assert.deepEqual(standings(view), {
        greet: 'replaced/proved',
        hello: 'done/proved',
        bye: 'done/proved',
        review: 'done',
        // It comes with no test that failed before it.
        'hello-fix': 'done/weak',
        'review-2': 'done',
        [checklist]: 'done',
      });
      assert.deepEqual([project.read('hello.txt'), model.calls.length], ['hello\n', 8]);
      await code.command('View: Focus Problems (Errors, Warnings, Infos)');
      await code.page.locator('.markers-panel').getByText('No problems have been detected').waitFor();
    });
  });

  describe('one unit', () => {
    it('goes to the host that the user names, and no other unit runs', async () => {
      script = ({ prompt }) => [{ write: { [`${unitIn(prompt)}.txt`]: 'done\n' } }, { say: { confidence: 0.9 } }];
      model.calls.length = 0;
      await project.add([writer('one'), writer('two'), writer('three')], { title: 'One' });
      await code.row(/^one, ready/).waitFor();
      await code.command('Baton: Dispatch to Copilot');
      await code.pick('Choose a unit to dispatch', /^one$/);
      await code.approve();
      await code.row(/^One, paused · 1\/3/).waitFor({ timeout: 60_000 });
      await code.menu(/^two, ready/, 'Dispatch to Codex');
      // The first approval named Copilot alone.
      await code.approve();
      await code.row(/^One, paused · 2\/3/).waitFor({ timeout: 60_000 });
      assert.deepEqual(
        model.calls.map(({ host }) => host),
        ['copilot', 'codex'],
      );
    });

    it('waits for a host that is down, until the user has it tried now', async () => {
      script = () => [{ status: 529 }];
      await code.menu(/^three, ready/, 'Dispatch to Claude Code');
      await code.approve();
      await code.panel.getByText(/^Claude Code is paused until/).waitFor({ timeout: 60_000 });
      await code.picture('host paused');
      script = () => [{ write: { 'three.txt': 'done\n' } }, { say: { confidence: 0.9 } }];
      await code.press(/^Claude Code is paused until/, 'Try Paused Hosts Now', { midRun: true });
      await code.row(/^One, completed · 3\/3/).waitFor({ timeout: 60_000 });
      await code.command('Baton: Show Timeline');
      await code.picture('spending');
    });
  });
});
