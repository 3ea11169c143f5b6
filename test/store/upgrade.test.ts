// Workflows that the released Baton 0.1.0 itself leaves behind, taken up by this build.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Project, isRunning, standings, writer } from '../support/project';
import { scratch } from '../support/scratch';
import { until } from '../support/until';

const RELEASE = '052c0b3';
const root = path.resolve(__dirname, '../..');

describe('After an upgrade from 0.1.0', () => {
  let released;

  before(function () {
    // A shallow clone lacks the release. The stored example in format-1 is opened all the same.
    if (spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: root }).status !== 0) this.skip();
    const folder = scratch();
    execFileSync('tar', ['-x'], {
      cwd: folder,
      input: execFileSync('git', ['archive', RELEASE, 'src', 'scripts', 'package.json'], {
        cwd: root,
        maxBuffer: 64 << 20,
      }),
    });
    fs.symlinkSync(path.join(root, 'node_modules'), path.join(folder, 'node_modules'));
    execFileSync(process.execPath, ['scripts/build.mjs', 'baton', 'launcher'], { cwd: folder });
    released = path.join(folder, 'dist');
  });

  /** A project that the release works on, until `upgrade`. */
  function onRelease(options) {
    const project = new Project(options);
    const current = project.dist;
    project.dist = released;
    return Object.assign(project, { upgrade: () => (project.dist = current) });
  }

  const shown = ({ status, cost, units }) => [
    status,
    cost.calls,
    units.map(({ unit, status, proof, attempts, reason, files_changed }) => [
      unit,
      status,
      proof,
      attempts,
      reason,
      files_changed,
    ]),
  ];

  it('a draft runs', async () => {
    const project = onRelease();
    await project.add([writer('a'), writer('b', { depends_on: 'a' })]);
    project.upgrade();
    assert.deepEqual(standings(await project.run()), { a: 'done/proved', b: 'done/proved' });
  });

  it('done, held and failed units read as they did, and each goes on', async () => {
    const project = onRelease({
      agent: async ({ unit, attempt, work, write, gate }) => {
        if (unit === 'fails' && attempt === 1) return;
        work();
        if (unit === 'wide') write('README.md', 'Changed\n');
        if (unit === 'clash') await gate('clash');
        if (unit === 'asks') return { status: 'blocked', uncertainty: 'Which: this or that?' };
      },
    });
    const units = ['done', 'wide', 'clash', 'asks', 'fails', 'mine'].map((id) => writer(id));
    await project.add(units, { limits: { max_attempts: 1 } });
    await project.do('block', 'mine', 'Not yet');
    const running = project.run();
    await project.reached('clash');
    project.write({ 'clash.txt': 'mine\n' });
    project.open('clash');
    const before = await running;
    const journal = fs.readFileSync(project.journal, 'utf8');

    project.upgrade();
    assert.deepEqual(shown(await project.do('status')), shown(before));
    await project.do('undo', 'done');
    assert.equal(project.has('done.txt'), false);
    for (const args of [['wide'], ['asks'], ['clash', '--keep', 'agents']]) await project.do('accept', ...args);
    await project.do('retry');
    await project.do('unblock', 'mine');
    const after = await project.run();
    assert.deepEqual([after.status, after.cost.calls - before.cost.calls], ['completed', 3]);
    assert.ok(fs.readFileSync(project.journal, 'utf8').startsWith(journal));
  });

  it('a dispatch that was killed in flight is resumed, with no new call and no other unit', async () => {
    const project = onRelease({ agent: async ({ work, gate, unit }) => (work(), gate(unit)) });
    await project.add([writer('a'), writer('b')]);
    const running = project.startRun('--unit', 'a');
    await project.reached('a');
    running.child.kill('SIGKILL');
    await running;
    project.open('a');
    await until(() => !isRunning(project.calls[0].pid));

    project.upgrade();
    const resumed = await project.do('resume', '--yes');
    assert.deepEqual([standings(resumed), project.called], [{ a: 'done/proved', b: 'ready/pending' }, ['a']]);
    assert.equal(project.read('a.txt'), 'a\n');
  });
});
