import assert from 'node:assert/strict';
import { Project, standings, writer } from '../support/project';

/** A workflow whose one unit, with this proof, is split into `a` and `b`. */
async function splitWith(proofOf) {
  const project = new Project();
  await project.add([writer('whole', { acceptance: 'a is written', proof: { positive: proofOf(project) } })]);
  const input = JSON.stringify([writer('a'), writer('b')]);
  assert.equal((await project.start(['split', project.id, 'whole', '--into', '-'], { input })).code, 0);
  return project;
}

describe("A split unit's proof", () => {
  it('can be corrected, alone of its keys, and the new one is approved and run with no new call', async () => {
    const project = await splitWith(() => 'test -f a.txt -a -f typo.txt');
    const { status, needs } = await project.run();
    assert.deepEqual([status, needs[0].unit, needs[0].offers], ['stopped', 'whole', ['add_unit', 'edit', 'prove']]);
    assert.match((await project.do('retry', 'whole')).error, /was split.*edit its proof/);
    assert.match((await project.do('edit', 'whole', 'goal=Another')).error, /only its proof can change/);

    await project.do('edit', 'whole', 'proof.positive=test -f a.txt -a -f b.txt');
    const unapproved = await project.do('resume');
    assert.deepEqual([unapproved.status, standings(unapproved).whole], ['stopped', 'replaced/pending']);
    const run = await project.run();
    // Nobody has seen the new proof fail.
    assert.deepEqual([run.status, standings(run).whole, project.calls.length], ['completed', 'replaced/weak', 2]);
    assert.match((await project.do('edit', 'whole', 'proof.positive=true')).error, /finished work stays as it is/);
  });

  it('gives no verdict if it is edited while it runs', async () => {
    const project = await splitWith((own) => own.gateCommand('proof'));
    const running = project.run();
    await project.reached('proof');
    await project.do('edit', 'whole', 'proof.positive=false');
    project.open('proof');
    const run = await running;
    assert.deepEqual([run.status, standings(run).whole], ['stopped', 'replaced/pending']);
    assert.equal(standings(await project.run()).whole, 'replaced/failed');
  });

  it('has not been seen to fail if it is edited while the old one fails before the work', async () => {
    const project = await splitWith((own) => `${own.gateCommand('proof')}; false`);
    const running = project.run('--unit', 'a');
    await project.reached('proof');
    await project.do('edit', 'whole', 'proof.positive=true');
    project.open('proof');
    await running;
    assert.equal(standings(await project.run()).whole, 'replaced/weak');
  });

  it('loses its verdict when a part is undone, and a cancelled part is named to those who wait', async () => {
    const project = await splitWith(() => 'test -f a.txt -a -f b.txt');
    assert.equal(standings(await project.run()).whole, 'replaced/proved');
    await project.do('undo', 'b');
    assert.equal(standings(await project.do('cancel', 'b')).whole, 'replaced/pending');

    const input = JSON.stringify(writer('c', { depends_on: 'whole' }));
    await project.start(['add-unit', project.id, '-'], { input });
    const { by, needs } = await project.run();
    assert.deepEqual([by.c.reason, needs[0].unit], ['It depends on cancelled work: b.', 'c']);
  });
});
