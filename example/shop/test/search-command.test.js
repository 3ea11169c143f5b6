import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

test('the search command prints each product with its price', () => {
  const printed = execFileSync(process.execPath, ['src/cli.js', 'search', 'mug'], { encoding: 'utf8' });
  assert.equal(printed.trim(), 'mug: Stoneware mug, $12.00');
});
