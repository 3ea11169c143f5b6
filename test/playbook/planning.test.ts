import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { IN_COPIES, Project, isRunning, reader, standings, treeOf, writer } from '../support/project';

/** `answers` has each planning job's answers, by attempt. Units do their plain work. */
function planner(answers, files = {}) {
  return new Project({
    files,
    data: answers,
    agent: async ({ unit, attempt, data, work, write, sleep }) => {
      const given = data[unit] ?? data[unit.replace(/-\d+$/, '')];
      if (!given) return void (await sleep(100), work());
      write('README.md', 'Planners must not change this\n');
      return given[attempt - 1] ?? given.at(-1);
    },
  });
}

const planOf = (units, more = {}) => ({ title: 'Planned', units, ...more });
const BIG = { breadth: 3, change_surface: 3, coupling: 3, novelty: 3 };

describe('Planning', () => {
  it("shows the planner the project's instructions, skills and test commands, and runs nothing", async () => {
    const project = planner(
      { plan: [planOf([writer('a'), writer('b')], { review_waiver: 'Trust me', limits: { agent_calls: 999 } })] },
      {
        'AGENTS.md': 'Never use var.',
        'package.json': '{"scripts":{"test":"node --test"}}',
        'skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships things\n---\n',
      },
    );
    const before = treeOf(project.repo);
    const planned = await project.plan('Add a and b {{budget}}');
    assert.deepEqual([planned.code, planned.status, planned.title, planned.ready], [0, 'draft', 'Planned', ['a', 'b']]);
    assert.deepEqual([project.calls.map(({ role }) => role), treeOf(project.repo)], [['planner'], before]);
    assert.match(
      project.briefOf('plan'),
      /Add a and b \{\{budget\}\}.*Never use var.*npm test \(runs: node --test\).*ship: Ships things/s,
    );

    const run = await project.run();
    assert.match(run.stderr, /About 3 agent calls/);
    assert.deepEqual([run.call_cap, project.called.at(-1)], [11, 'review']);
  });

  it('sends errors back, twice at most', async () => {
    const wrong = planOf([writer('a', { depends_on: 'ghost' })]);
    const mended = planner({ plan: [wrong, planOf([writer('a', { tier: 'opus' })]), planOf([writer('a')])] });
    assert.equal((await mended.plan('Add a')).units.length, 1);
    assert.match(mended.calls[1].brief, /was refused.*unknown unit "ghost"/s);
    assert.match(mended.calls[2].brief, /needs a tier_reason/);

    const hopeless = planner({ plan: [wrong] });
    const failed = await hopeless.plan('Add a');
    assert.deepEqual([failed.code, failed.units, hopeless.calls.length], [1, [], 3]);
    assert.match(failed.needs[0].text, /ghost/);
  });

  it('refines and splits until each unit can run or has a question', async () => {
    const parts = [
      writer('x', { acceptance: 'big is written', scope: ['x.txt', 'big.txt'] }),
      writer('y', { depends_on: 'x' }),
    ];
    const project = planner({
      plan: [
        planOf([
          writer('big', { complexity: BIG }),
          writer('vague', { ambiguity: { inputs: 3 }, depends_on: 'big' }),
          writer('asks', { open_questions: 'Which port?', ambiguity: { inputs: 3 } }),
        ]),
      ],
      refine: [{ units: [writer('vague', { acceptance: 'Something else' })] }],
      split: [{ units: [writer('x'), writer('y')] }, { units: parts }],
    });
    const planned = await project.plan('Do it all');
    assert.deepEqual(
      planned.units.map(({ status }) => status),
      ['replaced', 'waiting', 'needs_refinement', 'ready', 'waiting'],
    );
    assert.deepEqual([project.calls.length, planned.by.vague.depends_on], [4, ['y']]);
    assert.match(project.calls.at(-1).brief, /No unit takes the acceptance criterion "big is written"/);
    assert.deepEqual((await project.do('show', 'vague')).acceptance, ['vague is written', 'Something else']);

    assert.equal((await project.do('answer', 'asks', 'Port 8080')).by.asks.status, 'ready');
    await project.run('--unit', 'asks');
    assert.match(project.briefOf('asks'), /Which port\?\n.*Port 8080/);
  });

  it('ends within ten calls', async () => {
    const vague = writer('a', { ambiguity: { inputs: 3 } });
    const project = planner({ plan: [planOf([vague])], refine: [{ units: [vague] }] });
    assert.deepEqual([(await project.plan('Hm')).by.a.status, project.calls.length], ['needs_refinement', 10]);
  });

  it('can be cancelled', async () => {
    const project = new Project({ agent: ({ gate }) => gate('planning') });
    const planning = project.start(['plan', 'Anything', ...project.agentFlags]);
    await project.reached('planning');
    planning.child.kill('SIGINT');
    assert.deepEqual([(await planning).code, isRunning(project.calls[0].pid), project.calls.length], [1, false, 1]);
  });

  it('stores nothing when nobody can plan', async () => {
    const project = new Project();
    assert.match((await project.json('plan', 'Anything')).error, /Codex.*Copilot.*write the plan yourself/s);
    assert.deepEqual(await project.json('list'), []);
  });

  it('ends a request that changes nothing in a report', async () => {
    const project = planner({
      plan: [planOf([reader('rank', { role: 'analyst' })])],
      rank: [
        {
          confidence: 1,
          evidence: ['README.md:1 The readme is too short'],
          findings: [{ kind: 'note', text: 'Lengthen it' }],
        },
      ],
    });
    await project.plan('Name three fixes by impact, cite evidence, change nothing');
    const { code, stdout } = await project.startRun();
    assert.deepEqual([code, project.called, project.read('README.md')], [0, ['plan', 'rank'], 'A project\n']);
    assert.match(stdout, /- README\.md:1 The readme is too short\n\n1\. note: Lengthen it/);
  });

  it('fills in an imported plan in batches, leaving ticked tasks as claimed', async () => {
    const tasks = Array.from(
      { length: 12 },
      (_, at) => `- [${at === 0 ? 'x' : ' '}] T${100 + at} [P] Think about part ${at}`,
    );
    const project = new Project({
      files: { 'tasks.md': `## Phase 1\n${tasks.join('\n')}\n` },
      agent: ({ role, brief, work }) => {
        if (role !== 'technical_analyst') return void work();
        const ids = [...brief.matchAll(/^### (T\d+)/gm)].map(([, id]) => id);
        return {
          units: ids.map((unit) => ({
            unit,
            goal: unit,
            acceptance: 'Done',
            scope: `${unit}.txt`,
            proof: { positive: `test -f ${unit}.txt` },
          })),
        };
      },
    });
    project.id = (await project.json('add', 'tasks.md')).id;
    const refined = await project.do('refine', ...project.agentFlags);
    assert.deepEqual([refined.ready.length, project.calls.length, standings(refined).T100], [11, 2, 'done/claimed']);
    assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 14]);
  });
});

describe('The budget table', () => {
  const three = planOf([writer('a'), writer('b'), writer('c')]);
  const rows = [
    ['small', /Budget: small/, 1, 'light'],
    ['50,000', /Budget: small/, 1, 'light'],
    ['medium', /Budget: medium/, 3, 'standard'],
    ['50001', /Budget: medium/, 3, 'standard'],
    ['large', /Budget: large.*full chains/, 3, 'standard'],
    ['200k', /Budget: large/, 3, 'standard'],
  ];
  for (const [budget, guidance, width, tier] of rows) {
    it(`${budget}: one call to plan, one for each unit, one to review`, async () => {
      const project = planner({ plan: [three] });
      Object.assign(project.env, IN_COPIES);
      await project.plan('Three things', '--budget', budget);
      assert.match(project.briefOf('plan'), guidance);
      assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 5]);
      const slots = new Set(project.calls.map(({ cwd }) => cwd));
      assert.deepEqual([slots.size, (await project.do('show', 'a')).history[0].tier], [width, tier]);
    });
  }

  it('a clear one-file change: one unit and no review, even if the planner adds one', async () => {
    const project = planner({ plan: [planOf([writer('a'), reader('check', { role: 'reviewer', depends_on: 'a' })])] });
    await project.plan('Add a', '--budget', 'large');
    assert.deepEqual([(await project.run()).status, project.called], ['completed', ['plan', 'a']]);
  });

  it('a one-file change with a weak proof: a review after all', async () => {
    const project = planner({ plan: [planOf([writer('a', { proof: { positive: 'true' } })])] });
    await project.plan('Add a');
    assert.deepEqual([(await project.run()).status, project.called], ['completed', ['plan', 'a', 'review']]);
  });
});

describe('Editing by hand', () => {
  it('refuses a change that would break the plan, and stores nothing of it', async () => {
    const project = new Project();
    const { revision } = await project.add([
      writer('a', { complexity: { breadth: 2 } }),
      writer('b', { depends_on: 'a' }),
    ]);
    const into = (parts) =>
      project.start(['split', project.id, 'a', '--into', '-', '--json'], { input: JSON.stringify(parts) });
    const kept = { acceptance: 'a is written' };
    const refusals = [
      [project.baton('edit', project.id, 'a', 'depends_on=b'), /cycle/],
      [project.baton('edit', project.id, 'a', 'scope=../x'), /above the project/],
      [project.baton('edit', project.id, 'a', 'scop=x'), /Did you mean "scope"/],
      [project.start(['add-unit', project.id, '-'], { input: JSON.stringify(writer('b')) }), /already in use/],
      [into([writer('x'), writer('y')]), /No unit takes the acceptance criterion/],
      [into([writer('x', kept), writer('y', { complexity: { breadth: 2 } })]), /complexity total below 2/],
      [project.baton('limits', project.id, 'agent_calls='), /must be a number/],
      [project.baton('add-unit', project.id, '.'), /it is a folder/],
      [project.baton('limits', project.id, 'max_paralel=2'), /max_parallel/],
    ];
    for (const [attempt, cause] of refusals) {
      const { code, stderr } = await attempt;
      assert.match(stderr, cause);
      assert.equal(code, 2);
    }
    assert.equal((await project.do('status')).revision, revision);
  });

  it('blocks, unblocks, cancels and waives, and keeps finished work as it is', async () => {
    const project = new Project();
    await project.add([writer('a'), writer('b'), writer('c'), writer('d', { depends_on: 'c' })], { review: true });
    await project.do('block', 'b', 'Not yet');
    await project.do('cancel', 'c');
    const run = await project.run();
    assert.deepEqual(
      [run.by.b.reason, run.by.d.reason, project.called],
      ['Not yet', 'It depends on cancelled work: c.', ['a']],
    );
    assert.match((await project.do('edit', 'a', 'goal=Other')).error, /finished work stays/);

    await project.do('unblock', 'b');
    await project.do('edit', 'd', 'depends_on=');
    await project.do('waive-review', 'Reviewed by hand');
    assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 3]);
  });

  it('refuses a stale revision, and applies a repeated mutation once', async () => {
    const project = new Project();
    const { revision } = await project.add([writer('a')]);
    for (let times = 0; times < 2; times++)
      await project.do('note', 'Once', '--mutation-id', 'm1', '--expect-revision', String(revision));
    assert.match((await project.do('note', 'Late', '--expect-revision', String(revision))).error, /has changed/);
    assert.deepEqual(
      (await project.do('status')).notes.map(({ text }) => text),
      ['Once'],
    );
  });

  it('aborts mid-run, keeping what landed, and deletes without touching the project', async () => {
    const project = new Project({
      agent: async ({ work, gate, unit }) => (unit === 'b' && (await gate('b')), void work()),
    });
    await project.add([writer('a'), writer('b', { depends_on: 'a' })]);
    const running = project.run();
    await project.reached('b');
    assert.deepEqual(standings(await project.do('abort')), { a: 'done/proved', b: 'cancelled/pending' });
    assert.deepEqual([(await running).status, isRunning(project.calls[1].pid)], ['aborted', false]);
    assert.match((await project.run()).stderr, /aborted/);

    assert.equal((await project.do('delete')).code, 1);
    await project.do('delete', '--yes');
    assert.deepEqual(
      [await project.json('list'), fs.readdirSync(path.join(project.home, 'data')), project.has('a.txt')],
      [[], [], true],
    );
  });
});
