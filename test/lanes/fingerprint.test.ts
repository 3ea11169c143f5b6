import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ScopeObserver } from '../../src/lanes/capture/fingerprint';
import { scratch, writeFiles } from '../support/scratch';

const FILES = { '.gitignore': '*.log\ndist/\n', 'src/a.ts': '1', 'src/dist/out': '', 'docs/b.md': '' };

async function changes(scope, edit, files = FILES) {
  const root = scratch(files);
  const print = await new ScopeObserver(root).fingerprint(scope);
  if (typeof edit === 'function') edit(root);
  else writeFiles(root, edit);
  return new ScopeObserver(root).hasChanged(scope, print);
}

describe('a scope’s fingerprint', () => {
  it('changes when a file in it is edited, added or removed', async () => {
    assert.equal(await changes(['src'], { 'src/a.ts': '22' }), true);
    assert.equal(await changes(['new/file'], { 'new/file': '' }), true);
    assert.equal(await changes(['**/*.ts'], { 'docs/c.ts': '' }), true);
    assert.equal(await changes(['.'], (root) => fs.rmSync(root, { recursive: true })), true);
  });

  it('stays the same after a rewrite with the same content, or a change elsewhere', async () => {
    assert.equal(await changes(['src'], { 'src/a.ts': '1', 'docs/b.md': 'x' }), false);
    assert.equal(await changes(['src/*.ts'], { 'src/b.js': '' }), false);
  });

  it('covers ignored files only where the scope names them', async () => {
    assert.equal(await changes(['src'], { 'src/a.log': '', 'src/dist/out': 'x', 'src/node_modules/a': '' }), false);
    assert.equal(await changes(['src/dist'], { 'src/dist/out': 'x' }), true);
    assert.equal(await changes(['*/dist'], { 'src/dist/out': 'x' }), true);
    assert.equal(await changes(['src', 'src/a.log'], { 'src/a.log': '' }), true);
  });

  it('finds a name that is stored decomposed', async () => {
    assert.equal(await changes(['caf\u00e9'], { 'cafe\u0301/a': '22' }, { 'cafe\u0301/a': '1' }), true);
  });

  it('leaves out a store inside the project', async () => {
    const root = scratch({ 'store/journal': '' });
    const print = await new ScopeObserver(root, `${root}/store`).fingerprint(['.']);
    writeFiles(root, { 'store/journal': 'more' });
    assert.equal(await new ScopeObserver(root, `${root}/store`).hasChanged(['.'], print), false);
  });
});
