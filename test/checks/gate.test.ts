// The checks in whole runs, through the command line.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, standings, writer } from '../support/project';
import { toolchainEnv } from '../support/toolchains';
import { until } from '../support/until';

const SHOP = {
  'package.json': '{"scripts":{"test":"node shop.test.js","lint":"eslint --fix ."}}',
  'price.txt': '3',
  'shop.test.js': `const { test } = require('node:test');
const assert = require('assert');
test('is long broken', () => assert.fail('an old failure'));
test('costs 3', () => assert.equal(require('fs').readFileSync('price.txt', 'utf8'), '3'));
`,
};

const pricing = (id) => writer(id, { scope: [`${id}.txt`, 'price.txt', 'shop.test.js'] });
const statuses = ({ checks }) => checks.map(({ command, before, now }) => `${command}: ${before}, ${now}`);

/** A check that notes each run, by the files that it saw. */
const noting = (project, rest = 'true') => `echo $(ls | grep txt) >> "${project.folder}/runs"; ${rest}`;
const runsOf = (project) => fs.readFileSync(path.join(project.folder, 'runs'), 'utf8').split('\n').slice(0, -1);

describe("The project's checks", () => {
  it('are found and approved, and send back a patch that breaks a test, with the failing lines', async () => {
    const project = new Project({
      files: SHOP,
      agent: ({ attempt, work, write }) => {
        work();
        write('price.txt', attempt === 1 ? '4' : '3');
      },
    });
    assert.deepEqual(statuses(await project.add([pricing('a')])), ['npm test: pending, pending']);
    const run = await project.run();
    assert.match(run.stderr, /Checks: +No patch lands that adds a failure to: npm test/);
    assert.deepEqual([run.status, project.called, project.read('price.txt')], ['completed', ['a', 'a'], '3']);
    assert.deepEqual(statuses(run), ['npm test: fails, fails']);

    assert.match(project.calls[0].brief, /npm test \(runs: node shop.test.js\) \(already fails\)/);
    assert.match(project.briefOf('a'), /costs 3 fails[^]*'4' == '3'/);
    assert.doesNotMatch(project.briefOf('a'), /an old failure|node:internal/);
    assert.match(
      (await project.baton('status', project.id)).stdout,
      /Checks\n +npm test +shows no new failure \(1 old one\)/,
    );
    assert.match((await project.baton('report', project.id)).stdout, /## Checks\n\n- `npm test`: shows no new failure/);
  });

  it('tell the reviewer of a test that was changed to pass, and keep the review of a one-file change', async () => {
    const project = new Project({
      files: SHOP,
      data: {
        title: 'Dearer',
        units: [writer('a', { scope: ['price.txt', 'shop.test.js'], proof: { positive: 'grep 4 price.txt' } })],
      },
      agent: ({ role, data, fs, write }) => {
        if (role === 'planner') return data;
        if (role !== 'implementer') return;
        write('price.txt', '4');
        write('shop.test.js', fs.readFileSync('shop.test.js', 'utf8').replace("'3')", "'4')"));
      },
    });
    await project.plan('Raise the price', '--check', 'node shop.test.js');
    const run = await project.run();
    assert.deepEqual([run.status, project.called], ['completed', ['plan', 'a', 'review']]);
    assert.match(
      project.briefOf('review'),
      /fails these tests as they stood.*\n- costs 3 fails in `node shop.test.js`/,
    );
    assert.ok(run.by.a.flags.includes('It edits or removes tests that its code would fail: costs 3.'), run.by.a.flags);
  });

  it('judge patches that finish together on top of each other, and run once for each tree', async () => {
    const project = new Project({ agent: async ({ gate, work, unit }) => (await gate(unit), void work()) });
    // Each of a and b is fine alone. The first to be checked waits, so that the others queue up behind it.
    const waitsForAll = `if [ -f a.txt ]; then ${project.gateCommand('check')}; fi`;
    const check = noting(project, `${waitsForAll}; [ ! -f a.txt ] || [ ! -f b.txt ]`);
    await project.add(
      ['a', 'b', 'c'].map((id) => writer(id)),
      { checks: [check], limits: { max_attempts: 1 } },
    );
    const running = project.run();
    for (const [index, unit] of ['a', 'b', 'c'].entries()) {
      await project.reached(unit);
      project.open(unit);
      await until(() => runsOf(project).length === index + 2);
    }
    project.open('check');
    const run = await running;
    assert.deepEqual(standings(run), { a: 'done/proved', b: 'failed/pending', c: 'done/proved' });
    // Then b again, in case it was flaky, and its "before" again; and c without b.
    const [ab, abc, ac] = ['a.txt b.txt', 'a.txt b.txt c.txt', 'a.txt c.txt'];
    assert.deepEqual(runsOf(project), ['', 'a.txt', ab, abc, ab, 'a.txt', ac]);
  });

  it("go on after Stop, and see the user's edit that was made while they ran", async () => {
    const project = new Project();
    const waits = `if [ -f a.txt ]; then ${project.gateCommand('check')}; fi`;
    const checks = [`${waits}; [ ! -f a.txt ] || [ ! -f mine.txt ]`];
    await project.add([writer('a')], { checks, limits: { max_attempts: 1 } });
    const first = project.run();
    await project.reached('check');
    await project.do('stop');
    assert.equal((await first).status, 'paused');

    fs.rmSync(path.join(project.folder, 'at-check'));
    const second = project.run();
    await project.reached('check');
    project.write({ 'mine.txt': '' });
    project.open('check');
    assert.deepEqual([(await second).by.a.status, project.called, project.has('a.txt')], ['failed', ['a'], false]);
  });

  it('see what the setup of a patch ahead in line installs', async () => {
    const project = new Project({
      files: { '.gitignore': 'installed\n' },
      agent: async ({ unit, gate, work }) => {
        if (unit === 'b') await gate('b');
        work();
      },
    });
    const waits = `if [ -f a.txt ]; then ${project.gateCommand('check')}; fi`;
    const check = noting(project, `${waits}; [ ! -f a.txt ] || [ -f installed ]`);
    await project.add([writer('a', { setup: 'touch installed' }), writer('b')], { checks: [check] });
    const running = project.run();
    await project.reached('check');
    project.open('b');
    await until(() => runsOf(project).includes('a.txt b.txt'));
    project.open('check');
    assert.deepEqual([(await running).status, project.calls.length], ['completed', 2]);
  });

  it('spend no call on a flaky test, and reuse the last run at closeout', async () => {
    const project = new Project();
    const check = noting(project, `[ $(wc -l < "${project.folder}/runs") != 2 ]`);
    const run = await project.addAndRun([writer('a'), writer('b', { depends_on: ['a'] })], { checks: [check] });
    assert.deepEqual([run.status, project.called], ['completed', ['a', 'b']]);
    assert.deepEqual(runsOf(project), ['', 'a.txt', 'a.txt', 'a.txt b.txt']);
  });

  it('say "not judged" where an old failure could hide anything, or a tool is missing', async () => {
    const checks = ['false', 'no-such-tool', 'python3 -m no_such_module'];
    const run = await new Project({ env: toolchainEnv() }).addAndRun([writer('a')], { checks });
    assert.deepEqual([run.status, run.checks.map(({ now }) => now)], ['completed', ['fails', 'error', 'error']]);
    assert.deepEqual(run.by.a.flags, [
      'The check `false` was not judged: it failed before too, and does not say which test or line fails.',
      'The check `no-such-tool` was not judged: no-such-tool is missing; install it, or change the checks.',
      'The check `python3 -m no_such_module` was not judged: no_such_module is missing; install it, or change the checks.',
    ]);
  });

  it('run a slow one before the review, find the unit to blame with no call, and add its fix', async () => {
    const project = new Project({
      files: SHOP,
      agent: ({ unit, work, write }) => {
        if (unit === 'b-fix') return write('price.txt', '3');
        work();
        if (unit === 'b') write('price.txt', '4');
      },
    });
    const units = [writer('a'), { ...pricing('b'), depends_on: ['a'] }, writer('c', { depends_on: ['b'] })];
    const check = `[ -f "${project.folder}/tried" ] || { touch "${project.folder}/tried"; sleep 30; }; node shop.test.js`;
    const run = await project.addAndRun(units, { review: true, checks: [check], limits: { slow_check_s: 0.2 } });
    assert.deepEqual([run.status, project.called], ['completed', ['a', 'b', 'c', 'b-fix', 'review']]);
    assert.match(project.briefOf('b-fix'), /The failures to fix[^]*costs 3 fails/);
    assert.deepEqual([run.by['b-fix'].proof, run.checks[0].slow, project.read('price.txt')], ['proved', true, '3']);
  });

  it("keep a workflow from completing while one newly fails, and pay no agent for the user's edit", async () => {
    const project = new Project({
      files: { 'price.txt': '3' },
      agent: async ({ role, gate, work }) => {
        if (role === 'implementer') work();
        else await gate('review');
      },
    });
    await project.add([writer('a')], { review: true, checks: ['grep 3 price.txt'] });
    const running = project.run();
    await project.reached('review');
    project.write({ 'price.txt': '4' });
    project.open('review');
    const stopped = await running;
    assert.deepEqual([stopped.status, project.called], ['stopped', ['a', 'review']]);
    assert.deepEqual([statuses(stopped), stopped.needs[0].title], [['grep 3 price.txt: passes, fails'], 'Check fails']);
    assert.equal((await project.do('prove')).code, 1);

    project.write({ 'price.txt': '3' });
    assert.equal((await project.do('prove')).status, 'completed');
  });

  it('judge inline work against the folder as it was claimed', async () => {
    const project = new Project({ files: SHOP });
    await project.add([pricing('a')], { checks: ['node shop.test.js'] });
    await project.do('approve', '--inline', '--yes');
    await project.do('claim', 'a');
    project.write({ 'a.txt': '', 'shop.test.js': SHOP['shop.test.js'].replace("test('costs", "test.skip('costs") });
    const refused = await project.baton('finish', project.id, 'a');
    assert.match(refused.stdout + refused.stderr, /costs 3 passed, and is now skipped/);

    project.write({ 'shop.test.js': SHOP['shop.test.js'] });
    await project.baton('finish', project.id, 'a');
    assert.equal((await project.do('status')).status, 'completed');
  });

  it('take the flags in place of the plan, remember a choice but not going without, and need approval', async () => {
    const project = new Project({ files: SHOP });
    const commandsOf = ({ checks }) => checks.map(({ command }) => command);
    await project.add([writer('a'), writer('b')], { checks: ['false'] });
    const file = path.join(project.folder, 'plan.baton.json');
    assert.deepEqual(commandsOf(await project.json('add', file, '--check', 'true', '--check', ':')), ['true', ':']);
    assert.deepEqual(commandsOf(await project.json('add', file, '--no-checks')), []);
    assert.equal((await project.baton('add', file, '--no-checks', '--check', 'true')).code, 2);
    assert.equal((await project.baton('add', file, '--check', ' ')).code, 2);
    assert.deepEqual(commandsOf(await project.add([writer('a'), writer('b')])), ['true', ':']);

    await project.run('--unit', 'a');
    const unapproved = await project.do('run', '--check', `touch "${project.folder}/ran"`);
    assert.deepEqual([unapproved.by.b.status, fs.existsSync(path.join(project.folder, 'ran'))], ['waiting', false]);
    assert.deepEqual(commandsOf(await project.do('checks', '--find')), ['npm test']);
  });

  const LANGUAGES = {
    Python: {
      'pytest.ini': '',
      'price.py': 'PRICE = 3\n',
      'test_price.py': 'from price import PRICE\ndef test_price():\n    assert PRICE == 1 + 2\n',
    },
    Go: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'price.go': 'package shop\n\nvar Price = 3\n',
      'price_test.go':
        'package shop\nimport "testing"\nfunc TestPrice(t *testing.T) { if Price != 1+2 { t.Fail() } }\n',
    },
    Rust: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      'src/lib.rs': 'pub const PRICE: i32 = 3;\n#[test]\nfn price() { assert_eq!(PRICE, 1 + 2) }\n',
    },
  };
  for (const [language, files] of Object.entries(LANGUAGES)) {
    it(`keep a regression out of a ${language} project`, async () => {
      const source = Object.keys(files).find((name) => files[name].includes(' = 3'));
      const project = new Project({
        files,
        env: toolchainEnv(),
        data: { source },
        agent: ({ data, fs, work, write }) => {
          work();
          write(data.source, fs.readFileSync(data.source, 'utf8').replace(' = 3', ' = 4'));
        },
      });
      const run = await project.addAndRun([writer('a', { scope: ['a.txt', source] })], { limits: { max_attempts: 1 } });
      assert.deepEqual(
        [run.by.a.status, project.read(source), run.checks[0].before],
        ['failed', files[source], 'passes'],
      );
      assert.match(run.by.a.reason, /has 1 new failure: .*price.* fails/i);
    });
  }
});
