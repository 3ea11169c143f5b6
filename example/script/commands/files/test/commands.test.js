import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { openStore } from '../src/searches/store.js';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'shop-'));
after(() => fs.rmSync(folder, { recursive: true }));

const env = { ...process.env, SHOP_DATA: folder };
const shop = (...args) => spawnSync(process.execPath, ['src/cli.js', ...args], { env, encoding: 'utf8' });

test('a search saved in one run is listed and rerun in the next', () => {
  shop('save', 'shopper-1', 'greens', 'green', 'tea');
  assert.equal(shop('saved', 'shopper-1').stdout, 'greens: green tea\n');
  assert.equal(shop('rerun', 'shopper-1', 'greens').stdout, 'green-tea: Green tea, $6.50\n');
});

test('rerun marks what the search did not find when it was saved', () => {
  openStore(folder).save({ shopper: 'shopper-2', name: 'mugs', query: 'mug', seen: [] });
  assert.equal(shop('rerun', 'shopper-2', 'mugs').stdout, 'mug: Stoneware mug, $12.00 (new)\n');
});

test('an unknown name is refused', () => {
  assert.match(shop('rerun', 'shopper-1', 'never-saved').stderr, /no saved search "never-saved"/);
});
