import assert from 'node:assert/strict';
import { Project, reader, standings, writer } from '../support/project';

describe('Inline work, with no agent program', () => {
  it('goes from next to claim to finish, through the added review, to completed', async () => {
    const project = new Project();
    await project.add([writer('a'), writer('b')], { review: true });
    assert.equal((await project.do('next')).unit, 'a');
    assert.match((await project.do('claim', '--yes')).brief, /Unit: a\n.*user's own folder/s);
    assert.match((await project.do('claim', 'b')).error, /one unit at a time/);
    project.write({ 'a.txt': 'a' });
    assert.deepEqual([(await project.do('finish')).unit.proof, (await project.do('claim')).unit], ['proved', 'b']);
    project.write({ 'b.txt': 'b' });
    await project.do('finish', 'b');

    assert.match((await project.do('claim')).brief, /Unit: review.*\+\+\+ b\/a\.txt/s);
    assert.equal((await project.do('finish')).code, 2);
    assert.equal((await project.do('finish', '--summary', 'Looks right')).status, 'completed');
    assert.deepEqual([(await project.do('status')).cost.calls, project.calls], [0, []]);
  });

  it('lists the changed files, and lets the user set their own apart', async () => {
    const project = new Project();
    await project.add([writer('a'), writer('b')]);
    await project.do('claim', 'a', '--yes');
    project.write({ 'a.txt': 'a', 'README.md': 'Mine\n' });
    assert.deepEqual((await project.do('finish', '--list')).files, [
      { path: 'a.txt', in_scope: true },
      { path: 'README.md', in_scope: false },
    ]);
    assert.deepEqual((await project.do('finish', '--mine', 'README.md')).unit.files_changed, ['a.txt']);

    await project.do('claim', 'b');
    project.write({ 'b.txt': 'b', 'README.md': 'Mine again\n' });
    const blocked = await project.do('finish');
    assert.deepEqual([blocked.code, blocked.unit.status], [1, 'blocked']);
    assert.equal((await project.do('accept', 'b', '--without', 'README.md')).status, 'completed');
    assert.equal(project.read('README.md'), 'Mine again\n');
  });

  it('keeps the claim when Finish is refused, at no attempt, and counts the patch from that claim', async () => {
    const project = new Project();
    await project.add([writer('a', { scope: ['a.txt', 'notes.txt'], proof: { positive: 'cat a.txt' } })]);
    await project.do('claim', '--yes');
    assert.match((await project.do('finish')).problem, /changed nothing|no file/i);
    project.write({ 'notes.txt': 'Half way' });
    const refused = await project.do('finish');
    assert.match(refused.problem, /exited with 1.*No such file/s);
    assert.deepEqual([refused.code, refused.unit.status], [1, 'running']);
    assert.match(refused.needs[0].text, /exited with 1.*finish it again/);
    project.write({ 'a.txt': 'a' });
    const { unit } = await project.do('finish');
    assert.deepEqual([unit.proof, unit.attempts, unit.files_changed], ['proved', 1, ['a.txt', 'notes.txt']]);
  });

  it('releases a claim at no cost, and holds a run up meanwhile', async () => {
    const project = new Project();
    await project.add([writer('a'), writer('b')]);
    await project.do('claim', 'a', '--yes');
    assert.match((await project.run()).reason, /claimed inline/);
    const released = await project.do('release');
    assert.deepEqual([released.by.a.status, released.by.a.attempts], ['ready', 0]);
    assert.equal((await project.run()).status, 'completed');
  });

  it('is the only way for version control work', async () => {
    const project = new Project();
    const run = await project.addAndRun([writer('a'), reader('commit', { role: 'gitops', depends_on: 'a' })]);
    assert.deepEqual(
      [standings(run), project.called, run.needs[0].title],
      [{ a: 'done/proved', commit: 'ready' }, ['a'], 'Yours to do'],
    );
    await project.do('claim', 'commit');
    assert.equal((await project.do('finish', '--summary', 'Committed')).status, 'completed');
  });
});
