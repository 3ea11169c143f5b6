import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Project } from '../../src/lanes/project';
import { scratch, writeFiles } from '../support/scratch';
import { exists, fixture, isPosix, must, read, snapshot } from './fixture';

const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`d${i % 20}/f${i}`, `${i}`]));
const mtime = (folder, name) => fs.statSync(path.join(folder, name)).mtimeMs;

(isPosix ? describe : describe.skip)('syncing a lane', () => {
  it('makes it equal to the real folder, whatever was done to either side', async () => {
    const { root, lane, reopen } = fixture({ 'a/b/c': '1', 'a/d': '2', e: '3', f: '4', 'g/h': '5', '.env': 'K=1' });
    must(root, 'mkdir empty; ln -s a/d link; chmod 755 e; chmod 444 f; head -c 3000000 /dev/urandom > big');
    assert.deepEqual(await lane.sync(), { skipped: [] });
    assert.deepEqual(snapshot(lane.path), snapshot(root));

    must(lane.path, 'rm -r a/b; echo x > a/b; echo y > e; mkdir -p new/deep; rm link; chmod 500 g; echo z >> big');
    must(root, 'rm -f f; mkdir f; echo 6 > f/i; rm -r g; echo 7 > g; chmod 700 a');
    await reopen().lane(0).sync();
    assert.deepEqual(snapshot(lane.path), snapshot(root));
  });

  it('copies the unchanged files of a folder that it must make anew', async () => {
    const { root, lane } = fixture({ 'a/b/c': '1', 'a/d': '2', 'e/f': '3' });
    await new Promise((resolve) => setTimeout(resolve, 40));
    await lane.sync();
    must(root, 'chmod 700 a; echo e > .gitignore');
    await lane.sync();
    assert.deepEqual(snapshot(lane.path), snapshot(root));
  });

  it('leaves unchanged files alone', async () => {
    const { root, lane } = fixture({ a: '1', b: '2' });
    await new Promise((resolve) => setTimeout(resolve, 40));
    await lane.sync();
    const before = fs.statSync(`${lane.path}/a`).ctimeMs;
    writeFiles(root, { b: '3' });
    await lane.sync();
    assert.equal(fs.statSync(`${lane.path}/a`).ctimeMs, before);
    assert.equal(read(lane.path, 'b'), '3');
  });

  it('writes and removes nothing through a link that an agent left', async () => {
    const { root, project, lane } = fixture({ 'src/a': 'mine', b: 'mine' });
    const outside = scratch({ a: 'outside', b: 'outside' });
    const [real, other] = [snapshot(root), snapshot(outside)];
    for (const vandalism of [
      `rm -r src b; ln -s ${outside} src; ln -s ${outside}/b b`,
      `cd ..; rm -r *; ln -s ${outside} ${lane.path}`,
    ]) {
      await lane.sync();
      must(lane.path, vandalism);
      await lane.sync();
      assert.deepEqual(snapshot(lane.path), real);
    }
    must(lane.path, `ln -s ${root} real; ln -s ${outside} outside`);
    writeFiles(project.folder, { 'lock.json': '{}' });
    await project.removeLanes();
    assert.deepEqual(fs.readdirSync(project.folder), ['lock.json']);
    assert.deepEqual([snapshot(root), snapshot(outside)], [real, other]);
  });

  it("points links and ignored text files at the lane, but only at the project's whole name", async () => {
    const { root, lane } = fixture({ '.gitignore': 'out\n', 'src/a': '' });
    const alias = path.join(scratch(), 'alias');
    const text = (at) => `#!${at}/bin -I${at} file://${at} "${at}" ${root}2 ${root}.old /other${root}`;
    writeFiles(root, { 'out/text': text(root), 'out/binary': `\0${root}`, 'src/kept': root });
    must(root, `ln -s ${root} ${alias}; ln -s ${root}/src direct; ln -s ${alias}/src aliased`);
    await lane.sync();
    assert.equal(read(lane.path, 'out/text'), text(lane.path));
    assert.equal(read(lane.path, 'out/binary'), `\0${root}`);
    assert.equal(read(lane.path, 'src/kept'), root);
    for (const link of ['direct', 'aliased']) assert.equal(fs.realpathSync(`${lane.path}/${link}`), `${lane.path}/src`);
    assert.equal(lane.env({ X: `/bin:${alias}/src` }).X, `/bin:${lane.path}/src`);
  });

  it('rewrites every spelling that leads to the project, and in a source file only URLs', async () => {
    const { root, lane, attempt, text } = fixture({ '.gitignore': '.env\n' });
    const alias = path.join(scratch(), 'alias');
    fs.symlinkSync(root, alias);
    const spellings = (at, link) =>
      `A=sqlite:///${at}/db B=file://localhost${at} C=unix://${link}/s D=${link}/db E=${encodeURIComponent(at)} "${at.replaceAll('/', '\\/')}"`;
    writeFiles(root, { '.env': spellings(root, alias), 'src/a': `sqlite:///${root}/db ${root}\n` });
    const { patch } = await attempt('echo "$PWD/data" >> src/a');
    assert.equal(read(lane.path, '.env'), spellings(lane.path, lane.path));
    assert.equal(read(lane.path, 'src/a'), `sqlite:///${lane.path}/db ${root}\n${root}/data\n`);
    assert.equal(text(patch[0].after), `sqlite:///${root}/db ${root}\n${root}/data\n`);
  });

  it('keeps the times of ignored files, and makes all others newer', async () => {
    const { root, lane } = fixture({ '.gitignore': 'out\n', 'out/old': '', 'out/future': '', a: '', b: '' });
    must(root, 'touch -t 200101010000 out/old; touch -t 203701010000 out/future; touch -t 199901010000 a');
    await lane.sync();
    assert.equal(mtime(lane.path, 'out/old'), mtime(root, 'out/old'));
    assert.equal(mtime(lane.path, 'a'), mtime(lane.path, 'b'));
    assert.ok(mtime(lane.path, 'a') > mtime(lane.path, 'out/future'));
    must(root, 'sleep 0.05; touch out/old');
    await lane.sync();
    assert.ok(mtime(lane.path, 'a') > mtime(lane.path, 'out/old'));
  });

  it('names what it leaves out, and never copies bytecode', async () => {
    const { root, lane } = fixture({ '.gitignore': 'data\n', 'data/small': '', '__pycache__/a.pyc': '', a: '' });
    must(root, 'mkfifo pipe');
    fs.writeFileSync(`${root}/data/huge`, '');
    fs.truncateSync(`${root}/data/huge`, 3 * 1024 ** 3);
    const server = net.createServer().listen(`${root}/socket`);
    await once(server, 'listening');
    const { skipped } = await lane.sync().finally(() => server.close());
    assert.deepEqual(skipped, [
      'data (ignored, and over 2 GB)',
      'pipe (not a file, folder or link)',
      'socket (not a file, folder or link)',
    ]);
    assert.deepEqual(fs.readdirSync(lane.path), ['.gitignore', 'a']);
  });

  it('copes with unreadable and read-only files as an ordinary user', async () => {
    const { root, project, lane } = fixture({ secret: '', 'closed/a': '', 'fixed/a': '1' });
    const isRoot = process.getuid() === 0;
    const store = path.dirname(project.folder);
    must(root, `chmod 0 secret closed; chmod 444 fixed/a; chmod 555 fixed`);
    if (isRoot) {
      must(root, `chmod 755 ..; chown -R 65534 . ${store}`);
      process.seteuid(65534);
    }
    try {
      assert.deepEqual((await lane.sync()).skipped, ['closed (cannot be read)', 'secret (cannot be read)']);
      fs.chmodSync(`${lane.path}/fixed`, 0);
      await lane.sync();
      assert.equal(read(lane.path, 'fixed/a'), '1');
      fs.chmodSync(`${lane.path}/fixed`, 0o500);
      await project.removeLanes();
      assert.ok(!exists(project.folder, 'lanes'));
    } finally {
      if (isRoot) process.seteuid(0);
      must(root, 'chmod 755 closed fixed');
    }
  });

  (process.getuid?.() === 0 ? it : it.skip)(
    'gives up a lane that holds a file of another user, and nothing else',
    async () => {
      const { root, project, lane, start, work } = fixture({ 'src/a': '1' });
      must(root, `chmod 755 ..; chown -R 65534 . ${path.dirname(project.folder)}`);
      const asUser = async (job) => {
        process.seteuid(65534);
        return job().finally(() => process.seteuid(0));
      };
      await asUser(start);
      must(lane.path, 'echo 2 > src/a; mkdir volume; echo > volume/data');
      await asUser(async () => lane.prepareProof(await lane.capture(work), work));
      assert.deepEqual(snapshot(lane.path), { src: '755/', 'src/a': '644 2\n' });
      await asUser(() => project.removeLanes());
      assert.ok(!exists(lane.path, ''));
    },
  );

  it('leaves out a store that lies inside the project', async () => {
    const root = scratch({ a: '1', '.baton/journal': '' });
    const lane = new Project(root, `${root}/.baton/projects/x`, `${root}/.baton`).lane(0);
    await lane.sync();
    await lane.sync();
    assert.deepEqual(fs.readdirSync(lane.path), ['a']);
    const env = lane.env({ HOME: root, LOG: `${root}/.baton/log`, SRC: `${root}/a` });
    assert.deepEqual([env.HOME, env.LOG, env.SRC], [root, `${root}/.baton/log`, `${lane.path}/a`]);
  });

  it('stops when asked, and heals on the next sync', async () => {
    const { root, lane, reopen, work } = fixture(many(3000));
    const stop = new AbortController();
    const timer = setInterval(() => exists(lane.path, 'd19') && stop.abort(), 1);
    await assert.rejects(
      lane.sync(stop.signal).finally(() => clearInterval(timer)),
      { name: 'AbortError' },
    );
    await lane.sync();
    await lane.begin(work);
    assert.deepEqual(snapshot(lane.path), snapshot(root));
    assert.deepEqual(Object.values(await reopen().lane(0).capture(work)).flat(), []);
  });

  it('finds files that are moved after their folder was listed', async () => {
    const { root, lane } = fixture({ 'src/a': 'a', 'src/b': 'b' });
    // So that the move is the only recent write.
    await sleep(30);
    const { lstatSync } = fs;
    const spy = mock.method(fs, 'lstatSync', (file, options) => {
      if (file === `${root}/src/a` && exists(root, 'src')) fs.renameSync(`${root}/src`, `${root}/lib`);
      return lstatSync(file, options);
    });
    await lane.sync().finally(() => spy.mock.restore());
    assert.equal(read(root, 'lib/a'), 'a');
    assert.deepEqual(snapshot(lane.path), snapshot(root));
  });

  it('follows a folder that is written during the copy', async () => {
    const { root, lane } = fixture(many(1500));
    const writer = spawn(
      'sh',
      ['-c', 'while :; do for d in d*; do echo x >> $d/log; mkdir $d/t; rmdir $d/t; done; done'],
      { cwd: root, detached: true },
    );
    await lane.sync().finally(() => process.kill(-Number(writer.pid), 'SIGKILL'));
    await once(writer, 'close');

    // One file that the lane has by now, and one that it has yet to get, change together.
    const names = Object.keys(many(1500));
    const changeTwo = () => {
      const late = names.findLast((name) => !exists(lane.path, name));
      if (!late || !exists(lane.path, 'first')) return;
      writeFiles(root, { first: 'new', [late]: 'new' });
      clearInterval(timer);
    };
    const timer = setInterval(changeTwo, 0);
    writeFiles(root, { first: 'old' });
    must(lane.path, 'rm -r d*');
    await lane.sync().finally(() => clearInterval(timer));
    assert.equal(read(root, 'first'), 'new');
    assert.deepEqual(snapshot(lane.path), snapshot(root));
  });
});
