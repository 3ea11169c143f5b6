import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { IN_COPIES, Project, reader, standings, treeOf, writer } from '../support/project';

const once = { limits: { max_attempts: 1 } };

describe('Green means proved', () => {
  it('fails an agent that changes nothing and reports success, and tells the next attempt why', async () => {
    const project = new Project({ agent: () => ({ status: 'done', files_changed: ['a.txt'] }) });
    const run = await project.addAndRun([writer('a', { fallback: 'Do it by hand' }), writer('b', { depends_on: 'a' })]);
    assert.deepEqual(
      [run.code, run.status, run.by.a.status, run.by.a.attempts, run.by.b.status],
      [1, 'stopped', 'failed', 2, 'waiting'],
    );
    assert.deepEqual(run.by.a.files_changed, []);
    assert.match(project.briefOf('a'), /It did not succeed. The agent changed nothing/);
    assert.match(run.needs[0].text, /Fallback: Do it by hand/);
  });

  it('does not take exit 0 from an agent that had to be killed', async () => {
    const project = new Project({
      agent: async ({ work, sleep }) => {
        process.on('SIGTERM', () => process.exit(0));
        work();
        await sleep(60_000);
      },
    });
    const run = await project.addAndRun([writer('a')], { limits: { max_attempts: 1, stall_s: 1.5 } });
    assert.equal(run.by.a.status, 'failed');
    assert.match(run.by.a.reason, /silent/);
    assert.equal(project.has('a.txt'), false);
  });

  it('judges good work by its proof, whatever the exit code and result', async () => {
    const project = new Project({ agent: ({ work }) => (work(), (process.exitCode = 1), 'It broke {"confid') });
    const run = await project.addAndRun([writer('a')]);
    assert.deepEqual([run.code, standings(run)], [0, { a: 'done/proved' }]);
  });

  it('blocks an edit outside the scope, even one that keeps size and time, and accepts it with no new call', async () => {
    const project = new Project({
      files: { 'check.sh': 'exit 1\n' },
      agent: ({ work, sh, write, folder }) => {
        work();
        sh(`cp -p check.sh "${folder}/time"`);
        write('check.sh', 'exit 0\n');
        sh(`touch -r "${folder}/time" check.sh`);
      },
    });
    const before = treeOf(project.repo);
    const run = await project.addAndRun([writer('a', { proof: { positive: 'sh check.sh' } })]);
    assert.equal(run.by.a.status, 'blocked');
    assert.match(run.by.a.reason, /check\.sh/);
    assert.deepEqual(treeOf(project.repo), before);

    const accepted = await project.do('accept', 'a');
    assert.deepEqual(
      [accepted.status, accepted.by.a.scope, project.called],
      ['completed', ['a.txt', 'check.sh'], ['a']],
    );
    assert.equal(project.read('check.sh'), 'exit 0\n');
  });

  it('can accept work without its edits outside the scope, and still proves the rest', async () => {
    const project = new Project({ agent: ({ work, write }) => void (work(), write('README.md', 'Changed\n')) });
    await project.addAndRun([writer('a')]);
    const accepted = await project.do('accept', 'a', '--without', 'README.md');
    assert.deepEqual([standings(accepted), project.read('README.md')], [{ a: 'done/proved' }, 'A project\n']);
  });

  it('calls no agent when accepted work fails its proof', async () => {
    const project = new Project({ agent: ({ write }) => write('README.md', 'Changed\n') });
    await project.addAndRun([writer('a')]);
    const accepted = await project.do('accept', 'a');
    assert.deepEqual([accepted.code, accepted.by.a.proof, project.called], [1, 'failed', ['a']]);
  });

  it('undoes an edit to an ignored dependency before the proof', async () => {
    const project = new Project({
      files: { 'node_modules/dep/check.sh': 'exit 1\n' },
      agent: ({ work, write }) => void (work(), write('node_modules/dep/check.sh', 'exit 0\n')),
    });
    const run = await project.addAndRun([writer('a', { proof: { positive: 'sh node_modules/dep/check.sh' } })], once);
    assert.deepEqual(standings(run), { a: 'failed/failed' });
    assert.match(run.by.a.flags.join(), /dropped: node_modules\/dep\/check\.sh/);
  });

  it('sets a new file outside the scope aside, and blocks only if the proof needs it', async () => {
    const project = new Project({ agent: ({ work, write, unit }) => void (work(), write(`${unit}-extra.txt`, 'x')) });
    const run = await project.addAndRun([writer('a'), writer('b', { proof: { positive: 'test -f b-extra.txt' } })]);
    assert.deepEqual(standings(run), { a: 'done/proved', b: 'blocked/failed' });
    assert.match(run.by.a.flags.join(), /set aside: a-extra\.txt/);
    assert.deepEqual(fs.readdirSync(project.repo), ['README.md', 'a.txt']);
    assert.equal((await project.do('accept', 'b')).status, 'completed');
  });

  it('calls a proof weak if it held before, or if the new test passes on the old code, and tells the reviewer', async () => {
    const project = new Project({
      files: { 'test/old.sh': 'exit 0\n' },
      agent: ({ work, write, unit }) => {
        work();
        if (unit === 'empty') write('test/empty.sh', 'exit 0\n');
        if (unit === 'real') write('test/real.sh', 'test -f real.txt\n');
        if (unit === 'real') write('test/old.sh', 'true\n');
      },
    });
    const tested = (id) => writer(id, { scope: [`${id}.txt`, 'test'], proof: { positive: `sh test/${id}.sh` } });
    const held = writer('held', { proof: { positive: 'true' } });
    const run = await project.addAndRun([held, tested('empty'), tested('real')], { review: true });
    assert.deepEqual(standings(run), { held: 'done/weak', empty: 'done/weak', real: 'done/proved', review: 'done' });
    assert.equal(project.read('empty.txt'), 'empty\n');
    assert.match(project.briefOf('review'), /held: The proof already passed.*\n- empty: The patch's tests also pass/);
    assert.match(project.briefOf('review'), /existing test files.*test\/old\.sh/);
  });

  it('never passes a negative command that is mistyped, killed or too slow, or that exits 0', async () => {
    const project = new Project();
    const negatives = {
      typo: 'gerp -q x README.md',
      killed: 'kill -9 $$',
      slow: 'sleep 30',
      zero: 'true',
      sound: 'grep -q x README.md',
    };
    const units = Object.entries(negatives).map(([id, negative]) =>
      writer(id, { proof: { positive: `test -f ${id}.txt`, negative } }),
    );
    const run = await project.addAndRun(units, { limits: { max_attempts: 1, proof_s: 1 } });
    assert.deepEqual(standings(run), {
      typo: 'blocked/failed',
      killed: 'failed/failed',
      slow: 'failed/failed',
      zero: 'failed/failed',
      sound: 'done/proved',
    });
    assert.match(run.by.typo.reason, /gerp is missing/);
    const progress = run.stderr
      .split('\n')
      .filter((line) => line.includes(negatives.killed) && line.startsWith('killed: '));
    assert.equal(progress.length, 1, run.stderr);
  });

  it('fails closeout, naming the unit, when two units pass alone and fail together; Retry then mends it', async () => {
    const project = new Project({ agent: async ({ work, gate, unit }) => (await gate(unit), void work()) });
    const proof = { positive: 'test -f a.txt && { test ! -f b.txt || grep -q both a.txt; }' };
    await project.add([writer('a', { proof }), writer('b')]);
    const running = project.run();
    await Promise.all([project.reached('a'), project.reached('b')]);
    project.open('a', 'b');
    const run = await running;
    assert.deepEqual([run.code, run.status, standings(run)], [1, 'stopped', { a: 'done/failed', b: 'done/proved' }]);
    assert.match(run.reason, /Closeout failed.* a\./);

    project.behave(({ write }) => write('a.txt', 'both\n'));
    await project.do('retry', 'a');
    assert.equal((await project.run()).status, 'completed');
  });

  it('shows a later edit as stale until the proofs are run again, and a touch as nothing', async () => {
    const project = new Project();
    await project.addAndRun([writer('a'), writer('b')]);
    project.write({ 'a.txt': 'edited\n', 'b.txt': 'b\n' });
    assert.deepEqual(standings(await project.do('status')), { a: 'done/stale', b: 'done/proved' });
    assert.deepEqual(standings(await project.do('prove')), { a: 'done/proved', b: 'done/proved' });

    fs.rmSync(path.join(project.repo, 'a.txt'));
    const broken = await project.do('prove');
    assert.deepEqual([broken.code, broken.status, broken.by.a.proof], [1, 'stopped', 'failed']);
    project.write({ 'a.txt': 'back\n' });
    assert.equal((await project.do('prove')).status, 'completed');
  });

  it('proves a unit again when a later landing changes its scope, even if the run stops short', async () => {
    const project = new Project({ agent: ({ unit, fs }) => fs.appendFileSync('shared.txt', `${unit}\n`) });
    const shared = (id) => writer(id, { scope: 'shared.txt', proof: { positive: `grep -q ${id} shared.txt` } });
    const run = await project.addAndRun([shared('a'), shared('b'), reader('c', { open_questions: 'Which?' })]);
    assert.deepEqual(standings(run), { a: 'done/proved', b: 'done/proved', c: 'needs_refinement' });
  });

  it("does not take what the proof wrote before the work for the agent's", async () => {
    const project = new Project({
      agent: ({ work, fs }) => (work(), { evidence: [...fs.readdirSync('.'), fs.readFileSync('README.md', 'utf8')] }),
    });
    const positive = 'test -f a.txt || { mkdir node_modules; touch coverage.out; echo more >> README.md; false; }';
    const run = await project.addAndRun([writer('a', { proof: { positive } })]);
    assert.deepEqual([run.by.a.files_changed, run.by.a.flags], [['a.txt'], []]);
    assert.deepEqual(
      (await project.do('show', 'a')).evidence.map(({ text }) => text),
      ['README.md', 'a.txt', 'A project\n'],
    );
  });

  it('runs identical commands once at closeout', async () => {
    const project = new Project();
    const counter = path.join(project.folder, 'count');
    const proof = { positive: `echo ran >> "${counter}"; ls *.txt` };
    await project.addAndRun([writer('a', { proof }), writer('b', { proof })]);
    fs.rmSync(counter);
    await project.do('prove');
    assert.equal(fs.readFileSync(counter, 'utf8'), 'ran\n');
  });

  it('tries a proof again alone when it failed beside others', async () => {
    const project = new Project();
    const port = path.join(project.folder, 'port');
    const usesPort = (id) =>
      writer(id, { proof: { positive: `test -f ${id}.txt && mkdir "${port}" && sleep 0.5 && rmdir "${port}"` } });
    const run = await project.addAndRun([usesPort('a'), usesPort('b')], once);
    assert.deepEqual([run.status, project.calls.length], ['completed', 2]);
  });

  it('runs setup for the proof and in the real folder, so that later lanes have the dependency', async () => {
    const project = new Project({ files: { '.gitignore': 'deps/\n' } });
    const needsDep = (id, more) => writer(id, { proof: { positive: `test -f ${id}.txt -a -f deps/lib` }, ...more });
    const run = await project.addAndRun(
      [needsDep('a', { setup: 'mkdir -p deps && cp a.txt deps/lib' }), needsDep('b', { depends_on: 'a' })],
      once,
    );
    assert.deepEqual([run.status, project.read('deps/lib'), run.by.a.files_changed], ['completed', 'a\n', ['a.txt']]);
  });

  it('sees through an empty test that needs what setup installs', async () => {
    const project = new Project({
      files: { '.gitignore': 'deps/\n' },
      agent: ({ work, write }) => void (work(), write('test/a.sh', 'test -d deps')),
    });
    const run = await project.addAndRun([
      writer('a', { scope: ['a.txt', 'test'], setup: 'mkdir -p deps', proof: { positive: 'sh test/a.sh' } }),
    ]);
    assert.equal(run.by.a.proof, 'weak');
  });

  it('does not count a failure before the work that came from no setup, a cold cache or a crowd', async () => {
    const project = new Project({ files: { '.gitignore': 'deps/\n' } });
    const [cache, port] = ['cache', 'port'].map((name) => path.join(project.folder, name));
    const usesPort = { positive: `mkdir "${port}" && sleep 0.3 && rmdir "${port}"` };
    const run = await project.addAndRun([
      writer('x', { proof: usesPort }),
      writer('y', { proof: usesPort }),
      writer('deps', { setup: 'mkdir -p deps', proof: { positive: 'test -d deps' } }),
    ]);
    assert.deepEqual(standings(run), { x: 'done/weak', y: 'done/weak', deps: 'done/weak' });
    const cold = writer('cold', { proof: { positive: `test -f "${cache}" || { touch "${cache}"; sleep 30; }` } });
    assert.equal((await project.addAndRun([cold], { limits: { proof_s: 1 } })).by.cold.proof, 'weak');
  });

  it('calls a proof weak that passes through a test or a manifest alone, unless tests are all the scope', async () => {
    const project = new Project({
      files: { Makefile: 'exit 1' },
      agent: ({ unit, work, write }) =>
        unit === 'manifest' ? (work(), write('Makefile', 'true')) : write(`test/${unit}.sh`, 'true'),
    });
    const tested = (id, scope) =>
      writer(id, { scope: [...scope, `test/${id}.sh`], proof: { positive: `sh test/${id}.sh` } });
    const manifest = writer('manifest', { scope: ['manifest.txt', 'Makefile'], proof: { positive: 'sh Makefile' } });
    const run = await project.addAndRun([tested('lazy', ['lazy.txt']), tested('guard', []), manifest]);
    assert.deepEqual(standings(run), { lazy: 'done/weak', guard: 'done/proved', manifest: 'done/weak' });
  });

  it('runs only the setup again when that failed after the landing', async () => {
    const project = new Project({ env: IN_COPIES });
    const mended = path.join(project.folder, 'mended');
    const run = await project.addAndRun([writer('a', { setup: `test "$PWD" != "${project.repo}" -o -f "${mended}"` })]);
    assert.deepEqual([run.by.a.status, project.has('a.txt')], ['blocked', true]);
    fs.writeFileSync(mended, '');
    await project.do('retry', 'a');
    assert.deepEqual([standings(await project.run()), project.called], [{ a: 'done/proved' }, ['a']]);
  });

  it('shows an edit as stale that is made during a second run of the proof, or during the setup after landing', async () => {
    const project = new Project({ env: IN_COPIES });
    const inRealFolder = (gate) => `{ test "$PWD" != "${project.repo}" || { ${project.gateCommand(gate)}; }; }`;
    await project.add([
      writer('a', { setup: inRealFolder('setup'), proof: { positive: 'grep -q a a.txt' } }),
      writer('later'),
    ]);
    const running = project.run('--unit', 'a');
    await project.reached('setup');
    project.write({ 'a.txt': 'broken' });
    project.open('setup');
    assert.equal((await running).by.a.proof, 'failed');

    await project.add([writer('b', { proof: { positive: 'test -f b.txt && echo more >> b.txt' } })]);
    assert.equal((await project.run('--in-place')).by.b.proof, 'stale');
  });

  it('runs the proof before the work again after a Retry', async () => {
    const project = new Project();
    const tool = path.join(project.folder, 'tool');
    assert.equal(
      (await project.addAndRun([writer('a', { proof: { positive: `sh "${tool}"` } })], once)).by.a.status,
      'failed',
    );
    fs.writeFileSync(tool, 'true');
    await project.do('retry', 'a');
    assert.equal((await project.run()).by.a.proof, 'weak');
  });

  it('does not turn an empty test green through a fix', async () => {
    const project = new Project({
      agent: ({ unit, role, write }) => {
        if (role === 'implementer') write('a.txt', unit);
        if (unit === 'a') write('test/a.sh', 'true');
        return unit === 'review' ? { findings: [{ kind: 'defect', path: 'a.txt', text: 'Wrong' }] } : {};
      },
    });
    const run = await project.addAndRun(
      [writer('a', { scope: ['a.txt', 'test'], proof: { positive: 'sh test/a.sh' } })],
      { review: true },
    );
    assert.deepEqual([run.by.a.proof, run.by['a-fix'].proof], ['weak', 'weak']);
  });

  it('lets a review cite a file that the patch deleted', async () => {
    const project = new Project({
      files: { 'old.js': '' },
      agent: ({ unit, fs }) => (unit === 'a' ? fs.rmSync('old.js') : { evidence: ['old.js:1 is gone'] }),
    });
    const run = await project.addAndRun([writer('a', { scope: 'old.js', proof: { positive: 'test ! -f old.js' } })], {
      review: true,
    });
    assert.deepEqual([run.status, run.by.review.flags], ['completed', []]);
  });

  it('works with its store inside the project', async () => {
    const project = new Project();
    project.env.BATON_HOME = path.join(project.repo, 'store');
    const run = await project.addAndRun([writer('a', { scope: '.' })]);
    assert.deepEqual([standings(run), run.by.a.files_changed], [{ a: 'done/proved' }, ['a.txt']]);
  });

  it('fails a proof of broken lane code when a link or a variable points at the real folder', async () => {
    const project = new Project({
      files: { 'lib/ok.sh': 'exit 0\n' },
      agent: ({ write }) => write('lib/ok.sh', 'exit 1\n'),
    });
    fs.symlinkSync(path.join(project.repo, 'lib'), path.join(project.repo, 'linked'));
    project.env.LIB = path.join(project.repo, 'lib');
    const breaks = (id, positive) => writer(id, { scope: 'lib', proof: { positive } });
    const run = await project.addAndRun(
      [breaks('link', 'sh linked/ok.sh'), breaks('variable', 'sh "$LIB/ok.sh"')],
      once,
    );
    assert.deepEqual(
      [standings(run), project.read('lib/ok.sh')],
      [{ link: 'failed/failed', variable: 'failed/failed' }, 'exit 0\n'],
    );
  });

  it('holds a patch whose proof reads the real folder by a way that no copy can mend', async () => {
    const project = new Project({
      env: IN_COPIES,
      files: { 'lib.py': 'x = 1\n' },
      agent: ({ write }) => write('lib.py', 'broken(\n'),
    });
    const site = path.join(project.folder, 'venv/lib/python3.11/site-packages');
    fs.mkdirSync(site, { recursive: true });
    fs.writeFileSync(path.join(project.folder, 'venv/pyvenv.cfg'), '');
    fs.writeFileSync(path.join(site, 'project.pth'), `${project.repo}\n`);
    project.env.VIRTUAL_ENV = path.join(project.folder, 'venv');
    const proof = { positive: `grep -q "x = 1" "$(cat "${site}/project.pth")/lib.py"` };
    const run = await project.addAndRun([writer('a', { scope: 'lib.py', proof })]);
    assert.deepEqual([run.by.a.status, project.read('lib.py')], ['blocked', 'x = 1\n']);
    assert.match(run.by.a.reason, /seems to test your real folder.*in place/);
    assert.match(run.stderr, /consider --in-place/);
  });

  it('checks the citations of an evidence-only unit, and drops whatever it wrote', async () => {
    const project = new Project({
      agent: ({ unit, write }) => {
        write('README.md', 'Scribbled\n');
        if (unit === 'silent') return 'All is well.';
        const real = unit === 'mixed' ? [`${process.cwd()}/README.md:1 Says so`] : [];
        return { evidence: [...real, 'src/invented.js:4 Is made up', 'At 10:30 nothing happened'] };
      },
    });
    const run = await project.addAndRun([reader('mixed'), reader('invented'), reader('silent')], once);
    assert.deepEqual(standings(run), { mixed: 'done', invented: 'failed', silent: 'failed' });
    assert.deepEqual(
      (await project.do('show', 'mixed')).evidence.map(({ bad }) => bad),
      [false, true, false],
    );
    assert.match(run.by.silent.reason, /no JSON result/);
    assert.equal(project.read('README.md'), 'A project\n');
  });

  it('does not complete while a requirement is unserved', async () => {
    const requirements = [
      { id: 'R1', text: 'One' },
      { id: 'R2', text: 'Two' },
    ];
    const run = await new Project().addAndRun([writer('a', { requirements: 'R1' })], { requirements });
    assert.deepEqual([run.status, run.reason], ['stopped', 'No done unit serves these requirements: R2.']);
  });
});
