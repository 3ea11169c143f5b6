import assert from 'node:assert/strict';
import { commitMessage } from '../../src/commits/message';
import { styleOf } from '../../src/commits/style';

const topic = { summary: 'Add a total to the cart.', reasons: [], points: [], files: ['src/cart/sum.js', 'test/a.js'] };
const conventional = ['feat(cart): add items', 'fix(api)!: drop v1', 'chore: tidy', '1.2.0', '1.1.0', '1.0.0'];

describe('A commit message', () => {
  const rows = [
    [[], {}, 'Add a total to the cart'],
    [['added things.', 'more things.', 'Other'], {}, 'add a total to the cart.'],
    [['lower case'], { summary: 'API keys expire' }, 'API keys expire'],
    [['Upper case'], { summary: 'parseDate takes a zone' }, 'parseDate takes a zone'],
    [conventional, {}, 'feat(cart): add a total to the cart'],
    [conventional, { files: ['README.md'] }, 'docs: add a total to the cart'],
    [conventional, { files: ['test/a.js'] }, 'test: add a total to the cart'],
    [conventional, { summary: 'Fix rounding', files: ['src/a.js'] }, 'fix: fix rounding'],
    [conventional, { kind: 'refactor', files: ['src/cart/a.js', 'src/api/a.js'] }, 'refactor: add a total to the cart'],
    [['src/cart: add items', 'net/http: close'], {}, 'src/cart: add a total to the cart'],
    [['docs: Reword', 'parser: Close', 'lexer: Open'], {}, 'sum: Add a total to the cart'],
    [['[SHOP-1] One', '[SHOP-2] Two'], { branch: 'me/shop-42-total' }, '[SHOP-42] Add a total to the cart'],
    [['SHOP-1: One', 'SHOP-2: Two'], { branch: 'main' }, 'Add a total to the cart'],
  ];
  for (const [log, { branch, ...more }, subject] of rows) {
    it(`is ${JSON.stringify(subject)} after ${JSON.stringify(log.slice(0, 2))}`, () => {
      assert.equal(commitMessage({ ...topic, ...more }, styleOf(log, branch)).trimEnd(), subject);
    });
  }

  it('shortens a long subject at a clause, and keeps the whole in a wrapped body', () => {
    const summary = 'Keep saved searches for each shopper, so that they survive a restart of the whole service';
    const message = commitMessage({ ...topic, summary, reasons: [summary, 'Why.'], points: [summary] }, styleOf([]));
    assert.equal(
      message,
      `Keep saved searches for each shopper

Keep saved searches for each shopper, so that they survive a restart of
the whole service.

Why.

- Keep saved searches for each shopper, so that they survive a restart
  of the whole service
`,
    );
  });
});
