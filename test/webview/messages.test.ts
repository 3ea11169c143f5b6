import assert from 'node:assert/strict';
import { OpenReview } from '../../src/editor/panel/open-review';
import { deltaOf, withDelta } from '../../src/view/delta';
import { fromPanelSchema } from '../../src/view/messages';
import { many } from './shapes';

const overTheWire = (value) => JSON.parse(JSON.stringify(value));

describe("the panel's messages", () => {
  const units = many(5000, (n) => ({ unit: `u${n}`, status: 'running', step: 'Reading' }));
  const view = { id: 'w', revision: 1, goal: 'Go', ready: ['u9'], units };

  it('carry only what changed, and give the same view', () => {
    const changed = [{ unit: 'u7', status: 'done', step: undefined }, { unit: 'new' }];
    const next = {
      ...structuredClone(view),
      revision: 2,
      units: [...structuredClone(units).with(7, changed[0]), changed[1]],
    };
    const delta = deltaOf(view, next);
    assert.deepEqual(delta, { id: 'w', revision: 2, units: changed });
    const applied = withDelta(view, overTheWire(delta));
    assert.deepEqual(applied, overTheWire(next));
    assert.equal(applied.units[8], units[8]);
  });

  it('fall back to the whole view for another workflow, a lost key, or units that moved', () => {
    for (const changes of [{ id: 'other' }, { goal: undefined }, { units: units.slice(1) }])
      assert.equal(deltaOf(view, { ...view, ...changes }), undefined);
  });

  it('are refused unless the contract names them', () => {
    const accepts = (message) => fromPanelSchema.safeParse(message).success;
    assert.ok(accepts({ type: 'perform', offer: 'retry', id: 'w', unit: 'a' }));
    assert.ok(!accepts({ type: 'perform', offer: 'delete', id: 'w' }));
    assert.ok(!accepts({ type: 'perform', offer: 'constructor', id: 'w' }));
    assert.ok(!accepts({ type: 'approve' }));
    assert.ok(!accepts('ready'));
  });

  it('cannot slip an agent command into a change of options', () => {
    const options = { network: true, agent_command: 'other' };
    assert.deepEqual(fromPanelSchema.parse({ type: 'revise', options }).options, { network: true });
  });
});

describe('a plan under review', () => {
  const terms = (more = {}) => ({ problems: [], ...more });

  it('takes a yes only for the terms that it shows now', async () => {
    const review = new OpenReview(terms(), async (options) => terms(options), assert.fail);
    const first = review.shown.edition;
    assert.ok(review.accepts(first));
    await review.revise({ network: true });
    assert.ok(!review.accepts(first));
    assert.ok(review.accepts(review.shown.edition));
    assert.ok(!new OpenReview(terms(), assert.fail, assert.fail).accepts(review.shown.edition));
  });

  it('takes no yes while something keeps it from running', () => {
    const review = new OpenReview(terms({ problems: ['No agent.'] }), assert.fail, assert.fail);
    assert.ok(!review.accepts(review.shown.edition));
  });

  it('shows the options that were asked for last, whichever answer comes last', async () => {
    const answers = [];
    const preview = (options) => new Promise((resolve) => answers.push(() => resolve(terms(options))));
    const review = new OpenReview(terms(), preview, assert.fail);
    const both = [review.revise({ network: true }), review.revise({ network: false })];
    answers[1]();
    await both[1];
    answers[0]();
    await both[0];
    assert.equal(review.shown.view.network, false);
  });

  it('keeps its terms, and says why, when new ones cannot be had', async () => {
    const view = terms();
    const review = new OpenReview(view, () => Promise.reject(new Error('The folder is gone.')), assert.fail);
    await review.revise({ in_place: true });
    assert.deepEqual([review.shown.view, review.shown.error], [view, 'The folder is gone.']);
  });
});
