import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { IN_COPIES, Project, reader, standings, writer } from '../support/project';
import { until } from '../support/until';

const gated = async ({ work, gate, unit }) => (await gate(unit), void work());

describe('Scheduling', () => {
  it('runs four at once, and fills a slot as soon as it is free', async () => {
    const project = new Project({ agent: gated });
    await project.add(['a', 'b', 'c', 'd', 'e'].map((id) => writer(id)));
    const running = project.run();
    await Promise.all(['a', 'b', 'c', 'd'].map((id) => project.reached(id)));
    assert.deepEqual((await project.do('status')).ready, ['e']);
    project.open('b');
    await project.reached('e');
    project.open('a', 'c', 'd', 'e');
    assert.equal((await running).status, 'completed');
    assert.equal(Math.max(...project.crowds.map((crowd) => crowd.length)), 4);
  });

  it('orders by longest remaining path, then priority, then plan order', async () => {
    const units = [
      writer('plain'),
      writer('10'),
      writer('urgent', { priority: 5 }),
      writer('constructor'),
      writer('tail', { depends_on: 'constructor' }),
    ];
    const project = new Project();
    const added = await project.add(units, { limits: { max_parallel: 1 } });
    assert.deepEqual([added.status, added.ready], ['draft', ['constructor', 'urgent', 'plain', '10']]);
    await project.run();
    assert.deepEqual(project.called, ['constructor', 'urgent', 'plain', '10', 'tail']);
  });

  it('never runs overlapping scopes together, nor a high-risk unit beside any other', async () => {
    const project = new Project({ agent: async ({ work, sleep }) => (await sleep(150), void work()) });
    await project.addAndRun([
      writer('a', { scope: ['a.txt', 'src'] }),
      writer('b', { scope: ['b.txt', 'src/*.js'] }),
      writer('c'),
      writer('risky', { risk: 'high' }),
    ]);
    assert.equal(project.calls.length, 4);
    for (const crowd of project.crowds) {
      assert.ok(
        !(crowd.includes('a') && crowd.includes('b')) && (!crowd.includes('risky') || crowd.length === 1),
        crowd.join(),
      );
    }
  });

  it('keeps overlapping scopes apart across workflows on one folder, and then removes the lanes', async () => {
    const project = new Project({ env: IN_COPIES, agent: gated });
    await project.add([writer('a', { scope: ['a.txt', 'src'] })]);
    const first = project.run();
    await project.reached('a');
    await project.add([writer('b', { scope: ['b.txt', 'src/b.js'] }), writer('c')]);
    const second = project.run();
    await project.reached('c');
    assert.deepEqual(project.called, ['a', 'c']);
    assert.notEqual(project.calls[0].cwd, project.calls[1].cwd);
    project.open('a', 'b', 'c');
    assert.deepEqual([(await first).status, (await second).status], ['completed', 'completed']);
    assert.match((await second).stderr, /Unit b waits for unit a of workflow/);
    assert.deepEqual(
      project.calls.filter(({ cwd }) => fs.existsSync(cwd)),
      [],
    );
  });

  it('lets a unit that cannot run hold back only its dependents, and refines nothing unasked', async () => {
    const project = new Project();
    const run = await project.addAndRun([
      writer('big', { complexity: { breadth: 3, change_surface: 3, coupling: 2, novelty: 2 } }),
      writer('steep', { complexity: { novelty: 4 } }),
      writer('vague', { complexity: { novelty: 4 }, ambiguity: { inputs: 2 } }),
      writer('unproved', { proof: undefined }),
      writer('after', { depends_on: 'big' }),
      writer('fine', {
        complexity: { breadth: 3, change_surface: 3, coupling: 3 },
        ambiguity: { inputs: 1, objective: 1, boundaries: 1 },
      }),
    ]);
    const statuses = run.units.map(({ status }) => status);
    assert.deepEqual(statuses, [
      'needs_split',
      'needs_split',
      'needs_refinement',
      'needs_refinement',
      'waiting',
      'done',
    ]);
    assert.deepEqual([run.code, run.status, project.called], [1, 'stopped', ['fine']]);
  });
});

describe('Approval', () => {
  it('runs no command and no agent without it', async () => {
    const project = new Project();
    const marker = path.join(project.folder, 'ran');
    await project.add([writer('a', { proof: { positive: `touch "${marker}"` } })]);
    for (const command of [['run', ...project.agentFlags], ['claim']]) {
      const refused = await project.do(...command);
      assert.equal(refused.code, 1);
      assert.match(refused.stderr, /\$ touch .*(Lanes|Rights): .*--yes/s);
    }
    assert.deepEqual([fs.existsSync(marker), project.calls, (await project.do('status')).status], [false, [], 'draft']);
  });

  it('makes a command that is changed or added mid-run wait, while other units go on', async () => {
    const project = new Project({
      agent: async ({ work, gate, unit }) => (unit === 'a' && (await gate('a')), void work()),
    });
    await project.add([writer('a'), writer('b', { depends_on: 'a' }), writer('c', { depends_on: 'a' })]);
    const running = project.run();
    await project.reached('a');
    assert.match((await project.do('edit', 'a', 'goal=Other')).error, /is running/);
    await project.do('edit', 'b', 'proof.positive=test -s b.txt');
    await project.start(['add-unit', project.id, '-'], { input: JSON.stringify(reader('d')) });
    await until(() => project.called.includes('d'));
    project.open('a');

    const run = await running;
    assert.deepEqual(standings(run), { a: 'done/proved', b: 'waiting/pending', c: 'done/proved', d: 'done' });
    assert.match(run.by.b.reason, /approval of the command: test -s b\.txt/);
    assert.equal((await project.do('run')).by.b.status, 'waiting');
    assert.equal((await project.run()).status, 'completed');
  });

  it('is refused from inside a run', async () => {
    const project = new Project({
      data: { baton: path.resolve(__dirname, '../../dist/baton.js') },
      agent: ({ sh, data, folder }) => ({
        evidence: [sh(`node "${data.baton}" run "${folder}/plan.baton.json" --yes --agent-command true 2>&1; echo $?`)],
      }),
    });
    await project.addAndRun([reader('a')]);
    assert.match((await project.do('show', 'a')).evidence[0].text, /inside a run.*\n1/);
    assert.equal((await project.json('list')).length, 1);
  });

  it('lets no agent raise its own cap or waive its review', async () => {
    const project = new Project();
    const { id, revision } = await project.add([writer('a')], { review: true });
    for (const args of [
      ['limits', id, 'agent_calls=500'],
      ['waive-review', id, 'No need'],
      ['delete', id, '--yes'],
    ]) {
      assert.match((await project.start(args, { env: { BATON_WORKFLOW: id } })).stderr, /inside a run/);
    }
    assert.equal((await project.do('status')).revision, revision);
  });

  it('says which program is missing, and how to fix that, before anything is spent', async () => {
    const project = new Project();
    await project.add([writer('a')]);
    const run = await project.do('run', '--yes');
    assert.deepEqual([run.code, run.status], [1, 'draft']);
    assert.match(run.stderr, /Codex.*BATON_CODEX_PATH.*Copilot.*BATON_COPILOT_PATH.*--agent-command/s);
  });

  it('caps calls at three times the estimate, at least ten; a cap stops new calls and can be raised', async () => {
    const project = new Project();
    assert.equal((await project.addAndRun([writer('x')])).call_cap, 10);
    assert.equal(
      (
        await project.addAndRun(
          ['p', 'q', 'r'].map((id) => writer(id)),
          { review: true },
        )
      ).call_cap,
      12,
    );

    const capped = await project.addAndRun(
      ['a', 'b', 'c'].map((id) => writer(id)),
      { limits: { agent_calls: 2 } },
    );
    assert.deepEqual([capped.status, capped.cost.calls, capped.needs[0].offers], ['stopped', 2, ['raise_cap']]);
    assert.equal((await project.run()).cost.calls, 2);
    await project.do('limits', 'agent_calls=3');
    assert.equal((await project.run()).status, 'completed');
  });
});
