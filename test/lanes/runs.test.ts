// Whole runs, for what the engine does around lanes.
import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { entersRealFolder } from '../../src/lanes/copies/outside-needs';
import { bwrap } from '../support/bubblewrap';
import { Project, standings, treeOf, writer } from '../support/project';
import { scratch } from '../support/scratch';
import { toolchainEnv } from '../support/toolchains';
import { COMMIT, GIT, isPosix, KINDS, must } from './fixture';

const sealedOnly = bwrap ? it : it.skip;
const proving = (positive, more = {}) => writer('a', { proof: { positive }, ...more });

(isPosix ? describe : describe.skip)('a run in lanes', () => {
  for (const [kind, env] of Object.entries(KINDS)) {
    it(`${kind}: says which kind it is, and neither closeout nor prove runs in the folder`, async () => {
      const project = new Project({ env, files: { '.gitignore': 'dev.db\n', 'dev.db': 'my rows' } });
      await project.add([proving('rm -f dev.db && cp a.txt dev.db')]);
      const run = await project.run();
      assert.deepEqual([run.status, run.sandbox], ['completed', kind === 'sealed' ? 'sealed' : 'none']);
      assert.match(run.stderr, kind === 'sealed' ? /Lanes: +Sealed/ : /Lanes: +Copies, not sealed.*turned off/);
      assert.equal((await project.do('prove')).code, 0);
      assert.equal(project.read('dev.db'), 'my rows');
    });

    (bwrap ? it : it.skip)(`${kind}: names a proof that went to the user's own server, and pays once`, async () => {
      const project = new Project({ env });
      const serve = `http.createServer((_, r) => r.end()).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })`;
      const server = spawn(process.execPath, ['-e', serve], { cwd: project.repo });
      try {
        const port = Number(await once(server.stdout, 'data'));
        const get = `node -e "http.get('http://127.0.0.1:${port}', { agent: false }, (r) => { r.resume(); process.exitCode = 1 })"`;
        const run = await project.addAndRun([proving(get)]);
        assert.match(run.by.a.reason, new RegExp(`port ${port}, where a server runs from your own folder`));
        assert.deepEqual(project.called, ['a']);
      } finally {
        server.kill();
      }
    });
  }

  sealedOnly('keeps a proof from the home folder, and an agent from the real one', async () => {
    const home = scratch({ 'photos/a': 'mine' });
    const agent = ({ work, write, folder }) => void (work(), write(`${folder}/project/a.txt`, 'by its absolute path'));
    const project = new Project({ env: { HOME: home }, agent });
    const run = await project.addAndRun([proving('rm -rf ~/photos; grep -q absolute a.txt')]);
    assert.deepEqual(standings(run), { a: 'done/proved' });
    assert.deepEqual(Object.keys(treeOf(home)), ['photos', 'photos/a']);
  });

  sealedOnly('does not go on unasked once its sandbox is gone', async () => {
    const project = new Project();
    await project.add([writer('a')]);
    await project.do('approve', '--yes', ...project.agentFlags);
    const broken = scratch();
    fs.writeFileSync(`${broken}/bwrap`, '#!/bin/sh\nexit 1', { mode: 0o755 });
    project.env.PATH = `${broken}:${project.env.PATH}`;
    assert.match((await project.baton('doctor')).stdout, /Lanes +Copies, not sealed.*self-test/);
    assert.equal((await project.do('run')).code, 1);
    assert.deepEqual(project.called, []);
    const run = await project.do('run', '--no-sandbox');
    assert.deepEqual([run.status, run.sandbox], ['completed', 'none']);
  });

  sealedOnly('ends a sealed proof that a killed runner left, and judges the work with no new call', async () => {
    const project = new Project();
    const lock = `${project.folder}/lock`;
    await project.add([proving(`test -f a.txt && flock -n ${lock} sh -c '${project.gateCommand('proof')}'`)]);
    const running = project.startRun();
    await project.reached('proof');
    running.child.kill('SIGKILL');
    await running;
    fs.rmSync(`${project.folder}/at-proof`);
    const resumed = project.do('resume');
    // The new proof gets that far only if the old one has let go of the lock.
    await project.reached('proof');
    project.open('proof');
    assert.deepEqual([standings(await resumed), project.called], [{ a: 'done/proved' }, ['a']]);
  });

  sealedOnly('asks about the network once for a project, before any call', async () => {
    const database = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    await once(database, 'listening');
    try {
      const connect = `node -e "net.connect(${database.address().port}, '127.0.0.1').resume()"`;
      const unit = (id) => writer(id, { proof: { positive: `${connect} && test -f ${id}.txt` } });
      const project = new Project();
      const asked = await project.addAndRun([unit('a')]);
      assert.deepEqual([asked.needs.map(({ title }) => title), project.called], [['Network'], []]);
      assert.deepEqual(standings(await project.do('resume', '--network')), { a: 'done/proved' });
      assert.deepEqual(standings(await project.addAndRun([unit('b')])), { b: 'done/proved' });

      const later = new Project();
      const held = await later.addAndRun([proving(`test -f a.txt && ${connect}`)]);
      assert.deepEqual(
        held.needs.map(({ title }) => title),
        ['Network'],
      );
      assert.deepEqual([standings(await later.do('resume', '--network')), later.called], [{ a: 'done/proved' }, ['a']]);
    } finally {
      database.close();
    }
  });

  it('lands only on its own branch, and undoes only where the change is', async () => {
    const project = new Project({ agent: async ({ work, gate }) => void (await gate('agent'), work()) });
    must(project.repo, `${COMMIT}; git switch -qc feature`);
    await project.add([writer('a'), writer('b', { depends_on: ['a'] })]);
    const running = project.run();
    await project.reached('agent');
    must(project.repo, 'git switch -q main');
    project.open('agent');
    const waiting = await running;
    assert.match(waiting.reason, /belongs to the branch feature, and your folder is now on the branch main/);
    assert.ok(!project.has('a.txt'));

    must(project.repo, 'git switch -qc other');
    await project.do('move', project.repo);
    const run = await project.do('resume');
    assert.deepEqual([run.status, run.branch, project.called], ['completed', 'other', ['a', 'b']]);
    must(project.repo, `git add -A; ${GIT} commit -qm work; git switch -q main`);
    assert.match((await project.baton('undo', project.id, 'b')).stderr, /main does not have it/);
    must(project.repo, 'git switch -q other; git branch kept; git reset -q --hard main');
    assert.match((await project.do('undo', 'b')).stderr, /Marked b as undone.*no file changed/);
  });

  it('keeps a setup in the real folder apart from every lane, and commands within their limit', async () => {
    const agent = async ({ unit, work, gate }) => void (unit === 'b' && (await gate('b')), work());
    const project = new Project({ agent, env: KINDS.copy });
    const log = `${project.folder}/log`;
    const setup = `case $PWD in */lanes/*) exit;; esac; touch ${project.folder}/open-b; echo start >> ${log}; sleep 1; echo end >> ${log}`;
    const positive = `test -f b.txt && echo proof >> ${log}`;
    await project.addAndRun([writer('a', { setup }), writer('b', { proof: { positive } })]);
    assert.match(fs.readFileSync(log, 'utf8'), /^start\nend\nproof\n/);

    fs.writeFileSync(`${project.home}/config.json`, '{ "max_commands": 1 }');
    const alone = (id) => `mkdir ${log}.busy || touch ${log}.crowded; sleep 0.1; rmdir ${log}.busy; test -f ${id}.txt`;
    await project.addAndRun(['c', 'd'].map((id) => writer(id, { proof: { positive: alone(id) } })));
    assert.ok(project.has('d.txt') && !fs.existsSync(`${log}.crowded`));
  });

  it('keeps the key of an agent command out of the approval, the journal and the logs', async () => {
    const project = new Project({ agent: ({ work }) => (work(), { uncertainty: `I have ${process.env.API_KEY}` }) });
    project.agentFlags[1] = `API_KEY=open-sesame-1 ${project.agentFlags[1]}`;
    const run = await project.addAndRun([writer('a')]);
    const texts = [
      run.stderr,
      fs.readFileSync(project.journal, 'utf8'),
      (await project.baton('log', project.id, 'a')).stdout,
    ];
    for (const text of texts) assert.doesNotMatch(text, /sesame/);
    assert.match(texts[1], /I have \[masked\]/);
  });

  describe('in a copy', () => {
    it('names an edit that reached the real folder, and pays once', async () => {
      const agent = ({ write, folder }) => write(`${folder}/project/a.txt`, 'wrong');
      const project = new Project({ env: KINDS.copy, agent });
      const run = await project.addAndRun([proving('grep -q right a.txt')]);
      assert.match(run.by.a.reason, /files in your real folder changed while it ran: a\.txt/);
      assert.deepEqual(project.called, ['a']);
    });

    it('tells a command that enters the real folder from one that only names it', () => {
      const entering = ['cd /work/app && make', 'make -C "/work/app/lib" test', 'npm --prefix=/work/app test'];
      const staying = [
        'cd /work/app2',
        'cd work/app',
        '/work/app/.venv/bin/pytest',
        './configure --prefix=/work/app/out',
      ];
      const found = [...entering, ...staying].filter((command) => entersRealFolder(command, '/work/app'));
      assert.deepEqual(found, entering);
    });

    it('proposes working in place before any call, where a copy cannot serve', async () => {
      const files = {
        'package.json': '{ "dependencies": { "dep": "1" } }',
        '../node_modules/dep/index.js': '',
        '.gitignore': 'data',
        'data/model': '',
      };
      const project = new Project({ env: KINDS.copy, files, name: 'monorepo/api' });
      must(project.repo, 'truncate -s 3G data/model; cd ..; git init -q');
      const needing = (id, command) => writer(id, { proof: { positive: `${command} && test -f ${id}.txt` } });
      const units = [
        needing('hoisted', `node -e "require('dep')"`),
        needing('large', 'test -f data/model'),
        needing('git', 'git ls-files'),
        needing('real', `cd "${project.repo}"`),
      ];
      const { by } = await project.addAndRun([...units, writer('pip', { setup: 'pip install -e .' })]);
      assert.match(by.hoisted.reason, /needs dep, which is installed above.*work in place/);
      assert.match(by.large.reason, /leaves out: data/);
      assert.match(by.git.reason, /Git repository above/);
      assert.match(by.real.reason, /goes into your real folder/);
      assert.match(by.pip.reason, /your own Python environment/);
      await project.do('edit', 'real', 'proof.positive=test -e real.txt');
      assert.match((await project.do('resume')).stderr, /go on waiting\. To approve them, add --yes/);
      assert.deepEqual(project.called, []);
      const inPlace = await project.run('--in-place', '--unit', 'hoisted');
      assert.equal(inPlace.by.hoisted.status, 'done');
    });

    it('pays no agent to fail in the empty environment that Poetry would make for a copy', async () => {
      const files = { 'api/pyproject.toml': '[tool.poetry]\npackage-mode = false\n' };
      const env = { ...KINDS.copy, ...toolchainEnv(), POETRY_CACHE_DIR: scratch() };
      const project = new Project({ env, files });
      const python = (command) =>
        execSync(command, { cwd: `${project.repo}/api`, env: { ...process.env, ...env }, stdio: 'pipe' });
      const install = `python -c "import site; open(site.getsitepackages()[0] + '/dep.py', 'w')"`;
      python(`poetry run ${install}`);

      const blocked = await project.addAndRun([
        proving('cd api && poetry run python -c "import dep" && test -f ../a.txt'),
      ]);
      assert.match(blocked.by.a.reason, /Poetry keeps this project's environment in another folder/);
      assert.deepEqual(project.called, []);

      python(`python3 -m venv --without-pip .venv && poetry run ${install}`);
      assert.equal((await project.do('resume')).by.a.status, 'done');
    });
  });
});
