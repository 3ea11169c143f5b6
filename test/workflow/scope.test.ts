import assert from 'node:assert/strict';
import fc from 'fast-check';
import { normaliseScopeEntry, scopeMatcher, scopesOverlap } from '../../src/workflow/scope';

describe('Scopes', () => {
  it('match whole names, folders and globs, and a name that only looks like a glob', () => {
    const inScope = scopeMatcher(['src/api', 'test/*.js', 'app/[id]/page.tsx']);
    assert.deepEqual(
      ['src/api/a.js', 'test/.b.js', 'app/[id]/page.tsx', 'src/api2/a.js', 'test/deep/b.js'].map(inScope),
      [true, true, true, false, false],
    );
  });

  it('overlap after Unicode normalisation, and after case folding only where asked', () => {
    const overlap = (a, b, fold) => scopesOverlap([normaliseScopeEntry(a)], [normaliseScopeEntry(b)], fold);
    assert.deepEqual(
      [overlap('cafe\u0301', './café/x'), overlap('SRC', 'src/a', true), overlap('.', 'x')],
      [true, true, true],
    );
    assert.deepEqual(
      [overlap('SRC', 'src/a'), overlap('src/a', 'src/ab'), overlap('src/*.ts', 'src/*.css')],
      [false, false, false],
    );
  });

  it('overlap whenever some path is in both', () => {
    const pathOf = (...segments) =>
      fc.array(fc.constantFrom(...segments), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
    const entry = pathOf('a', 'b.js', 'ab', '*', '**', '*.js', 'a*', '?b', '{a,ab}', '{a/ab,b.js}', '[ab]');
    const holds = fc.property(
      entry,
      entry,
      pathOf('a', 'b.js', 'ab'),
      (a, b, file) => !(scopeMatcher([a])(file) && scopeMatcher([b])(file)) || scopesOverlap([a], [b]),
    );
    fc.assert(holds, { seed: 3, numRuns: 5000 });
  });
});
