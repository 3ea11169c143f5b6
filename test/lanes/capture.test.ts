import assert from 'node:assert/strict';
import fs from 'node:fs';
import { rebase } from '../../src/lanes/merge/rebase';
import { scratch, writeFiles } from '../support/scratch';
import { exists, fixture, isPosix, listing, must, paths, read, snapshot } from './fixture';

const FILES = {
  '.gitignore': '.env\nbuild/\n',
  '.env': 'KEY=1\n',
  '.git/HEAD': 'main\n',
  'src/a.js': 'one\ntwo\nthree\n',
  'test/a.js': 'assert\n',
  'node_modules/dep/index.js': 'dep\n',
};

(isPosix ? describe : describe.skip)('capturing an agent’s changes', () => {
  for (const place of ['lane', 'in place']) {
    describe(place, () => {
      /** Returns the fixture, with `act` to play the agent and capture from a new process. */
      async function begun(scope = ['src'], files = FILES) {
        const made = fixture(files, scope);
        const open = () => (place === 'lane' ? made.reopen().lane(0) : made.reopen().inPlace());
        await (place === 'lane' ? made.start() : open().begin(made.work));
        const act = (command) => {
          must(open().path, command);
          return open().capture(made.work);
        };
        return { ...made, act };
      }

      it('sorts them by scope, keeps both versions, and can be repeated', async () => {
        const { act, text } = await begun();
        const changes = await act(`echo 1 > src/a.js; echo 2 > src/b.js; echo 3 > test/a.js; echo 4 > notes
          echo 5 > .env; echo 6 > .git/HEAD; mkdir build src/.git; echo 7 > build/out; echo 8 > src/.git/HEAD`);
        assert.deepEqual(listing(changes), {
          patch: ['src/a.js', 'src/b.js'],
          outside: ['test/a.js'],
          strays: ['notes'],
          ignored: ['.env'],
        });
        const sides = ([{ before, after }]) => [text(before), text(after)];
        assert.deepEqual(sides(changes.patch), [FILES['src/a.js'], '1\n']);
        assert.deepEqual(sides(changes.outside), ['assert\n', '3\n']);
        assert.deepEqual(sides(changes.ignored), ['KEY=1\n', '5\n']);
        assert.deepEqual(await act('true'), changes);
      });

      it('catches an edit that keeps size and time, and passes over a touch', async () => {
        const { act } = await begun();
        const changes = await act(`cp -p test/a.js t; echo ASSERT > test/a.js; touch -r t test/a.js; rm t
          touch src/a.js .env node_modules/dep/index.js`);
        assert.deepEqual(listing(changes), { outside: ['test/a.js'] });
      });

      it('lets no ignore rule or cache tag hide an edit', async () => {
        const { act } = await begun(['src', '.gitignore']);
        const changes = await act('echo test >> .gitignore; touch test/CACHEDIR.TAG; echo > test/a.js');
        assert.deepEqual(listing(changes), { patch: ['.gitignore'], outside: ['test/a.js'] });
      });

      it('follows a new ignore rule for new files only if it is in scope', async () => {
        const build = 'echo dist/ >> .gitignore; mkdir src/dist; echo > src/dist/out';
        assert.deepEqual(listing(await (await begun(['.'])).act(build)), {
          patch: ['.gitignore'],
          ignored: ['src/dist/out'],
        });
        assert.deepEqual(listing(await (await begun()).act(build)), {
          patch: ['src/dist/out'],
          outside: ['.gitignore'],
        });
      });

      it('takes an ignored file into the patch only if the scope names it', async () => {
        const agent = 'echo 2 > .env; mkdir build; echo > build/out; echo > node_modules/dep/index.js';
        const named = await (await begun(['.env', 'build/**', '**/*.js'])).act(agent);
        assert.deepEqual(listing(named), { patch: ['.env', 'build/out'], ignored: ['node_modules/dep/index.js'] });
      });

      it('lets an inner .gitignore take a folder back', async () => {
        const { act } = await begun(['src'], {
          '.gitignore': 'lib/\n*.log\n',
          'src/.gitignore': '!lib/\n',
          'src/lib/a': '',
        });
        const changes = await act('echo 1 > src/lib/a; echo > src/lib/b; echo > src/lib/c.log');
        assert.deepEqual(listing(changes), { patch: ['src/lib/a', 'src/lib/b'], ignored: ['src/lib/c.log'] });
      });
    });
  }

  it('gives the proof exactly what would land', async () => {
    const { root, lane, attempt } = fixture(FILES);
    await attempt(`echo 1 > src/a.js; echo > notes; mkdir -p empty build src/__pycache__; echo > build/out; rm .env
      echo > node_modules/dep/index.js; echo > node_modules/dep/new.js; rm -r .git test; mkfifo src/pipe`);
    assert.deepEqual(snapshot(lane.path), { ...snapshot(root), 'src/a.js': '644 1\n' });
    assert.ok(!exists(lane.path, 'src/pipe'));
  });

  it('survives an agent that deletes its lane, or swaps a folder for a link', async () => {
    const { root, lane, attempt, text } = fixture(FILES);
    const real = snapshot(root);
    const deleted = await attempt(`rm -rf "$(dirname "$PWD")"`);
    assert.deepEqual(paths(deleted.patch), ['src/a.js']);
    assert.deepEqual(
      deleted.outside.map(({ before }) => text(before)),
      [FILES['.gitignore'], 'assert\n'],
    );

    const swapped = await attempt(`rm -r test node_modules; ln -s ${root}/test ${root}/node_modules .`);
    assert.deepEqual([paths(swapped.outside), paths(swapped.strays)], [['test/a.js'], ['test']]);
    assert.deepEqual([snapshot(root), snapshot(lane.path)], [real, real]);
  });

  it('keeps the base of a scope’s file that the user changes too, and makes any other a conflict', async () => {
    const { root, lane, work, start, content, text } = fixture({ ...FILES, touched: '1' });
    await start();
    writeFiles(root, { 'src/a.js': 'user\n', 'test/a.js': 'user\nassert\n', touched: '2' });
    must(lane.path, 'echo agent | tee -a src/a.js test/a.js; touch touched');
    const { patch, outside } = await lane.capture(work);
    assert.equal(text(patch[0].before), FILES['src/a.js']);
    assert.deepEqual(paths(outside), ['test/a.js']);
    assert.equal((await rebase(root, outside, content)).kind, 'conflict');
  });

  it('keeps the lane’s own path out of links and ignored files in a patch', async () => {
    const { root, lane, attempt, text } = fixture(FILES, ['.env', 'link']);
    writeFiles(root, { '.env': `DB=${root}/db\n` });
    const { patch } = await attempt('echo B=2 >> .env; ln -s "$PWD/src" link');
    assert.deepEqual([text(patch[0].before), text(patch[0].after)], [`DB=${root}/db\n`, `DB=${root}/db\nB=2\n`]);
    assert.equal(patch[1].after.target, `${root}/src`);
    assert.equal(read(lane.path, '.env'), `DB=${lane.path}/db\nB=2\n`);
    assert.equal(fs.readlinkSync(`${lane.path}/link`), `${lane.path}/src`);
  });

  it('handles files too large to read whole', async () => {
    const { root, lane, attempt, content } = fixture({ 'src/big': Buffer.alloc(3_000_000, 'x') });
    const [{ before, after }] = (await attempt(`echo >> src/big; : > ${root}/src/big`, { PATH: process.env.PATH }))
      .patch;
    assert.deepEqual([content.sizeOf(before.hash), content.sizeOf(after.hash)], [3_000_000, 3_000_001]);
    assert.equal(fs.statSync(`${lane.path}/src/big`).size, 3_000_001);
  });

  it('carries over the earlier work that still applies', async () => {
    const { root, lane, work, attempt, start, text } = fixture({ ...FILES, 'src/c.js': 'c\n' });
    const { patch } = await attempt('echo four >> src/a.js; echo b > src/b.js; echo agent > src/c.js');
    writeFiles(root, { 'src/a.js': 'ONE\ntwo\nthree\n', 'src/c.js': 'user\n' });
    await start(patch);
    const again = await lane.capture(work);
    assert.deepEqual(listing(again), { patch: ['src/a.js', 'src/b.js'] });
    assert.equal(text(again.patch[0].after), 'ONE\ntwo\nthree\nfour\n');
  });

  it('counts earlier work in place while it is still there, and writes nothing', async () => {
    const { root, project, work, text } = fixture(FILES);
    const real = project.inPlace();
    await real.begin(work);
    must(root, 'echo four >> src/a.js; echo b > src/b.js');
    const { patch } = await real.capture(work);
    must(root, 'rm src/b.js');
    const before = snapshot(root);
    await real.begin(work, patch);
    assert.deepEqual(snapshot(root), before);
    must(root, 'echo five >> src/a.js');
    const again = await real.capture(work);
    assert.deepEqual(listing(again), { patch: ['src/a.js'] });
    assert.equal(text(again.patch[0].before), FILES['src/a.js']);
  });

  it('never takes a folder that was too large to snapshot for the agent’s work', async () => {
    const { root, project, reopen, work } = fixture({ '.gitignore': 'data\n', 'data/small': '', 'data/huge': '' }, [
      '.',
    ]);
    fs.truncateSync(`${root}/data/huge`, 3 * 1024 ** 3);
    await project.inPlace().begin(work);
    must(root, 'rm data/huge; : > .gitignore');
    assert.deepEqual(listing(await reopen().inPlace().capture(work)), { patch: ['.gitignore'] });
  });

  it('applies one patch over another, without what a proof left behind', async () => {
    const { root, lane, attempt, content } = fixture(FILES);
    const { patch } = await attempt('echo 1 > src/a.js; mkdir src/new; echo 2 > src/new/b.js');
    must(lane.path, 'mkdir build; echo > build/out; echo > report; echo > test/a.js');
    await lane.apply([{ path: patch[1].path, before: patch[1].after, after: null }], content);
    assert.deepEqual(snapshot(lane.path), { ...snapshot(root), 'src/a.js': '644 1\n' });
  });

  it('refuses to begin on a scope behind a link that leaves the project', async () => {
    const { root, start } = fixture(FILES, ['shared/*.js']);
    fs.symlinkSync(scratch(), `${root}/shared`);
    await assert.rejects(start(), /a link that leaves the project/);
  });
});
