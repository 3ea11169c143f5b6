import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { findSandbox } from '../../src/lanes/sandbox/find-sandbox';
import { runCommand } from '../../src/process/command';
import { bwrap, withBubblewrap } from '../support/bubblewrap';
import { scratch, writeFiles } from '../support/scratch';
import { exists, fixture, installed, listing, must, read, SANDBOXES, SEAL, snapshot } from './fixture';

const FILES = { 'src/a': 'old\n', 'node_modules/dep': 'dep\n', ...installed('node_modules') };
const sealed = (files = FILES, scope = ['src'], sandbox = SEAL) => fixture(files, scope, { sandbox });
const node = (script) => `${process.execPath} -e '${script}'`;

(bwrap ? describe : describe.skip)('a sealed lane', () => {
  it('stands at the project’s path, with installed packages mounted and not copied', async () => {
    const { root, lane, attempt, run, text } = sealed();
    const before = snapshot(root);
    const changes = await attempt(`cd ${root}; echo new | tee src/a node_modules/dep; rm node_modules/p/1`);
    assert.deepEqual(listing(changes), { patch: ['src/a'], ignored: ['node_modules/dep', 'node_modules/p/1'] });
    assert.deepEqual([text(changes.ignored[0].before), text(changes.ignored[0].after)], ['dep\n', 'new\n']);
    assert.equal((await run('pwd -P; cat src/a node_modules/dep node_modules/p/1')).output, `${root}\nnew\ndep\n`);
    assert.deepEqual(fs.readdirSync(`${lane.path}/node_modules`), []);
    assert.deepEqual(snapshot(root), before);
  });

  it('keeps what a command writes outside for the next command, and never on the machine', async () => {
    const { lane, run } = sealed();
    const home = scratch({ 'photos/a': 'mine' });
    const reports = scratch();
    const env = { ...process.env, HOME: home };
    await lane.sync();
    const setup = `rm -r ~/photos; echo kept | tee ~/cache node_modules/new ${reports}/report`;
    assert.ok((await run(setup, { writable: [reports] }, env)).ok);
    assert.equal((await run('cat ~/cache node_modules/new', {}, env)).output, 'kept\nkept\n');
    assert.equal(fs.readFileSync(lane.fileOf('node_modules/new'), 'utf8'), 'kept\n');
    assert.deepEqual([fs.readdirSync(home), read(reports, 'report')], [['photos'], 'kept\n']);
    await lane.reset();
    assert.ok((await run('test -f ~/photos/a -a ! -e ~/cache -a ! -e node_modules/new', {}, env)).ok);
  });

  it('has its own loopback and sockets, and reaches a server on the machine only with the network', async () => {
    const { lane, run } = sealed();
    await lane.sync();
    const server = net.createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    try {
      const address = `${server.address().port}, "127.0.0.1"`;
      const connect = (to) => `net.connect(${to}, () => process.exit(0))`;
      assert.match((await run(node(connect(address)))).output, /ECONNREFUSED/);
      assert.ok((await run(node(connect(address)), { network: true })).ok);
      for (const own of [address, 'os.tmpdir() + "/own.sock"']) {
        assert.ok((await run(node(`net.createServer().listen(${own}, () => ${connect(own)})`))).ok, own);
      }
    } finally {
      server.close();
    }
  });

  it('copies a mounted folder that the scope names', async () => {
    const { root, lane, attempt, run, content } = sealed(FILES, ['node_modules/dep']);
    const { patch } = await attempt('echo patched > node_modules/dep');
    assert.deepEqual(listing({ patch }), { patch: ['node_modules/dep'] });
    await lane.sync();
    await lane.apply(patch, content);
    assert.equal((await run('cat node_modules/dep node_modules/p/1')).output, 'patched\n');
    assert.equal(read(root, 'node_modules/dep'), 'dep\n');
  });

  it('copies a mounted folder from then on, once a command has tried to remove it', async () => {
    const { lane, run } = sealed();
    await lane.sync();
    assert.ok(!(await lane.copyBusyFolders('Error: EBUSY\n  at node_modules/dep/index.js:1')));
    const refused = await run('rm -rf node_modules');
    assert.ok(!refused.ok && (await lane.copyBusyFolders(refused.output)));
    assert.ok((await run('rm -rf node_modules')).ok);
    await lane.sync();
    assert.ok((await run('mv node_modules old; test -f old/dep')).ok);
  });

  it('has no limit on the size of what is ignored', async () => {
    for (const overlays of [true, false]) {
      const { root, lane, attempt, run } = sealed({ '.gitignore': 'data\n*.bin\n', 'data/a': '' }, ['.'], {
        ...SEAL,
        overlays,
      });
      must(root, 'truncate -s 3G data/a model.bin');
      assert.deepEqual(await lane.sync(), { skipped: [] });
      assert.deepEqual(listing(await attempt('echo > new')), { patch: ['new'] });
      assert.ok((await run('test -s data/a -a -s model.bin')).ok);
    }
  });

  it('without overlays, copies packages, refuses writes outside and lets caches through', async () => {
    const { lane, run } = sealed(FILES, ['src'], { ...SEAL, overlays: false });
    const home = scratch({ '.npm/a': '' });
    await lane.sync();
    const { output } = await run('touch ~/.npm/b node_modules/b /tmp/b; touch ~/b', {}, { ...process.env, HOME: home });
    assert.match(output, /^touch: .*\/b.*Read-only file system\n$/);
    assert.ok(exists(home, '.npm/b') && exists(lane.path, 'node_modules/dep'));
  });

  it('builds only what changed, also if a file’s time was set back', async () => {
    const Makefile = 'all: out/a out/b\nout/%: src/%\n\tcp $< $@\n';
    const { root, attempt, run } = sealed({ '.gitignore': 'out', Makefile, 'src/a': '', 'src/b': '', 'out/x': '' });
    must(root, 'sleep 0.02; make');
    await attempt('echo new > src/a');
    assert.equal((await run('make')).output, 'cp src/a out/a\n');
    must(root, 'sleep 0.02; echo older > src/b; touch -t 200101010000 src/b');
    await attempt(':');
    assert.equal((await run('make')).output, 'cp src/b out/b\n');
  });

  it('gives no verdict when the sandbox itself cannot start', async () => {
    const wrapper = [bwrap, '--bind', '/no/such/folder', '/', '--'];
    const ran = await runCommand('true', { cwd: scratch(), env: process.env, wrapper, timeoutMs: 60_000, tag: 'seal' });
    assert.match(ran.error, /could not run \(bwrap: /);
  });

  it('is chosen only after a self-test', async () => {
    const search = (env, more) => findSandbox({ root: scratch(), store: scratch(), env, ...more });
    const standIn = (script) => {
      const folder = scratch();
      fs.writeFileSync(`${folder}/bwrap`, `#!/bin/sh\n${script}`, { mode: 0o755 });
      return { PATH: folder };
    };
    const old = standIn(`case "$*" in *--overlay*) exit 1;; esac; exec ${bwrap} "$@"`);
    const leaky = standIn('while [ "$1" != -- ]; do shift; done; shift; exec "$@"');
    assert.equal((await search({ PATH: withBubblewrap() })).overlays, true);
    assert.equal((await search(old)).overlays, false);
    assert.deepEqual(await search(old, { bundled: () => [bwrap] }), SEAL);
    assert.deepEqual((await search({ PATH: scratch() })).why, { kind: 'not_installed' });
    assert.equal((await search(leaky)).why.detail, 'a write outside the lane was kept');
    assert.equal((await search(standIn('echo "bwrap: not permitted" >&2; exit 1'))).why.detail, 'bwrap: not permitted');
  });
});

describe('changing a file for one command', () => {
  for (const [kind, sandbox] of Object.entries(SANDBOXES)) {
    it(`is seen in ${kind} despite bytecode, and undone`, async () => {
      const { root, lane, run } = fixture({}, ['.'], { sandbox });
      writeFiles(root, { 'lib.py': 'N = 1\n' });
      await lane.sync();
      const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '' };
      const value = async () => (await run('python3 -c "import lib; print(lib.N)"', {}, env)).output;
      assert.deepEqual(
        [await value(), await lane.withFiles({ 'lib.py': 'N = 2\n' }, value), await value()],
        ['1\n', '2\n', '1\n'],
      );
    });
  }
});
