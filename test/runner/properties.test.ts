import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { Store } from '../../src/store/store';
import { scopesOverlap } from '../../src/workflow/scope';
import { Project, writer } from '../support/project';
import { until } from '../support/until';

const unitShape = fc.record({
  after: fc.uniqueArray(fc.nat(8), { maxLength: 2 }),
  shared: fc.option(fc.constantFrom('lib', 'lib/x', 'docs/*.md')),
  outcome: fc.constantFrom('works', 'works', 'works', 'second', 'never'),
});

/** The runner is killed each time the journal has grown by this many lines. */
const crashPoints = fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 1, maxLength: 4 });

describe('Over random graphs, outcomes and crash points', () => {
  it('units start in order and apart, no work is lost or repeated, and a replay gives the same state', async function () {
    this.timeout(240_000);
    const holds = fc.asyncProperty(
      fc.array(unitShape, { minLength: 6, maxLength: 9 }),
      crashPoints,
      async (shapes, crashes) => {
        const units = shapes.map(({ after, shared }, at) =>
          writer(`u${at}`, {
            depends_on: after.filter((other) => other < at).map((other) => `u${other}`),
            scope: [`u${at}.txt`, ...(shared ? [shared] : [])],
          }),
        );
        const project = new Project({
          data: Object.fromEntries(shapes.map(({ outcome }, at) => [`u${at}`, outcome])),
          agent: ({ unit, data, work, brief }) => {
            if (data[unit] === 'works' || (data[unit] === 'second' && brief.includes('did not succeed'))) work();
          },
        });
        await project.add(units);
        const store = new Store(project.env);
        const follower = store.journal(project.id);
        for (const lines of crashes) {
          const target = follower.read().revision + lines;
          const running = project.startRun();
          await until(() => follower.read().revision >= target || running.child.exitCode !== null);
          running.child.kill('SIGKILL');
          await running;
        }
        const run = await project.run();

        const replayed = store.replay(project.id, ({ events }, workflow) => {
          const open = [...workflow.open].map(({ task }) => workflow.units.get(task).spec);
          assert.ok(
            open.length <= 4 && open.every((a, at) => open.slice(0, at).every((b) => !scopesOverlap(a.scope, b.scope))),
          );
          for (const { task } of events.filter(({ type }) => type === 'claimed')) {
            assert.ok(
              workflow.units.get(task).spec.depends_on.every((id) => workflow.units.get(id).resolution === 'done'),
            );
          }
        });
        assert.deepEqual(replayed, follower.read());

        const expected = new Map();
        for (const [at, { unit, depends_on }] of units.entries()) {
          const starts = depends_on.every((id) => expected.get(id).done);
          expected.set(unit, {
            done: starts && shapes[at].outcome !== 'never',
            calls: !starts ? 0 : shapes[at].outcome === 'works' ? 1 : 2,
          });
        }
        const seen = run.units.map(({ unit, proof }) => [
          unit,
          { done: proof === 'proved', calls: project.called.filter((each) => each === unit).length },
        ]);
        assert.deepEqual(new Map(seen), expected);
        assert.deepEqual(fs.readdirSync(project.repo), [
          'README.md',
          ...[...expected].filter(([, { done }]) => done).map(([unit]) => `${unit}.txt`),
        ]);
        assert.ok(project.crowds.every((crowd) => crowd.length <= 4));
      },
    );
    await fc.assert(holds, { seed: 7, numRuns: 8, endOnFailure: true });
  });
});
