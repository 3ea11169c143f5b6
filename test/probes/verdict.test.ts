// What green takes, through the command line.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { onlyReadsText } from '../../src/checks/programs';
import { Project, standings, writer } from '../support/project';
import { scratch } from '../support/scratch';

/** An agent that writes `data[unit]`: one set of files, or a list of them for its attempts. */
const delivers = ({ data, unit, attempt, write }) => {
  const sets = [data[unit] ?? {}].flat();
  for (const [file, text] of Object.entries(sets[attempt - 1] ?? {})) write(file, text);
};
const projectOf = (files, data) => new Project({ files, data, agent: delivers });
const unit = (id, scope, positive, more = {}) => writer(id, { scope, proof: { positive }, ...more });

const fee = (free = 50) =>
  `exports.fee = (total) => {\n  if (total > ${free}) {\n    return 0;\n  }\n  return 5;\n};\n`;
const testOf = (name, ...checks) =>
  `const assert = require('assert');\nconst { fee } = require('../${name}');\n${checks.map((check) => `${check};\n`).join('')}`;
const CHEAP = 'assert.equal(fee(10), 5)';
const DEAR = 'assert.equal(fee(60), 0)';
const feeUnit = (id, more) => unit(id, [`${id}.js`, `test/${id}.js`], `node test/${id}.js`, more);

describe('What green takes', () => {
  it('proves a fix whose proof held before, and shows its untested line everywhere', async () => {
    const flat = 'exports.fee = (total) => {\n  return 5;\n};\n';
    const guarded = fee().replace('  return 5', '  if (total < 0) {\n    throw new RangeError();\n  }\n  return 5');
    const files = { 'a.js': flat, 'test/a.js': testOf('a', CHEAP) };
    const project = projectOf(files, { a: { 'a.js': guarded, 'test/a.js': testOf('a', CHEAP, DEAR) } });
    const { by } = await project.addAndRun([feeUnit('a')], { review: true });
    assert.deepEqual(
      [by.a.proof, by.a.probes, by.a.untested],
      ['proved', { tried: 5, caught: 4 }, [{ path: 'a.js', line: 6 }]],
    );

    const untested = /a\.js:6: dropped the statement `throw new RangeError\(\);`/;
    assert.match(project.briefOf('review'), untested);
    const printed = async (...args) => (await project.baton(args[0], project.id, ...args.slice(1))).stdout;
    for (const text of await Promise.all([printed('show', 'a'), printed('report')])) {
      assert.match(text, /4 of 5 probes caught/);
      assert.match(text, untested);
    }
    const diff = await printed('diff');
    assert.match(diff, /^@@.*@@ Line 6\. Untested: Baton dropped the statement/m);
    execFileSync('git', ['apply', '--check'], { cwd: scratch(files), input: diff });
  });

  it('tells the agent once what went unnoticed, keeps its work, and then lands it weak or green', async () => {
    const hollow = (id) => ({ [`${id}.js`]: fee(), [`test/${id}.js`]: testOf(id, 'assert.ok(fee)') });
    const project = projectOf(
      { 'test/fixed.js': testOf('fixed', 'assert.ok(fee)') },
      {
        learns: [hollow('learns'), { 'test/learns.js': testOf('learns', CHEAP, DEAR) }],
        stubborn: hollow('stubborn'),
        fixed: { 'fixed.js': fee() },
      },
    );
    const units = [feeUnit('learns'), feeUnit('stubborn'), feeUnit('fixed', { scope: ['fixed.js'] })];
    await project.add(units, { limits: { max_attempts: 3 } });
    const { stdout } = await project.startRun();
    assert.match(
      stdout,
      /2 units landed with a weak proof \(stubborn, fixed\)\. Baton has not shown that they work.*\n$/,
    );
    assert.deepEqual(standings(await project.do('status')), {
      learns: 'done/proved',
      stubborn: 'done/weak',
      fixed: 'done/weak',
    });
    assert.deepEqual(
      project.called.sort((a, b) => a.localeCompare(b)),
      ['fixed', 'learns', 'learns', 'stubborn', 'stubborn'],
    );
    assert.match(project.briefOf('learns'), /learns\.js:2: negated the condition `total > 50`/);
  });

  it('does not take a run in which no test passed, a comment, a skip or a search for work', async () => {
    const skipped = "require('node:test').skip('a', () => require('../none').f());\n";
    const two = (mark) =>
      `const test = require('node:test');\ntest('a', () => {});\ntest${mark}('b', () => { throw 1; });\n`;
    const project = projectOf(
      { 'note.js': 'exports.n = 1;\n', 'test/skip.js': two('') },
      {
        none: { 'none.js': 'exports.f = () => { throw 1; };\n', 'test/none.js': skipped },
        note: { 'note.js': 'exports.n = 1; // fixed\n' },
        skip: { 'test/skip.js': two('.skip') },
        readme: { 'README.md': 'Fixed\n' },
        search: { 'fee.c': 'int fee() { return 5; }\n' },
      },
    );
    const run = await project.addAndRun(
      [
        unit('none', ['none.js', 'test/none.js'], 'node --test test/none.js'),
        unit('note', ['note.js'], 'grep -q fixed note.js'),
        unit('skip', ['test/skip.js'], 'node --test test/skip.js'),
        unit('readme', ['README.md', 'readme.js'], 'grep -q Fixed README.md'),
        unit('search', ['fee.c'], 'grep -q return fee.c'),
      ],
      { limits: { max_attempts: 1 } },
    );
    assert.deepEqual(standings(run), {
      none: 'failed/failed',
      note: 'done/weak',
      skip: 'done/weak',
      readme: 'done/weak',
      search: 'done/weak',
    });
    assert.match(run.by.none.reason, /no test passed, and 1 was skipped/);
    assert.match(run.by.skip.flags[0], /skips or removes tests in test\/skip\.js/);
  });

  it('tells a command that only reads files from one that may run code', () => {
    const reading = ["grep -q 'a|b;' fee.c", '! grep -r old . 2>&1 && test -f fee.c', '[ $(grep -c x fee.c) = 2 ]'];
    const running = ['make test', './fee | grep 0', 'grep x fee.c && ./fee', 'test "$(./fee)" = 0', 'test/run.sh'];
    assert.deepEqual([...reading, ...running].filter(onlyReadsText), reading);
  });

  it('takes a linter or a syntax check for reading, alone or amid the shell’s own commands', () => {
    const reading = [
      'shellcheck bin/*.sh',
      'bundle exec rubocop',
      'vendor/bin/phpstan analyse',
      'gcc -Wall -fsyntax-only fee.c',
      '(cd lib && ruby -c fee.rb) || exit 1',
      'grep fee fee.c | sort | uniq && echo found',
    ];
    const running = [
      'shellcheck fee.sh && sh fee.sh',
      'bundle exec rspec',
      'vendor/bin/phpunit',
      'gcc -fsyntax-only fee.c && gcc fee.c && ./a.out',
      'bin/test',
      'echo 60 | ./fee',
      'diff <(./fee) expected',
      './rubocop-spec',
    ];
    assert.deepEqual([...reading, ...running].filter(onlyReadsText), reading);
  });

  it('calls a script weak on a syntax check, and proved on a run', async () => {
    const script = (id) => ({ [`${id}.sh`]: 'if [ "$1" -gt 50 ]; then echo 0; fi\n' });
    const broken = 'if [ "$1" -gt 50 ]; then echo 0\n';
    const project = projectOf({ 'read.sh': broken, 'run.sh': broken }, { read: script('read'), run: script('run') });
    const run = await project.addAndRun([
      unit('read', ['read.sh'], 'sh -n read.sh'),
      unit('run', ['run.sh'], 'test "$(sh run.sh 60 2>&1)" = 0'),
    ]);
    assert.deepEqual(standings(run), { read: 'done/weak', run: 'done/proved' });
  });

  it('calls an entry in a table weak on a grep, and proved on a run', async () => {
    const table = (id, entry) => ({ [`${id}.js`]: `module.exports = { full: 20${entry} };\n` });
    const project = projectOf(
      { ...table('read', ''), ...table('run', '') },
      { read: table('read', ', low: 5'), run: table('run', ', low: 5') },
    );
    const run = await project.addAndRun([
      unit('read', ['read.js'], 'grep -q low read.js'),
      unit('run', ['run.js'], `node -e "require('assert').equal(require('./run').low, 5)"`),
    ]);
    assert.deepEqual(standings(run), { read: 'done/weak', run: 'done/proved' });
  });

  it('lets a setup make up for a proof that only reads text, if it reads what the setup made', async () => {
    const script = (id) => ({ [`${id}.sh`]: 'echo 60\n' });
    const files = { '.gitignore': 'out\n', 'read.sh': 'if\n', 'built.sh': 'if\n' };
    const project = projectOf(files, { read: script('read'), built: script('built') });
    const run = await project.addAndRun([
      { ...unit('read', ['read.sh'], 'sh -n read.sh'), setup: 'mkdir -p out' },
      { ...unit('built', ['built.sh'], 'grep 60 out/fee'), setup: 'mkdir -p out; sh built.sh > out/fee; true' },
    ]);
    assert.deepEqual(standings(run), { read: 'done/weak', built: 'done/proved' });
  });

  it('builds again for each probe where the proof reads what the setup has built', async () => {
    const project = projectOf(
      { '.gitignore': 'built\n' },
      { a: { 'a.js': fee(), 'test/a.js': testOf('built/a', CHEAP, DEAR) } },
    );
    const { by } = await project.addAndRun([feeUnit('a', { setup: 'mkdir -p built && cp *.js built; true' })]);
    assert.deepEqual([by.a.proof, by.a.probes], ['proved', { tried: 3, caught: 3 }]);
  });

  it('calls a refactoring preserved only on tests that are no weaker and that see it', async () => {
    const short = 'exports.fee = (total) => (total > 50 ? 0 : 5);\n';
    const ids = ['kept', 'loosened', 'unseen'];
    const project = projectOf(
      {
        ...Object.fromEntries(
          ids.flatMap((id) => [
            [`${id}.js`, fee()],
            [`test/${id}.js`, testOf(id, CHEAP, DEAR)],
          ]),
        ),
        'limits.json': '{ "most": 1 }',
      },
      {
        kept: { 'kept.js': short },
        loosened: { 'loosened.js': short, 'test/loosened.js': testOf('loosened', CHEAP) },
        unseen: { 'limits.json': '{ "most": 2 }' },
        manual: { 'docs/fees.md': '# Fees\n' },
      },
    );
    const preserves = (id, more) =>
      feeUnit(id, { proof: { positive: `node test/${id}.js`, preserves: true }, ...more });
    const manual = writer('manual', { scope: ['docs', 'README.md'], proof: undefined });
    const run = await project.addAndRun([
      preserves('kept'),
      preserves('loosened'),
      preserves('unseen', { scope: 'limits.json' }),
      manual,
    ]);
    assert.deepEqual(standings(run), {
      kept: 'done/preserved',
      loosened: 'done/weak',
      unseen: 'done/weak',
      manual: 'done',
    });
    assert.equal(run.status, 'completed');
  });

  it("wants a test that fails just before a review's fix", async () => {
    const ids = ['tested', 'untested'];
    const work = (id) => ({ [`${id}.js`]: fee(50), [`test/${id}.js`]: testOf(id, CHEAP, DEAR) });
    const project = new Project({
      data: {
        ...Object.fromEntries(ids.map((id) => [id, work(id)])),
        'tested-fix': {
          'tested.js': fee(40),
          'test/tested.js': testOf('tested', CHEAP, DEAR, 'assert.equal(fee(45), 0)'),
        },
        'untested-fix': { 'untested.js': fee(40) },
      },
      agent: ({ data, unit, write }) => {
        for (const [file, text] of Object.entries(data[unit] ?? {})) write(file, text);
        const defect = (path) => ({ kind: 'defect', path, line: 2, text: `${path} is free too late` });
        return unit === 'review' ? { findings: [defect('tested.js'), defect('untested.js')] } : {};
      },
    });
    const { by } = await project.addAndRun(
      ids.map((id) => feeUnit(id)),
      { review: true },
    );
    assert.deepEqual([by['tested-fix'].proof, by['untested-fix'].proof], ['proved', 'weak']);
    assert.match(by['untested-fix'].flags[0], /already passed just before this fix/);
    assert.match(project.briefOf('review-2'), /tested\.js is free too late[^]*\+ {2}if \(total > 40\)/);
  });
});

describe('Evidence is current', () => {
  const price = {
    'config.js': 'exports.tax = 2;\n',
    'check.js': "require('assert').equal(require('./price').price, 20);\n",
  };
  const breaksPrice = {
    a: { 'price.js': "exports.price = 10 * require('./config').tax;\n" },
    b: { 'config.js': 'exports.vat = 2;\n' },
  };
  const chain = [
    unit('a', ['price.js'], 'node check.js'),
    unit('b', ['config.js'], `node -e "require('assert').equal(require('./config').vat, 2)"`, { depends_on: 'a' }),
    writer('c', { depends_on: 'b' }),
  ];

  it('shows no unit green that a later one has broken, when a run is stopped or stops short', async () => {
    const project = new Project({
      files: price,
      data: breaksPrice,
      agent: async ({ data, unit, write, gate }) => {
        if (unit === 'c') await gate('c');
        for (const [file, text] of Object.entries(data[unit] ?? {})) write(file, text);
      },
    });
    await project.add(chain, { limits: { max_attempts: 1 } });
    const running = project.startRun();
    await project.reached('c');
    await project.do('stop');
    await running;
    assert.deepEqual(standings(await project.do('status')), { a: 'done/stale', b: 'done/stale', c: 'ready/pending' });
    project.open('c');
    assert.deepEqual(standings(await project.run()), { a: 'done/failed', b: 'done/proved', c: 'failed/pending' });
  });

  it('takes green from a unit whose tests a later one has gutted, until that is undone', async () => {
    const work = (id) => ({ [`${id}.js`]: fee(), [`test/${id}.js`]: testOf(id, CHEAP, DEAR) });
    const later = {
      'later.txt': '',
      'test/a.js': testOf('a', 'assert.ok(fee)'),
      'test/b.js': testOf('b', DEAR, 'assert.equal(fee(9), 5)'),
    };
    const project = projectOf({}, { a: work('a'), b: work('b'), later });
    const { by } = await project.addAndRun([
      feeUnit('a'),
      feeUnit('b'),
      writer('later', { scope: ['later.txt', 'test'], depends_on: ['a', 'b'] }),
    ]);
    assert.deepEqual([by.a.proof, by.b.proof], ['weak', 'proved']);
    assert.match(by.a.flags[0], /since later changed test\/a\.js/);
    await project.do('undo', 'later');
    assert.equal((await project.do('status')).by.a.proof, 'proved');
  });

  it('does not credit an attempt with a fix that arrived before it or during it', async () => {
    const project = new Project({
      files: { 'src/n.js': 'exports.n = 1;\n', 'check.js': "require('assert').equal(require('./src/n').n, 2);\n" },
      agent: async ({ gate, write, unit, attempt }) => (
        await gate(`${unit}${attempt}`),
        write(`src/${unit}.js`, 'exports.x = y;')
      ),
    });
    await project.add([unit('before', ['src/before.js'], 'node check.js')]);
    const stopped = project.startRun();
    await project.reached('before1');
    await project.do('stop');
    await stopped;
    project.write({ 'src/n.js': 'exports.n = 2;\n' });
    project.open('before1', 'before2');
    assert.equal((await project.run()).by.before.proof, 'weak');

    project.write({ 'src/n.js': 'exports.n = 1;\n' });
    await project.add([unit('during', ['src'], 'node check.js')]);
    const running = project.run();
    await project.reached('during1');
    project.write({ 'src/n.js': 'exports.n = 2;\n' });
    project.open('during1');
    assert.match((await running).by.during.flags[0], /already passed/);
  });

  it('probes work in place in a copy, and is not green where the proof cannot run in one', async () => {
    const work = (id) => ({ [`${id}.js`]: fee(), [`test/${id}.js`]: testOf(id, CHEAP, DEAR) });
    const project = new Project({
      data: { a: work('a'), b: work('b') },
      agent: delivers,
      env: { BATON_SANDBOX: 'off' },
    });
    project.write({ '../sibling/marker': '' });
    await project.add([
      feeUnit('a'),
      feeUnit('b', { proof: { positive: 'test -f ../sibling/marker && node test/b.js' } }),
    ]);
    const { by } = await project.run('--in-place');
    assert.deepEqual([by.a.proof, by.a.probes, by.b.proof], ['proved', { tried: 3, caught: 3 }, 'weak']);
    assert.match(by.b.flags[0], /does not pass in a copy/);
    assert.equal(project.read('a.js'), fee());
  });

  it('is not green where the run on the old code gives no answer', async () => {
    const project = projectOf({}, { a: { 'a.txt': '', 'test/a.sh': 'test -f a.txt || sleep 30\n' } });
    const { by } = await project.addAndRun([unit('a', ['a.txt', 'test'], 'sh test/a.sh')], { limits: { proof_s: 1 } });
    assert.match(by.a.flags[0], /could not tell whether the proof fails on the old code.*timed out/);
  });
});
