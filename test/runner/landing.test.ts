import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { IN_COPIES, Project, standings, treeOf, writer } from '../support/project';

const LINES = 'one\r\ntwo\r\nthree\r\nfour\r\nfive\r\n';

/** The agent changes the first line while the user saves `typed`. */
async function editMeanwhile(typed, positive = 'grep -q ONE f.txt') {
  const project = new Project({
    files: { 'f.txt': LINES },
    agent: async ({ fs, gate }) => {
      fs.writeFileSync('f.txt', fs.readFileSync('f.txt', 'utf8').replace('one', 'ONE'));
      await gate('edited');
    },
  });
  await project.add([writer('a', { scope: 'f.txt', proof: { positive } })], { limits: { max_attempts: 1 } });
  const running = project.run();
  await project.reached('edited');
  project.write({ 'f.txt': typed });
  project.open('edited');
  return { project, run: await running };
}

describe("The user's work", () => {
  it('is byte for byte the same after an agent deletes everything in its folder', async () => {
    const project = new Project({
      env: IN_COPIES,
      files: { 'src/a.js': 'dirty', '.env': 'A=1', 'node_modules/x/i.js': 'x', '.git/HEAD': 'ref' },
      agent: ({ fs, unit, work }) => (unit === 'a' ? fs.rmSync(process.cwd(), { recursive: true }) : work()),
    });
    const before = treeOf(project.repo);
    const run = await project.addAndRun([writer('a')]);
    assert.equal(run.by.a.status, 'blocked');
    assert.deepEqual(treeOf(project.repo), before);
    assert.equal(
      (await project.addAndRun([writer('b', { proof: { positive: 'test -f b.txt -a -f node_modules/x/i.js' } })]))
        .status,
      'completed',
    );
  });

  it('merges with edits to other lines, line ends kept', async () => {
    const { project, run } = await editMeanwhile(LINES.replace('five', 'FIVE'));
    assert.deepEqual([run.status, project.read('f.txt')], ['completed', 'ONE\r\ntwo\r\nthree\r\nfour\r\nFIVE\r\n']);
    await project.do('undo', 'a');
    assert.equal(project.read('f.txt'), LINES.replace('five', 'FIVE'));
  });

  it('is left alone when the merged result fails the proof', async () => {
    const typed = LINES.replace('five', 'FIVE');
    const { project, run } = await editMeanwhile(typed, 'grep -q ONE f.txt && grep -q five f.txt');
    assert.deepEqual([run.by.a.status, project.read('f.txt')], ['failed', typed]);
  });

  it('blocks the unit on the same line, with both versions at hand', async () => {
    const typed = LINES.replace('one', 'uno');
    const { project, run } = await editMeanwhile(typed);
    assert.deepEqual([run.by.a.status, project.read('f.txt')], ['blocked', typed]);
    assert.match(run.by.a.reason, /conflict.*f\.txt/);
    assert.match((await project.do('diff', 'a')).diff, /\+ONE/);

    assert.equal((await project.do('accept', 'a')).by.a.status, 'blocked');
    assert.equal((await project.do('accept', 'a', '--keep', 'agents')).status, 'completed');
    await project.do('undo', 'a');
    assert.deepEqual([project.read('f.txt'), project.called], [typed, ['a']]);
  });

  it('takes deletions, renames, binary files, modes and links, and is restored exactly by Undo', async () => {
    const project = new Project({
      files: { 'd/gone': 'x', 'd/old': 'moved', 'd/run.sh': 'true', 'd/image': Buffer.from([0, 255, 1]) },
      agent: ({ sh, write }) => {
        sh('rm d/gone && mkdir d/new && mv d/old d/new/name && chmod +x d/run.sh && ln -s run.sh d/link');
        write('d/image', Buffer.from([0, 254, 13, 10]));
      },
    });
    const before = treeOf(project.repo);
    const run = await project.addAndRun([
      writer('a', { scope: 'd', proof: { positive: 'test -x d/link -a -f d/new/name -a ! -e d/gone' } }),
    ]);
    assert.equal(run.status, 'completed');
    assert.deepEqual([...fs.readFileSync(path.join(project.repo, 'd/image'))], [0, 254, 13, 10]);
    const undone = await project.do('undo', 'a');
    assert.deepEqual([undone.status, undone.by.a.status, undone.by.a.files_changed], ['stopped', 'blocked', []]);
    assert.deepEqual(treeOf(project.repo), before);
  });

  it('is not written through a link that leaves the project', async () => {
    const project = new Project({
      files: { 'out/keep': '' },
      agent: async ({ write, gate }) => (write('out/new.txt', 'x'), gate('written')),
    });
    await project.add([writer('a', { scope: 'out', proof: { positive: 'test -f out/new.txt' } })]);
    const running = project.run();
    await project.reached('written');
    const elsewhere = path.join(project.folder, 'elsewhere');
    fs.renameSync(path.join(project.repo, 'out'), elsewhere);
    fs.symlinkSync(elsewhere, path.join(project.repo, 'out'));
    project.open('written');
    assert.match((await running).by.a.reason, /a link that leaves the project/);
    assert.deepEqual(fs.readdirSync(elsewhere), ['keep']);
  });

  it('survives an Undo of a unit and its dependents, even when typed between their landings', async () => {
    const project = new Project({
      files: { 'f.txt': LINES },
      agent: ({ fs, unit }) =>
        fs.writeFileSync('f.txt', fs.readFileSync('f.txt', 'utf8').replace(unit, unit.toUpperCase())),
    });
    const shout = (id, more = {}) =>
      writer(id, { scope: 'f.txt', proof: { positive: `grep -q ${id.toUpperCase()} f.txt` }, ...more });
    await project.add([shout('one'), shout('five', { depends_on: 'one' })]);
    assert.deepEqual([(await project.run('--unit', 'one')).code, project.called], [0, ['one']]);
    project.write({ 'f.txt': project.read('f.txt').replace('three', 'mine') });
    await project.run();

    assert.deepEqual(standings(await project.do('undo', 'one')), { one: 'blocked/pending', five: 'blocked/pending' });
    assert.equal(project.read('f.txt'), LINES.replace('three', 'mine'));
    assert.deepEqual([(await project.run()).status, project.calls.length], ['stopped', 2]);
    await project.do('retry');
    assert.deepEqual(standings(await project.run()), { one: 'done/proved', five: 'done/proved' });
  });

  it('makes Undo refuse, touching nothing, when it changed the same lines', async () => {
    const project = new Project();
    await project.addAndRun([writer('a'), writer('b', { depends_on: 'a' })]);
    project.write({ 'a.txt': 'mine now\n' });
    const before = treeOf(project.repo);
    const undo = await project.do('undo', 'a');
    assert.deepEqual([undo.code, treeOf(project.repo)], [1, before]);
    assert.match(undo.error, /Nothing was undone.*a\.txt/);
  });

  it('is never reverted in place without their word', async () => {
    const project = new Project({
      agent: ({ work, write, unit }) => {
        work();
        if (unit === 'b') write('README.md', 'Changed\n');
      },
    });
    await project.add([writer('a'), writer('b'), writer('c')]);
    const run = await project.run('--in-place');
    assert.deepEqual(standings(run), { a: 'done/proved', b: 'blocked/pending', c: 'done/proved' });
    assert.ok(
      project.calls.every(({ cwd }) => cwd === project.repo) && project.crowds.every((crowd) => crowd.length === 1),
    );
    assert.equal(project.read('README.md'), 'Changed\n');

    // The edit is still there, so trying again does not get it past the scope check.
    await project.do('retry', 'b');
    assert.equal((await project.run()).by.b.status, 'blocked');
    // Baton cannot tell who edited the readme, so it stays until that is asked for.
    assert.match((await project.do('undo', 'b')).stderr, /may be your own edits.*README\.md/);
    assert.deepEqual([project.read('README.md'), project.has('b.txt')], ['Changed\n', false]);
    await project.do('undo', 'b', '--outside');
    assert.equal(project.read('README.md'), 'A project\n');
  });

  it('gets back what a failed attempt in place left, but not while another unit is claimed there', async () => {
    const project = new Project({ agent: ({ attempt, write }) => write(attempt === 1 ? 'junk.txt' : 'a.txt', 'x') });
    const before = treeOf(project.repo);
    await project.add([writer('a', { scope: ['a.txt', 'junk.txt'] }), writer('b')], { limits: { max_attempts: 1 } });
    await project.run('--in-place', '--unit', 'a');
    await project.do('retry', 'a');
    await project.run('--no-in-place', '--unit', 'a');
    await project.do('claim', 'b');
    assert.match((await project.do('undo', 'a')).error, /in use by unit b/);
    await project.do('release');
    await project.do('undo', 'a');
    assert.deepEqual(treeOf(project.repo), before);
  });

  it('can be moved, and the workflow pointed at the new place', async () => {
    const project = new Project();
    await project.add([writer('a'), writer('b')]);
    await project.run('--unit', 'a');
    const moved = path.join(project.folder, 'moved');
    fs.renameSync(project.repo, moved);
    assert.equal((await project.do('status')).needs[0].title, 'Folder not found');
    assert.match((await project.run()).stderr, /is gone.*baton move/);
    project.repo = moved;
    assert.deepEqual(
      [standings(await project.run('--repo', moved)), project.called],
      [{ a: 'done/proved', b: 'done/proved' }, ['a', 'b']],
    );
  });

  it('is not taken for proved when it changed in the scope while the agent or its proof ran', async () => {
    for (const moment of ['agent', 'proof']) {
      const project = new Project({
        files: { 'src/b': 'good' },
        data: { moment },
        agent: async ({ write, gate, data }) => {
          write('src/a', 'a');
          if (data.moment === 'agent') await gate('agent');
        },
      });
      const positive = `test -f src/a && grep -q good src/b${moment === 'proof' ? ` && { ${project.gateCommand('proof')}; }` : ''}`;
      await project.add([writer('a', { scope: 'src', proof: { positive } }), writer('later')], {
        limits: { max_attempts: 1 },
      });
      const running = project.run('--unit', 'a');
      await project.reached(moment);
      project.write({ 'src/b': 'broken' });
      project.open(moment);
      assert.deepEqual([(await running).by.a.proof, project.has('src/a')], ['failed', moment === 'proof']);
    }
  });

  it('keeps a plain word of its .env in the paths of a plan and a brief', async () => {
    const project = new Project({
      files: { '.env': 'SESSION_COOKIE=session\nDB_PASSWORD=shop\n', 'shop/index.js': '' },
      data: { title: 'T', units: [writer('session', { scope: ['session.txt', 'shop'] })] },
      agent: ({ role, data, work }) => (role === 'planner' ? data : void work()),
    });
    await project.plan('Add it');
    assert.equal((await project.run()).status, 'completed');
    assert.match(project.briefOf('session'), /Scope: session\.txt, shop\n/);
  });

  it('has its secrets masked in what is shown, exported and passed on', async () => {
    const secret = 'sk-4fQ9"zT2mX8pL1';
    const project = new Project({
      files: { '.env': `API_KEY='${secret}'\n` },
      agent: ({ fs, work, unit, write }) => {
        const leak = fs.readFileSync('.env', 'utf8');
        console.error(leak);
        work();
        if (unit === 'a') write('a.txt', leak);
        return { evidence: [leak] };
      },
    });
    const units = [
      writer('a', { proof: { positive: 'cat .env a.txt' } }),
      writer('b', { depends_on: 'a', proof: { positive: 'cat .env; false' } }),
    ];
    const run = await project.addAndRun([
      ...units,
      { unit: 'r', role: 'reviewer', goal: 'Review', acceptance: 'Read', depends_on: 'a' },
    ]);
    const commands = [['log', 'a'], ['log', 'b'], ['show', 'a'], ['diff'], ['report']];
    const outputs = await Promise.all(commands.map(([name, ...args]) => project.baton(name, project.id, ...args)));
    for (const text of [
      ...outputs.map(({ stdout }) => stdout),
      project.briefOf('b'),
      project.briefOf('r'),
      fs.readFileSync(project.journal, 'utf8'),
    ]) {
      assert.doesNotMatch(text, /zT2mX8pL1/);
      assert.match(text, /masked/);
    }
    assert.doesNotMatch(run.stderr, /zT2mX8pL1/);
  });
});
