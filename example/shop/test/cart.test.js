import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cartOf } from '../src/cart.js';

test('a repeated product becomes one line', () => {
  const lines = cartOf(['mug', 'teapot', 'mug']).map(({ product, quantity }) => `${quantity} ${product.id}`);
  assert.deepEqual(lines, ['2 mug', '1 teapot']);
});

test('an unknown product is refused', () => {
  assert.throws(() => cartOf(['kettle']), /no product "kettle"/);
});
