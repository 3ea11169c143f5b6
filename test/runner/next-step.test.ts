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

describe('Inline work', () => {
  async function claimed(unit, files) {
    const project = new Project();
    await project.add([writer('a', unit)]);
    await project.do('claim', 'a', '--yes');
    project.write(files);
    return project;
  }

  it('that is corrected while it is held is not green, since its patch is not what was proved', async () => {
    const project = await claimed(
      { proof: { positive: 'grep right a.txt' } },
      { 'a.txt': 'wrong\n', 'README.md': 'Mine\n' },
    );
    await project.do('finish');
    project.write({ 'a.txt': 'right\n' });
    const { a } = (await project.do('accept', 'a', '--without', 'README.md')).by;
    assert.deepEqual([a.status, a.proof], ['done', 'weak']);
    assert.match(a.flags[0], /edits to a\.txt.*commit them yourself/);
    assert.match((await project.do('undo', 'a')).error, /Nothing was undone/);
  });

  it('is held for a new file outside the scope only if its proof needs that file', async () => {
    const files = { 'a.txt': '', 'helper.txt': '' };
    const needing = await claimed({ proof: { positive: 'test -f a.txt -a -f helper.txt' } }, files);
    assert.match((await needing.do('finish')).problem, /may need these new files outside the scope: helper\.txt/);
    const { a } = (await needing.do('accept', 'a')).by;
    assert.deepEqual([a.proof, a.files_changed], ['proved', ['a.txt', 'helper.txt']]);
    assert.equal((await (await claimed({}, files)).do('finish')).unit.status, 'done');
  });

  it("keeps its claim if a file of the user's own is mistyped", async () => {
    const project = await claimed({}, { 'a.txt': '', 'README.md': 'Mine\n' });
    assert.match((await project.do('finish', '--mine', 'REDME.md')).error, /Nothing was finished.*REDME\.md/);
    assert.equal((await project.do('finish', '--mine', 'README.md')).unit.status, 'done');
  });
});

describe('Undo of reviewed work', () => {
  it('drops its fixes and the decision about them, so that doing it again costs one call and one review', async () => {
    const project = new Project({
      agent: ({ fs, unit, role }) => {
        if (role !== 'code_reviewer') return void fs.appendFileSync('a.txt', `${unit}\n`);
        return unit === 'review-3' ? {} : { findings: [{ kind: 'defect', path: 'a.txt', line: 1, text: 'Wrong' }] };
      },
    });
    const { needs } = await project.addAndRun([writer('a')], { review: true });
    assert.deepEqual([needs[0].title, project.called], ['Decision', ['a', 'review', 'a-fix', 'review-2']]);
    await project.do('undo', 'a');
    await project.do('retry');
    assert.deepEqual([(await project.run()).status, project.called.slice(4)], ['completed', ['a', 'review-3']]);
  });
});

describe("The user's answers and notes", () => {
  const ANSWER = 'Use pounds';
  const asking = (more) => writer('whole', { acceptance: 'a is written', open_questions: 'Which currency?', ...more });

  it('reach the parts of a split unit', async () => {
    const project = new Project();
    await project.add([asking()]);
    await project.do('answer', 'whole', ANSWER);
    await project.do('note', 'Round up', '--unit', 'whole');
    await project.start(['split', project.id, 'whole', '--into', '-'], {
      input: JSON.stringify([writer('a'), writer('b')]),
    });
    await project.run('--unit', 'b');
    assert.match(project.briefOf('b'), /Use pounds.*Round up/s);
  });

  it("outlast an analyst's details, and an edit of the plan file", async () => {
    const project = new Project({
      data: { refined: writer('whole', { spec: 'From the analyst' }) },
      agent: ({ data, role, work }) => (role === 'implementer' ? work() : JSON.stringify({ units: [data.refined] })),
    });
    const planWith = (spec) => JSON.stringify({ title: 'T', review_waiver: 'A test', units: [asking({ spec })] });
    project.write({ 'plan.baton.json': planWith('First words') });
    project.id = (await project.json('add', 'plan.baton.json')).id;
    await project.do('answer', 'whole', ANSWER);
    await project.do('refine', 'whole', ...project.agentFlags);
    project.write({ 'plan.baton.json': planWith('Second words') });
    await project.json('run', 'plan.baton.json', '--yes', ...project.agentFlags);
    assert.match(project.briefOf('whole'), /Second words.*Use pounds.*From the analyst/s);
  });
});

describe('A follow-up for the planner', () => {
  it('is refused at the cap, and not silently dropped', async () => {
    const project = new Project();
    await project.addAndRun([writer('a')], { limits: { agent_calls: 1 } });
    assert.match((await project.do('follow-up', 'More', '--yes')).error, /was not sent.*cap.*send the follow-up again/);
    assert.equal((await project.do('status')).status, 'completed');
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
