import assert from 'node:assert/strict';
import { Project, reader, standings, writer } from '../support/project';

/** Each unit answers with its entry of `answers`, by attempt if that is a list. Implementers do their work. */
function projectWith(answers, files = {}) {
  return new Project({
    files,
    data: answers,
    agent: ({ unit, role, attempt, data, fs }) => {
      const answer = [data[unit]].flat()[attempt - 1] ?? [data[unit]].flat().at(-1) ?? {};
      if (role === 'implementer' && !answer.status) fs.appendFileSync(`${unit.replace(/-.*/, '')}.txt`, `${unit}\n`);
      return { confidence: 1, ...answer };
    },
  });
}

const reviewed = { review: true };
const finding = (kind, text, path = 'a.txt') => ({ findings: [{ kind, path, line: 1, text }] });
const handoff = (to, more = {}) => ({ handoff: { to, reason: `Over to the ${to}`, ...more } });

describe('The hand-off table', () => {
  it('explorer → analyst: adds one unit, which records its rule and is heard by those who follow', async () => {
    const project = projectWith({
      look: { ...handoff('analyst'), evidence: ['README.md:1 A clue'] },
      'look-analysis': { evidence: ['The cause'] },
    });
    const run = await project.addAndRun([reader('look'), writer('a', { depends_on: 'look' })]);
    assert.deepEqual([run.status, project.called], ['completed', ['look', 'look-analysis', 'a']]);
    assert.deepEqual(run.by['look-analysis'].origin, {
      rule: 'explorer → technical_analyst',
      reason: 'Over to the analyst',
      from: ['look'],
    });
    assert.match(project.briefOf('look-analysis'), /A clue/);
    assert.match(project.briefOf('a'), /A clue.*The cause/s);
    assert.match(
      (await project.do('show', 'look-analysis')).history[0].why.join(' '),
      /hand-off explorer → technical_analyst.*Tier deep/,
    );
  });

  it('adds nothing when a dependent already has the role', async () => {
    const project = projectWith({ look: handoff('implementer'), a: handoff('code_reviewer') });
    const run = await project.addAndRun([reader('look'), writer('a', { depends_on: 'look' })]);
    assert.deepEqual([run.status, project.called], ['completed', ['look', 'a']]);
  });

  for (const role of ['explorer', 'technical_analyst']) {
    it(`${role} → implementer: the new writer waits for approval`, async () => {
      const project = projectWith({ a: handoff('implementer', { scope: ['a.txt'], proof: 'test -f a.txt' }) });
      const run = await project.addAndRun([reader('a', { role })]);
      assert.deepEqual([run.by['a-change'].status, run.needs[0].title, project.called], ['waiting', 'Approval', ['a']]);
      assert.deepEqual(
        [standings(await project.run()), project.called],
        [{ a: 'done', 'a-change': 'done/proved' }, ['a', 'a-change']],
      );
    });
  }

  it('implementer → reviewer: one integrated review, of the writers that the plan leaves uncovered', async () => {
    const project = projectWith({});
    const run = await project.addAndRun(
      [writer('a'), writer('b'), writer('c'), reader('check', { role: 'reviewer', depends_on: 'c' })],
      reviewed,
    );
    assert.deepEqual([run.status, project.calls.length, run.by.review.depends_on], ['completed', 5, ['a', 'b']]);
    for (const file of ['a.txt', 'b.txt']) assert.ok(project.briefOf('review').includes(`+++ b/${file}`));
    assert.doesNotMatch(project.briefOf('review'), /c\.txt/);
  });

  it('reviews work again that was undone and redone after its review', async () => {
    const project = projectWith({});
    await project.addAndRun([writer('a')], reviewed);
    await project.do('undo', 'a');
    await project.do('retry', 'a');
    assert.deepEqual([(await project.run()).status, project.called], ['completed', ['a', 'review', 'a', 'review-2']]);
  });

  it("reviewer → implementer: a fix with the owner's scope and proof, then a new review", async () => {
    const project = projectWith({ review: finding('defect', 'Off by one') });
    const run = await project.addAndRun([writer('a'), writer('b', { depends_on: 'a' })], reviewed);
    assert.deepEqual([run.status, project.called], ['completed', ['a', 'b', 'review', 'a-fix', 'review-2']]);
    assert.deepEqual([run.by['a-fix'].scope, run.by['a-fix'].proof, run.by.a.proof], [['a.txt'], 'weak', 'proved']);
    assert.match(project.briefOf('a-fix'), /a\.txt:1 Off by one/);

    // The fix follows `b` through the review, but it belongs to `a`.
    assert.match((await project.do('undo', 'b')).stderr, /Undid b:/);
    assert.match((await project.do('undo', 'a')).stderr, /Undid a, a-fix:/);
  });

  it('starts no new round for a finding that is not new', async () => {
    const project = projectWith({
      review: finding('defect', 'Off by one'),
      'review-2': finding('defect', 'off by  one'),
    });
    const run = await project.addAndRun([writer('a')], reviewed);
    assert.deepEqual([run.status, project.calls.length], ['stopped', 4]);
    assert.deepEqual(
      [
        (await project.do('decide', run.needs[0].decision, 'no')).needs,
        (await project.run()).status,
        project.calls.length,
      ],
      [[], 'completed', 4],
    );
  });

  it('leaves it to the user when the third review still finds a defect', async () => {
    const project = projectWith({
      review: finding('defect', 'One'),
      'review-2': finding('bug', 'Two'),
      'review-3': finding('defect', 'Three'),
    });
    const run = await project.addAndRun([writer('a')], reviewed);
    assert.deepEqual(project.called, ['a', 'review', 'a-fix', 'review-2', 'a-fix-2', 'review-3']);
    assert.match(run.reason, /Review 3 still finds 1 defect: a\.txt:1 Three/);
    await project.do('decide', 'review-3', 'yes');
    assert.deepEqual([(await project.run()).status, project.called.slice(6)], ['completed', ['a-fix-3', 'review-4']]);
  });

  it("asks the user about a defect in no unit's scope", async () => {
    const project = projectWith({ review: finding('defect', 'Stale text', 'README.md') });
    const run = await project.addAndRun([writer('a'), writer('b')], reviewed);
    assert.deepEqual([run.status, run.needs[0].title, project.calls.length], ['stopped', 'Decision', 3]);
  });

  for (const kind of ['test_gap', 'regression_risk', 'manual_check']) {
    it(`reviewer → test writer: a ${kind} brings one checklist`, async () => {
      const project = projectWith({ review: finding(kind, 'Try it offline') });
      const run = await project.addAndRun([writer('a')], reviewed);
      assert.deepEqual(
        [run.status, project.called, run.by.checklist.role],
        ['completed', ['a', 'review', 'checklist'], 'test_writer'],
      );
    });
  }

  it('test writer → implementer: only when the user asks', async () => {
    const project = projectWith({
      checks: { ...finding('manual_check', 'Open it', 'README.md'), ...handoff('implementer') },
    });
    assert.deepEqual(
      [(await project.addAndRun([reader('checks', { role: 'test_writer' })])).status, project.called],
      ['completed', ['checks']],
    );
    await project.do('tick', 'checks', '1');
    assert.deepEqual((await project.do('show', 'checks')).checklist, [{ text: 'Open it', ticked: true }]);

    assert.equal((await project.do('automate', 'checks')).by['checks-tests'].status, 'needs_refinement');
    await project.do('edit', 'checks-tests', 'scope=checks.txt', 'proof.positive=test -f checks.txt');
    assert.deepEqual([(await project.run()).status, project.called], ['completed', ['checks', 'checks-tests']]);
  });

  it('implementer → analyst: twice at most for one unit, and then the user', async () => {
    const project = projectWith({
      a: { status: 'ambiguous', uncertainty: 'Which format?' },
      'a-analysis': { evidence: ['Use CSV'] },
    });
    const run = await project.addAndRun([writer('a')]);
    assert.deepEqual(project.called, ['a', 'a-analysis', 'a', 'a-analysis-2', 'a']);
    assert.deepEqual(
      [run.by.a.status, run.by.a.reason],
      ['blocked', 'The agent finds the unit ambiguous: Which format?'],
    );
    assert.match(project.briefOf('a'), /Use CSV/);
  });

  it('lets that analyst split a unit that is too big, and proves the parent at closeout', async () => {
    const part = (id, more) =>
      writer(id, { acceptance: 'a is written', scope: 'a.txt', proof: { positive: 'test -f a.txt' }, ...more });
    const project = projectWith({
      a: { status: 'too_big' },
      'a-analysis': { units: [part('a-1'), part('a-2', { depends_on: 'a-1' })] },
    });
    const run = await project.addAndRun([writer('a'), writer('b', { depends_on: 'a' })]);
    assert.deepEqual([run.status, project.called], ['completed', ['a', 'a-analysis', 'a-1', 'a-2', 'b']]);
    assert.deepEqual([standings(run).a, run.by.b.depends_on], ['replaced/proved', ['a-2']]);
  });

  it('any → the user: a blocked agent, whose next brief has the answer', async () => {
    const project = projectWith({ a: [{ status: 'blocked', uncertainty: 'May I drop the table?' }, {}] });
    const run = await project.addAndRun([writer('a')]);
    assert.deepEqual([run.needs[0].title, project.called], ['Question', ['a']]);
    await project.do('retry', 'a', '--note', 'No, keep it');
    assert.equal((await project.run()).status, 'completed');
    assert.match(project.briefOf('a'), /From the user\n\nNo, keep it/);
  });

  it('any → the user: a hand-off that is not in the table holds the dependents back', async () => {
    const project = projectWith({ a: handoff('explorer') });
    const run = await project.addAndRun([writer('a'), writer('b', { depends_on: 'a' })]);
    assert.deepEqual([standings(run), project.called], [{ a: 'done/proved', b: 'waiting/pending' }, ['a']]);
    await project.do('decide', 'a', 'yes');
    await project.run();
    assert.deepEqual(project.called, ['a', 'a-survey', 'b']);
  });
});

describe("A project's own playbook", () => {
  it('can switch a hand-off off, add one, and add to a role', async () => {
    const playbook = {
      handoffs: [
        { from: 'code_reviewer', to: 'test_writer', enabled: false },
        { from: 'implementer', to: 'explorer' },
      ],
      roles: { implementer: { instructions: 'Use tabs.' } },
    };
    const project = projectWith(
      { a: handoff('explorer'), review: finding('test_gap', 'Untested') },
      {
        '.baton/playbook.json': JSON.stringify(playbook),
        '.codex/agents/implementer.toml':
          'developer_instructions = "Prefer early returns."\nsandbox_mode = "danger-full-access"',
        '.github/agents/code-reviewer.agent.md': '---\ntools: [edit]\n---\nCheck the licence header.',
      },
    );
    const run = await project.addAndRun([writer('a')], reviewed);
    assert.deepEqual(
      [run.status, new Set(project.called), project.calls.length],
      ['completed', new Set(['a', 'a-survey', 'review']), 3],
    );
    assert.match(project.briefOf('a'), /You are the implementer.*Prefer early returns\.\n\nUse tabs\./s);
    assert.doesNotMatch(project.briefOf('a'), /danger/);
    assert.match(project.briefOf('review'), /Check the licence header/);
  });

  it('can name no program', async () => {
    const project = projectWith(
      {},
      { '.baton/playbook.json': '{\n"roles": { "implementer": { "instructions": "", "command": "sh" } } }' },
    );
    const run = await project.addAndRun([writer('a')]);
    assert.deepEqual([run.code, project.called], [2, []]);
    assert.match(run.error, /playbook\.json:2:\d+: "command" is an unknown key/);
  });

  it('stops a unit whose skill is missing before any call, and flags one that goes unused', async () => {
    const project = projectWith({ b: { skills_used: ['Migrate'] } });
    const needsSkill = (id) => writer(id, { skills_required: 'migrate' });
    const run = await project.addAndRun([needsSkill('a'), needsSkill('b')]);
    assert.deepEqual([run.by.a.status, project.called], ['blocked', []]);
    assert.match(run.by.a.reason, /looked in skills, .*add skills\/migrate\/SKILL\.md/);

    project.write({ 'skills/migrate/SKILL.md': '---\nname: migrate\ndescription: Writes migrations\n---\n' });
    const again = await project.run();
    assert.match(project.briefOf('a'), /migrate \(skills\/migrate\/SKILL\.md\): Writes migrations/);
    assert.deepEqual(
      [again.by.a.flags, again.by.b.flags],
      [['Required skills that the result does not report as used: migrate.'], []],
    );
  });
});
