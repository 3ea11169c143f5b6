// What a user does next, when work is held or a finished unit's proof stops passing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, standings, writer } from '../support/project';

const remove = (project, file) => fs.rmSync(path.join(project.repo, file));

describe('After a scope request', () => {
  async function asking() {
    const project = new Project({ agent: ({ work, write }) => void (work(), write('README.md', 'Changed\n')) });
    assert.equal((await project.addAndRun([writer('a')])).by.a.status, 'blocked');
    return project;
  }

  it('nothing lands if the path to leave out is mistyped, and Block does not lose the work', async () => {
    const project = await asking();
    assert.match((await project.do('accept', 'a', '--without', 'REDME.md')).error, /does not change REDME.*README\.md/);
    assert.match((await project.do('accept', 'a', '--without', '../x')).error, /^without item 1 /);
    assert.match((await project.do('block', 'a')).error, /already blocked/);
    assert.equal((await project.do('accept', 'a', '--without', 'README.md')).by.a.status, 'done');
    assert.equal(project.read('README.md'), 'A project\n');
  });

  it('widening the scope by hand lands the kept work with no new call', async () => {
    const project = await asking();
    await project.do('edit', 'a', 'scope=a.txt', 'scope=README.md');
    const { status } = await project.run();
    assert.deepEqual([status, project.read('README.md'), project.called], ['completed', 'Changed\n', ['a']]);
  });
});

describe("When a done unit's proof fails", () => {
  it('work that is gone from the folder is offered back first, with no call', async () => {
    const project = new Project();
    await project.addAndRun([writer('a'), writer('b')]);
    remove(project, 'a.txt');
    const { stdout } = await project.baton('prove', project.id);
    assert.match(
      stdout,
      new RegExp(`Needs you\n +Work is missing: Changes that a made.*\n +baton apply ${project.id}\n`),
    );
    await project.do('apply');
    assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 2]);
  });

  /** The work is still there, but a file that the proof needs was renamed. */
  async function outdated() {
    const project = new Project({ files: { old: '' } });
    await project.addAndRun([writer('a', { proof: { positive: 'test -f a.txt -a -f old' } })]);
    remove(project, 'old');
    const { needs } = await project.do('prove').then(() => project.do('status'));
    assert.deepEqual(
      needs.map(({ title }) => title),
      ['Proof failed'],
    );
    return project;
  }

  it('the proof can be corrected, but not removed, and nothing else can change', async () => {
    const project = await outdated();
    assert.match((await project.do('edit', 'a', 'goal=Another')).error, /is done, so only its proof can change/);
    assert.match((await project.do('edit', 'a', 'proof=')).error, /not removed/);
    await project.do('edit', 'a', 'proof.positive=test -f a.txt');
    const run = await project.run();
    assert.deepEqual([run.status, standings(run).a, project.called], ['completed', 'done/weak', ['a']]);
  });

  it('its landed work cannot be left behind by Cancel, and is reviewed if it is marked as done', async () => {
    const project = new Project({ files: { old: '' } });
    await project.add([writer('a', { proof: { positive: 'test -f a.txt -a -f old' } }), writer('b')], { review: true });
    await project.run('--unit', 'a');
    remove(project, 'old');
    await project.do('prove');
    await project.do('retry', 'a');
    assert.match((await project.do('cancel', 'a')).error, /has changes in your folder\. Undo it first/);
    await project.do('done', 'a');
    assert.equal((await project.run()).status, 'completed');
    assert.match(project.briefOf('review'), /\+\+\+ b\/a\.txt/);
  });
});

describe('A follow-up on a refactoring', () => {
  it('is not told to keep the behaviour, and is not green without a test', async () => {
    const project = new Project({
      files: { 'a.txt': 'first\n' },
      agent: ({ fs }) => fs.appendFileSync('a.txt', 'more\n'),
    });
    await project.addAndRun([writer('a', { proof: { positive: 'grep -q first a.txt', preserves: true } })]);
    const run = await project.do('follow-up', 'Change it', '--unit', 'a', '--yes');
    assert.deepEqual(standings(run), { a: 'done/preserved', 'a-follow-up': 'done/weak' });
    assert.doesNotMatch(project.briefOf('a-follow-up'), /Keep the behaviour/);
  });
});
