import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../src/catalogue.js';

const found = (query) => search(query).map(({ id }) => id);

test('search lists matches cheapest first', () => {
  assert.deepEqual(found('tea'), ['black-tea', 'green-tea', 'teapot']);
});

test('search needs every word, in any order and case', () => {
  assert.deepEqual(found('TEA green'), ['green-tea']);
});

test('search leaves out what is sold out', () => {
  assert.deepEqual(found('grinder'), []);
});
