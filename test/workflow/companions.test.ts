import assert from 'node:assert/strict';
import { withCompanions, withLockFiles } from '../../src/workflow/companions';
import { scopeMatcher, scopesOverlap } from '../../src/workflow/scope';

const holds = (entry, path, changed = []) => withCompanions(scopeMatcher([entry]), changed)(path);

describe('A scope', () => {
  const companions = {
    'package.json': 'pnpm-lock.yaml',
    'api/pyproject.toml': 'api/uv.lock',
    'go.mod': 'go.sum',
    'src/*.test.ts': 'src/__snapshots__/cart.test.ts.snap',
    'test/a.test.js': 'test/a.test.js.snapshot',
    'e2e/home.spec.ts': 'e2e/home.spec.ts-snapshots/top-linux.png',
    'tests/test_cart.py': 'tests/__snapshots__/test_cart.ambr',
    'cart_test.go': '__snapshots__/cart_test.snap',
    'src/cart.rs': 'src/snapshots/shop__cart__tests__total.snap',
    'tests/cart.rs': 'tests/snapshots/cart__total.snap',
    'Tests/CartTests.swift': 'Tests/__Snapshots__/CartTests/testTotal.1.png',
    'CartTests.cs': 'CartTests.Total.verified.txt',
  };

  it("holds its manifests' lock files and its tests' snapshots, and nobody else's", () => {
    for (const entry of Object.keys(companions)) {
      assert.deepEqual(
        Object.values(companions).filter((path) => holds(entry, path)),
        [companions[entry]],
        entry,
      );
    }
  });

  it("holds a workspace's lock file only if a manifest of its own has changed", () => {
    assert.ok(holds('crates/a', 'Cargo.lock', ['crates/a/Cargo.toml']));
    assert.ok(!holds('crates/a', 'Cargo.lock', ['crates/a/lib.rs', 'crates/b/Cargo.toml']));
    assert.ok(!holds('crates/a', 'tools/Cargo.lock', ['crates/a/Cargo.toml']));
  });

  it('overlaps another that may change the same lock file', () => {
    assert.ok(scopesOverlap(withLockFiles(['a/package.json']), withLockFiles(['b/package.json'])));
    assert.ok(!scopesOverlap(withLockFiles(['a/package.json']), withLockFiles(['b/go.mod'])));
  });
});
