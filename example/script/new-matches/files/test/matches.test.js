import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matches, snapshot } from '../src/searches/matches.js';

const green = { id: 'green', name: 'Green tea', cents: 650, stock: 4 };
const white = { id: 'white', name: 'White tea', cents: 900, stock: 2 };
const newIn = (saved, products) => matches(saved, products).flatMap(({ id, isNew }) => (isNew ? [id] : []));

test('a product added after the search was saved is new', () => {
  assert.deepEqual(newIn(snapshot('tea', [green]), [green, white]), ['white']);
});

test('a product that is back in stock is new', () => {
  assert.deepEqual(newIn(snapshot('tea', [green, { ...white, stock: 0 }]), [green, white]), ['white']);
});

test('the catalogue is left as it was', () => {
  matches(snapshot('tea', []), [green]);
  assert.equal('isNew' in green, false);
});
