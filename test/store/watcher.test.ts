import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Catalog } from '../../src/store/catalog';
import { Store } from '../../src/store/store';
import { watchStore } from '../../src/store/watcher';
import { readText } from '../../src/store/files';
import { scratch, writeFiles } from '../support/scratch';
import { until } from '../support/until';

describe('The store watcher', () => {
  let store, stop, seen;
  /** Waits until the listener, reading on each event as the editor does, has read this. */
  const sees = (file, text) => until(() => seen.has(file) && seen.get(file) === text, 10_000);

  async function watch(files = {}) {
    const home = scratch(files);
    store = new Store({ HOME: home, USERPROFILE: home });
    seen = new Map();
    let beginnings = 0;
    const changed = (file) => seen.set(file, readText(file));
    const began = () => (beginnings++, [...new Catalog(store).files(), ...seen.keys()].forEach(changed));
    stop = watchStore(store, { changed, began, failed: assert.ifError });
    await until(() => beginnings === 2);
    return home;
  }
  afterEach(() => stop());

  it('sees the first file of each folder that did not exist, and nothing else', async () => {
    const home = await watch();
    writeFiles(home, { 'other.json': 'x', '.baton/data/abcd/log': 'x', '.baton/workflows/abcd.jsonl': 'a' });
    await sees(store.journalFile('abcd'), 'a');
    writeFiles(store.coordinatorFolder, { 'wf.json': 'b' });
    await sees(path.join(store.coordinatorFolder, 'wf.json'), 'b');
    assert.equal(seen.size, 2);
  });

  it('sees the last write of every burst of appends', async () => {
    await watch({ '.baton/workflows/abcd.jsonl': '' });
    const file = store.journalFile('abcd');
    for (const gap of [0, 1, 3, 8, 15, 24, 45]) {
      for (let write = 0; write < 3; write++) {
        fs.appendFileSync(file, `${gap}\n`);
        await sleep(gap);
      }
      await sees(file, readText(file));
      await sleep(100);
    }
  });

  for (const removed of ['.baton/workflows', '.baton']) {
    for (const pause of [0, 200]) {
      it(`goes on when ${removed} is removed and made again ${pause ? 'later' : 'at once'}`, async () => {
        const home = await watch({ '.baton/workflows/abcd.jsonl': 'a' });
        fs.rmSync(path.join(home, removed), { recursive: true });
        if (pause) await sleep(pause);
        writeFiles(store.journalFolder, { 'efgh.jsonl': 'b' });
        await sees(store.journalFile('abcd'), undefined);
        await sees(store.journalFile('efgh'), 'b');
        await sleep(200);
        writeFiles(store.journalFolder, { 'ijkl.jsonl': 'c' });
        await sees(store.journalFile('ijkl'), 'c');
      });
    }
  }
});
