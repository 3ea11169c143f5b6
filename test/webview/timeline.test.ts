import assert from 'node:assert/strict';
import { barsOf, spendingBy, ticksOf, timeScale } from '../../src/view/timeline';

const HOUR = 3_600_000;
const span = (kind, from, to?) => ({ kind, slot: 0, from, to });
const attempt = (spans, role?, tokens = null) => {
  return { spans, role, cost: { calls: 1, tokens, premiumRequests: null, partial: !tokens, ms: 0 } };
};

describe('the timeline', () => {
  it('leaves out a night in which held work waited, but not a long attempt', () => {
    const held = attempt([span('agent', 0, HOUR), span('waiting', HOUR, 9 * HOUR), span('baton', 9 * HOUR)]);
    const bars = [held, attempt([span('baton', 10, 15), span('agent', 15, 20)])].flatMap((each) =>
      barsOf(each, 10 * HOUR),
    );
    const scale = timeScale(bars);
    assert.deepEqual([bars.length, scale.cuts], [3, [{ at: 0.5, ms: 8 * HOUR }]]);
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
    const attempts = [
      attempt([span('baton', 0, 4), span('agent', 4, 10)], 'a', 5),
      attempt([span('agent', 10, 30), span('waiting', 30)], 'a'),
      attempt([span('agent', 0)], 'b'),
    ];
    const rows = spendingBy(attempts, ({ role }) => role, 100);
    assert.deepEqual(
      rows.map(({ kind, cost, time }) => [kind, cost.calls, cost.tokens, cost.ms, time]),
      [
        ['b', 1, null, 100, { agent: 100, baton: 0, waiting: 0 }],
        ['a', 2, 5, 30, { agent: 26, baton: 4, waiting: 70 }],
      ],
    );
  });
});
