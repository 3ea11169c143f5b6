import assert from 'node:assert/strict';
import { spendingBy, ticksOf, timeScale } from '../../src/view/timeline';

const HOUR = 3_600_000;
const attempt = (started_at, ended_at, role, tokens = null) => {
  return { started_at, ended_at, role, cost: { calls: 1, tokens, premiumRequests: null, partial: !tokens, ms: 0 } };
};

describe('the timeline', () => {
  it('leaves out a night in which nothing ran, but not a long attempt', () => {
    const scale = timeScale([attempt(0, HOUR), attempt(10, 20), attempt(9 * HOUR, undefined)], 10 * HOUR);
    assert.deepEqual(scale.cuts, [{ at: 0.5, ms: 8 * HOUR }]);
    assert.deepEqual([0, HOUR, 9 * HOUR, 9.5 * HOUR, 10 * HOUR].map(scale.at), [0, 0.5, 0.5, 0.75, 1]);
  });

  it('marks a few round moments at any length', () => {
    assert.deepEqual(
      ticksOf(200_000).map(({ label }) => label),
      ['0 min', '1 min', '2 min', '3 min'],
    );
    for (const ms of [1, 999, 5000, HOUR, 1000 * HOUR]) assert.ok(ticksOf(ms).length >= 1 && ticksOf(ms).length <= 5);
  });

  it('sums time and calls, counts an open attempt up to now, and never shows unknown tokens as 0', () => {
    const attempts = [attempt(0, 10, 'a', 5), attempt(10, 30, 'a'), attempt(0, undefined, 'b')];
    assert.deepEqual(
      spendingBy(attempts, ({ role }) => role, 100),
      [
        { kind: 'b', cost: { calls: 1, tokens: null, premiumRequests: null, partial: true, ms: 100 } },
        { kind: 'a', cost: { calls: 2, tokens: 5, premiumRequests: null, partial: true, ms: 30 } },
      ],
    );
  });
});
