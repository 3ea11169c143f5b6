import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { actions } from '../../src/actions';
import { digestOf } from '../../src/actions/plan/continuation';
import { readPlan } from '../../src/formats/read-plan';
import { createEngine } from '../../src/runner/engine';
import { lines } from '../formats/support';
import { scratch, writeFiles } from '../support/scratch';

/** A project whose `tasks.md` is edited and read again. Units are finished in the journal alone. */
function planFile() {
  const repo = fs.realpathSync(scratch());
  const engine = createEngine({ env: { HOME: repo, BATON_HOME: path.join(repo, 'store') }, dist: '' });
  const plan = {
    engine,
    repo,
    async save(tasks, file = 'tasks.md', title = 'Shop') {
      writeFiles(repo, { [file]: lines(`# ${title}`, ...tasks) });
      return Object.assign(plan, await actions.add(engine, { repo, file: path.join(repo, file), resume: true }));
    },
    finish(...units) {
      const first = plan.workflow.attempts.length + 1;
      const events = units.flatMap((task, at) => [
        { type: 'claimed', attempt: first + at, task, route: { host: 'command' }, place: { kind: 'lane' } },
        { type: 'attempt_ended', attempt: first + at, outcome: 'done' },
      ]);
      return engine.store.journal(plan.id).record(...events);
    },
    get workflow() {
      return engine.catalog.workflow(plan.id);
    },
    get units() {
      return Array.from(
        plan.workflow.units.values(),
        ({ spec, resolution = 'open' }) => `${spec.unit} ${spec.goal}: ${resolution}`,
      );
    },
    spec: (id) => plan.workflow.units.get(id).spec,
  };
  return plan;
}

describe('An edited task list', () => {
  it('keeps finished work with its words when the tasks are renumbered', async () => {
    const plan = await planFile().save(['- [ ] T1 Add the cart', '- [ ] T2 Take payment']);
    await plan.finish('T1');
    await plan.save(['- [ ] T1 Set up the database', '- [ ] T2 Add the cart', '- [ ] T3 Take payment']);
    assert.deepEqual(plan.units, ['T1 Add the cart: done', 'T2 Take payment: open', 'T1-2 Set up the database: open']);
    assert.deepEqual(plan.spec('T2').depends_on, ['T1']);

    await actions.tickOff(plan.engine, plan);
    assert.match(fs.readFileSync(path.join(plan.repo, 'tasks.md'), 'utf8'), /\[ \] T1.*\n- \[x\] T2.*\n- \[ \] T3/);
  });

  it('does not take a new task under an old id for done, nor tick it', async () => {
    const plan = await planFile().save(['- [ ] T1 Add the cart', '- [ ] T2 Take payment']);
    await plan.finish('T1');
    writeFiles(plan.repo, { 'tasks.md': lines('- [ ] T1 Add the cart and a wish list') });
    assert.deepEqual((await actions.tickOff(plan.engine, plan)).ticked, []);
    await plan.save(['- [ ] T1 Send a newsletter', '- [ ] T2 Take payment']);
    assert.deepEqual(plan.units, ['T1 Add the cart: done', 'T2 Take payment: open', 'T1-2 Send a newsletter: open']);
  });

  it('follows boxes that are ticked and unticked, and tasks that go and come back', async () => {
    const plan = await planFile().save(['- [ ] One', '- [x] Two', '- [ ] Three', '- [ ] Four', '- [ ] Five']);
    await plan.finish('one');
    await plan.save(['- [ ] Two', '- [x] Three', '- [ ] Five']);
    assert.deepEqual(plan.units, [
      'one One: done',
      'two Two: open',
      'three Three: done',
      'four Four: cancelled',
      'five Five: open',
    ]);
    assert.ok(!plan.spec('five').depends_on.includes('four'));
    await plan.save(['- [ ] One', '- [ ] Two', '- [x] Three', '- [ ] Four', '- [ ] Five']);
    assert.deepEqual(
      [plan.units[0], plan.units[3], plan.warnings],
      ['one One: done', 'four Four: open', ['Open again: four.']],
    );
  });

  it('keeps what was refined or set in Baton, until the task says something else', async () => {
    const plan = await planFile().save(['- [ ] T1 Add the cart', '- [ ] T2 Take payment']);
    const keys = { scope: ['src'], proof: { positive: 'npm test' } };
    for (const unit of ['T1', 'T2']) await actions.editUnit(plan.engine, { id: plan.id, unit, keys });
    await actions.setLimits(plan.engine, { id: plan.id, limits: { agent_calls: 7 } });
    await plan.save(['- [ ] T1 Add the', '  cart', '  - In lib/cart.js', '- [ ] T2 Take payment by card']);
    assert.deepEqual([plan.spec('T1').scope, plan.spec('T1').proof], [['src', 'lib/cart.js'], keys.proof]);
    assert.deepEqual([plan.spec('T2').proof, plan.spec('T2').unscoped], [undefined, true]);
    assert.equal(plan.workflow.plan.limits.agent_calls, 7);
  });

  it('leaves one clean draft while nothing has been done', async () => {
    const plan = await planFile().save(['- [ ] One', '- [ ] Two']);
    const { id } = plan;
    await plan.save(['- [ ] Zero', '- [ ] One']);
    assert.deepEqual([plan.id, plan.units], [id, ['zero Zero: open', 'one One: open']]);
  });

  it('is followed when it moves, and is a new plan when it is a copy or holds the next feature', async () => {
    const tasks = ['- [ ] T1 Add the cart', '- [ ] T2 Take payment'];
    const plan = await planFile().save(tasks);
    await plan.finish('T1');
    fs.rmSync(path.join(plan.repo, 'tasks.md'));
    assert.equal((await plan.save([...tasks, '- [ ] T3 Ship'], 'moved.md')).outcome, 'continued');
    assert.equal((await plan.save(tasks, 'copy.md')).outcome, 'created');
    assert.equal(
      (await plan.save(['- [ ] T1 Draw a logo', '- [ ] T2 Write posts'], 'moved.md', 'Blog')).outcome,
      'created',
    );
  });

  it('finds a workflow that was stored without its file, as 0.1.0 did', async () => {
    const plan = planFile();
    const { draft } = readPlan(lines('# Shop', '- [ ] T1 Add the cart', '- [ ] T2 Take payment'), 'tasks.md');
    Object.assign(draft.units[0], { goal: 'Add **the**', spec: 'cart', acceptance: ['Add **the**'] });
    plan.id = (await plan.engine.store.create({ repo: plan.repo, draft, digest: digestOf(draft) })).id;
    await plan.finish('T1');
    await plan.save(['- [ ] T1 Add **the**', '  cart', '- [ ] T2 Take payment', '- [ ] T3 Ship']);
    assert.deepEqual(
      [plan.outcome, plan.warnings, plan.workflow.planSource.path],
      ['continued', ['Added: T3.'], 'tasks.md'],
    );
  });

  it('has, after any edits, one open unit for each task that was not done', async () => {
    const words = ['Add the cart', 'Take payment', 'Ship orders', 'Write a manual', 'Fix the login', 'Draw icons'];
    const round = fc.record({ order: fc.shuffledSubarray(words, { minLength: 1 }), finishes: fc.nat(5) });
    const property = fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 4 }), async (rounds) => {
      const [plan, done] = [planFile(), new Set()];
      for (const { order, finishes } of rounds) {
        await plan.save(order.map((goal, at) => `- [ ] T${at + 1} ${goal}`));
        if (plan.outcome === 'created') done.clear();
        const open = [...plan.workflow.units.values()].flatMap(({ spec, resolution }) => (resolution ? [] : spec));
        assert.deepEqual(open.map(({ goal }) => goal).sort(), order.filter((goal) => !done.has(goal)).sort());
        if (open[finishes]) await plan.finish(open[finishes].unit);
        done.add(open[finishes]?.goal);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
