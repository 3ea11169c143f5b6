import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cartOf } from '../src/cart.js';
import { checkout } from '../src/checkout.js';

test('a small order pays for shipping', () => {
  assert.deepEqual(checkout(cartOf(['mug'])), { subtotal: 1200, shipping: 490, total: 1690 });
});

test('an empty cart is refused', () => {
  assert.throws(() => checkout([]), /empty/);
});
