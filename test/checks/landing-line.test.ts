import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { LandingLine } from '../../src/runner/checks/landing-line';

const patchOf = (attempt) => [{ path: `${attempt}.txt`, before: null, after: { kind: 'link', target: 'x' } }];

describe('The landing line', () => {
  it('lets a patch land only on the very patches that it was checked with, in any order of events', async () => {
    const units = fc.array(fc.record({ arrives: fc.nat(9), takes: fc.nat(9), passes: fc.boolean() }), { maxLength: 6 });
    const wait = async (turns) => {
      for (let turn = 0; turn < turns; turn++) await nextTurn();
    };
    const property = fc.asyncProperty(units, async (all) => {
      const landed = [];
      const line = new LandingLine(async () => (await nextTurn(), landed.join()));
      const land = async ({ arrives, takes, passes }, attempt) => {
        await wait(arrives);
        await line.join({ attempt, patch: patchOf(attempt) });
        for (;;) {
          const forecast = line.forecast(attempt);
          const checkedWith = [...new Set([...landed, ...forecast.ahead.map((entry) => entry.attempt)])];
          await wait(takes);
          if ((await line.awaitTurn(attempt, forecast)) !== 'as_forecast') continue;
          assert.deepEqual(landed, checkedWith);
          break;
        }
        if (passes) landed.push(attempt);
        await line.leave(attempt, passes ? 'landed' : 'not_landed');
      };
      await Promise.all(all.map(land));
      assert.equal(landed.length, all.filter(({ passes }) => passes).length);
    });
    await fc.assert(property, { seed: 13, numRuns: 300 });
  });

  it("notices an edit that is not Baton's", async () => {
    let stamp = 'first';
    const line = new LandingLine(async () => stamp);
    await line.join({ attempt: 1, patch: patchOf(1) });
    const forecast = line.forecast(1);
    stamp = 'edited';
    assert.equal(await line.awaitTurn(1, forecast), 'folder_edited');
    assert.equal(await line.awaitTurn(1, line.forecast(1)), 'as_forecast');
  });
});
