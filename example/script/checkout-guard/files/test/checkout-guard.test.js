import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const buy = (...ids) => spawnSync(process.execPath, ['src/cli.js', 'buy', ...ids], { encoding: 'utf8' });

test('an order under $50 pays for shipping', () => {
  assert.equal(buy('teapot', 'green-tea').stdout, 'Total: $53.40\n');
});

test('an order over $50 ships free', () => {
  assert.equal(buy('teapot', 'mug').stdout, 'Total: $54.00\n');
});

test('an order for more than the stock is refused', () => {
  const { status, stderr } = buy('teapot', 'teapot', 'teapot', 'teapot');
  assert.equal(status, 1);
  assert.match(stderr, /Only 3 of "Cast iron teapot"/);
});
