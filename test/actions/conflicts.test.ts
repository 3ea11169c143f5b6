import assert from 'node:assert/strict';
import fs from 'node:fs';
import { openFindings } from '../../src/playbook/threads';
import { Store } from '../../src/store/store';
import { Project, reader, writer } from '../support/project';

const lines = (...each) => `${each.join('\n')}\n`;
const START = lines(1, 2, 3, 4, 5, 6, 7);

async function agent({ unit, write, gate }) {
  if (unit === 'review') return { findings: ['a.md', 'README.md'].map((path) => ({ kind: 'note', path, text: path })) };
  await gate('edit');
  for (const file of ['a.md', 'b.md']) write(file, 'agent first\n1\n2\n3\nagent\n5\n6\n7\n');
}

const edit = writer('edit', { scope: ['a.md', 'b.md'], proof: { positive: 'grep -q "agent first" a.md' } });
const newProject = () => new Project({ agent, files: { 'a.md': START, 'b.md': START } });

describe('A conflict', () => {
  it("is merged file by file in copies, and the user's own files get no marker", async () => {
    const project = newProject();
    await project.add([edit]);
    const run = project.startRun();
    await project.reached('edit');
    const mine = lines(1, 2, 3, 'mine', 5, 6, 7, 'my last');
    project.write({ 'a.md': mine, 'b.md': mine });
    project.open('edit');
    await run;

    const [{ copy, line }] = await project.do('conflicts', 'edit');
    const around = (...middle) => lines('agent first', 1, 2, 3, ...middle, 5, 6, 7, 'my last');
    const marked = around('<<<<<<< Yours', 'mine', '=======', 'agent', ">>>>>>> The agent's");
    assert.deepEqual([fs.readFileSync(copy, 'utf8'), line], [marked, 5]);

    fs.writeFileSync(copy, around('both', ">>>>>>> The agent's"));
    assert.match((await project.do('accept', 'edit')).error, /a\.md is not merged yet.*line 6/);
    assert.equal(project.read('a.md'), mine);

    fs.writeFileSync(copy, around('both'));
    assert.equal((await project.do('accept', 'edit', '--keep', 'yours')).status, 'completed');
    assert.deepEqual([project.read('a.md'), project.read('b.md')], [around('both'), around('mine')]);
    assert.deepEqual(project.called, ['edit']);
  });
});

describe('Undo', () => {
  it('names the lines that keep it from going ahead, and later closes the findings about the undone code', async () => {
    const project = newProject();
    project.open('edit');
    await project.addAndRun([edit, reader('review', { role: 'code_reviewer', depends_on: 'edit' })]);
    const findings = () => openFindings(new Store(project.env).journal(project.id).read()).map(({ path }) => path);
    const landed = project.read('a.md');
    project.write({ 'a.md': lines('agent first', 1, 'new', 2, 3, 'agent, edited', 5, 6, 7) });
    assert.match((await project.do('undo', 'edit')).error, /same lines in a\.md \(line 6\)\.$/);
    assert.deepEqual(findings(), ['a.md', 'README.md']);

    project.write({ 'a.md': landed });
    await project.do('undo', 'edit');
    assert.deepEqual(findings(), ['README.md']);
  });
});
