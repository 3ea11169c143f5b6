import assert from 'node:assert/strict';
import { lines } from '../formats/support';
import { Project, standings, writer } from '../support/project';

const runFile = (project, file, ...flags) => project.json('run', file, '--yes', ...project.agentFlags, ...flags);
const planText = (...units) => JSON.stringify({ title: 'Test', review_waiver: 'A test', units });
const task = (id, box = ' ') =>
  `- [${box}] ${id} Write out/${id}.txt\n  - Verify: \`sh -c "test -f out/${id}.txt"\` passes`;

describe('The plan file stays the plan', () => {
  it('goes on after an edit, pays for no finished unit, and spends nothing once finished unless asked to', async () => {
    const project = new Project({ agent: ({ fs, unit }) => fs.appendFileSync(`${unit}.txt`, 'done\n') });
    const b = (word) => writer('b', { depends_on: 'a', proof: { positive: `grep -q ${word} b.txt` } });
    project.write({ 'plan.baton.json': planText(writer('a'), b('dnoe')) });
    const first = await runFile(project, 'plan.baton.json');
    assert.deepEqual(project.called, ['a', 'b', 'b']);

    project.write({ 'plan.baton.json': planText(writer('a', { goal: 'Write a neatly' }), b('done'), writer('c')) });
    const second = await runFile(project, 'plan.baton.json');
    assert.deepEqual([second.id, second.status, project.called.slice(3)], [first.id, 'completed', ['c']]);
    assert.match(
      second.stderr,
      /Added: c\.\nChanged: b\.\nChanged since they were done or split, and left as they are: a\./,
    );
    assert.match(second.by.a.flags.join(), /Changed in the plan file after it was done/);
    assert.match(
      (await project.baton('report', first.id, '--pr')).stdout,
      /Write a neatly.*was changed after this work/,
    );
    assert.equal(project.read('a.txt'), 'done\n');

    const third = await runFile(project, 'plan.baton.json');
    assert.deepEqual([third.code, third.id, project.called.length], [0, first.id, 4]);
    assert.match(third.stderr, /This plan is finished.*--again/);
    assert.notEqual((await runFile(project, 'plan.baton.json', '--again', '--unit', 'c')).id, first.id);
    assert.deepEqual(project.called.slice(4), ['c']);
  });

  it('lets an agent tick its own box but no other, and ticks finished tasks off when asked', async () => {
    const saved = (...tasks) => `\uFEFF${lines('# Tasks', ...tasks).replaceAll('\n', '\r\n')}`;
    const project = new Project({
      files: { 'specs/x/tasks.md': saved(task('T1'), task('T2'), task('T3')) },
      agent: ({ fs, unit, write }) => {
        write(`out/${unit}.txt`, unit);
        const boxes = unit === 'T1' ? /\[ \](?= T1)/ : /\[ \](?= T[23])/g;
        write('specs/x/tasks.md', fs.readFileSync('specs/x/tasks.md', 'utf8').replace(boxes, '[X]'));
      },
    });
    const run = await runFile(project, 'specs/x');
    assert.deepEqual(
      [run.by.T1.proof, run.by.T1.files_changed, run.by.T2.status],
      ['proved', ['out/T1.txt'], 'blocked'],
    );
    assert.equal(project.read('specs/x/tasks.md'), saved(task('T1'), task('T2'), task('T3')));
    assert.match(run.stderr, /--tick/);

    const ticked = await runFile(project, 'specs/x/tasks.md', '--tick');
    assert.equal(project.read('specs/x/tasks.md'), saved(task('T1', 'x'), task('T2'), task('T3')));
    assert.deepEqual([ticked.id, project.called], [run.id, ['T1', 'T2']]);

    await project.json('undo', run.id, 'T1');
    assert.match((await project.json('status', run.id)).needs[0].text, /still ticked in specs\/x\/tasks\.md/);
  });

  it("builds a task that takes a finished one's id and reads like it, but has other files", async () => {
    const project = new Project({
      agent: ({ unit, write }) => write(`${{ a: 'inc', 'a-2': 'dec' }[unit] ?? unit}.txt`, ''),
    });
    const helper = (name) =>
      writer('a', {
        goal: `Add the ${name} helper`,
        scope: [`${name}.txt`],
        proof: { positive: `test -f ${name}.txt` },
      });
    project.write({ 'plan.baton.json': planText(helper('inc'), writer('b')) });
    await runFile(project, 'plan.baton.json');
    project.write({ 'plan.baton.json': planText(helper('dec'), writer('b')) });
    const { by } = await runFile(project, 'plan.baton.json');
    assert.deepEqual([by.a.proof, by['a-2'].proof], ['proved', 'proved']);
  });

  it('takes an open task with other words, in place of a ticked one, for a new one', async () => {
    const listing = (box, name) =>
      lines(
        '# Tasks',
        task('T0', 'x'),
        `- [${box}] T1 Add ${name} to out/math.txt\n  - Verify: \`sh -c "grep ${name} out/math.txt"\` passes`,
      );
    const project = new Project({
      files: { 'tasks.md': listing(' ', 'min'), 'out/math.txt': '' },
      agent: ({ fs, unit }) => fs.appendFileSync('out/math.txt', unit === 'T1' ? 'min' : 'max'),
    });
    await runFile(project, 'tasks.md', '--tick');
    project.write({ 'tasks.md': listing(' ', 'max') });
    assert.equal((await runFile(project, 'tasks.md')).by['T1-2'].status, 'done');
  });

  it('passes a tick, a deletion and a return of a split task on to its parts', async () => {
    const project = new Project({ files: { 'tasks.md': lines('# Tasks', task('T0', 'x'), task('T1')) } });
    project.id = (await project.json('add', 'tasks.md')).id;
    const { acceptance } = await project.do('show', 'T1');
    const input = JSON.stringify([writer('a', { acceptance }), writer('b')]);
    assert.equal((await project.start(['split', project.id, 'T1', '--into', '-'], { input })).code, 0);
    const partsAfter = async (...tasks) => {
      project.write({ 'tasks.md': lines('# Tasks', task('T0', 'x'), ...tasks) });
      await project.baton('run', 'tasks.md', ...project.agentFlags);
      const { by } = await project.do('status');
      return [by.a.status, by.b.status].join();
    };
    assert.deepEqual(
      [
        await partsAfter(task('T2')),
        await partsAfter(task('T1'), task('T2')),
        await partsAfter(task('T1', 'x'), task('T2')),
      ],
      ['cancelled,cancelled', 'ready,ready', 'done,done'],
    );
    await partsAfter(task('T1'), task('T2'));
    await project.do('cancel', 'b');
    assert.equal(await partsAfter(task('T1', 'x'), task('T2')), 'done,cancelled');
  });

  it('refines an imported list on one approval, and runs what the analyst wrote only on the next', async () => {
    const project = new Project({
      files: { 'TODO.md': lines('- [ ] Pay', '- [ ] Ship') },
      data: { units: [writer('pay'), writer('ship')] },
      agent: ({ unit, data, work }) => (unit.startsWith('refine') ? data : void work()),
    });
    const first = await runFile(project, 'TODO.md');
    assert.match(first.stderr, /Refining: .* 2 tasks/);
    assert.deepEqual([project.called, first.needs.map(({ title }) => title)], [['refine-1'], ['Approval']]);

    project.write({ 'TODO.md': lines('- [x] Plan', '- [ ] Pay', '- [ ] Ship') });
    const second = await runFile(project, 'TODO.md');
    assert.deepEqual([second.status, project.called], ['completed', ['refine-1', 'pay', 'ship', 'review']]);
  });
});

describe('A task that is already built', () => {
  it('costs one call, or none if the user marks it first', async () => {
    const project = new Project({
      files: { 'a.txt': 'a' },
      agent: ({ unit, work }) => (unit === 'a' ? {} : void work()),
    });
    await project.add([writer('a'), writer('b'), writer('c', { depends_on: ['a', 'b'] })]);
    await project.do('done', 'b');
    const held = await project.run();
    assert.deepEqual(
      [project.called, held.needs[0].title, held.needs[0].offers[0]],
      [['a'], 'Already built?', 'mark_done'],
    );

    await project.do('done', 'a');
    assert.deepEqual(standings(await project.run()), { a: 'done/claimed', b: 'done/claimed', c: 'done/proved' });
    assert.deepEqual(project.called, ['a', 'c']);
    assert.equal((await project.do('retry', 'b')).by.b.status, 'waiting');
  });
});

describe('Files that go with a scope', () => {
  it('land with it, in one call', async () => {
    const scope = ['web/package.json', 'web/a.test.js', 'a.txt'];
    const written = [...scope, 'package-lock.json', 'web/__snapshots__/a.test.js.snap'];
    const project = new Project({
      files: { 'web/package.json': '{}', 'package-lock.json': '{}' },
      data: [...written, 'web/__snapshots__/b.test.js.snap'],
      agent: ({ data, write }) => data.forEach((file) => write(file, '{ }')),
    });
    const run = await project.addAndRun([writer('a', { scope })]);
    assert.deepEqual([run.status, run.by.a.files_changed, project.called], ['completed', written.sort(), ['a']]);
    assert.ok(!project.has('web/__snapshots__/b.test.js.snap'));
  });
});

describe('Planning from a document', () => {
  it('is offered for text without tasks, and gives the planner all of it', async () => {
    const issue = lines('title:\tShow due dates', 'state:\tOPEN', '--', 'Readers miss their dates.');
    const project = new Project({ data: { title: 'Due dates', units: [writer('a')] }, agent: ({ data }) => data });
    assert.match((await project.start(['add', '-'], { input: issue })).stderr, /baton plan --from/);
    const { code, stdout } = await project.start(
      ['plan', 'Only the list', '--from', '-', '--json', ...project.agentFlags],
      { input: issue },
    );
    assert.deepEqual([code, JSON.parse(stdout).units.length, project.called], [0, 1, ['plan']]);
    assert.match(project.briefOf('plan'), /Only the list[^]*Readers miss their dates/);
  });
});
