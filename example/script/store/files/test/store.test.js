import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { openStore } from '../src/searches/store.js';

const teas = { shopper: 'shopper-1', name: 'teas', query: 'tea', seen: ['teapot'] };

function folderWithTeas(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'shop-'));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  openStore(folder).save(teas);
  return folder;
}

test('a saved search survives a restart', (context) => {
  assert.deepEqual(openStore(folderWithTeas(context)).list('shopper-1'), [teas]);
});

test("one shopper never sees another's searches", (context) => {
  assert.deepEqual(openStore(folderWithTeas(context)).list('shopper-2'), []);
});

test('saving under the same name replaces the search', (context) => {
  const store = openStore(folderWithTeas(context));
  store.save({ ...teas, query: 'green tea' });
  assert.deepEqual(store.list('shopper-1'), [{ ...teas, query: 'green tea' }]);
});
