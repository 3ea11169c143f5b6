// Every project here starts with a failure of its own, which must neither count nor hide a new one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findChecks } from '../../src/checks/finding/find-checks';
import { scratch } from '../support/scratch';
import { toolchainEnv } from '../support/toolchains';
import { checking, gist, siteAt } from './site';

const ownModules = fs.realpathSync(path.resolve(__dirname, '../../node_modules'));

function withModules(files) {
  const root = scratch(files);
  fs.symlinkSync(ownModules, path.join(root, 'node_modules'));
  return root;
}

const CART = 'exports.total = (a, b) => a + b;\n';
const CART_TESTS = `const assert = require('assert');
describe('cart', () => {
  it('is long broken', () => assert.equal(1, 2));
  it('totals', () => assert.equal(require('../cart').total(1, 2), 3));
  it('is a module', () => assert.ok(require('../cart')));
});
`;

describe('Comparing two runs of a check', () => {
  const runners = { 'node --test': "const { describe, it } = require('node:test');", 'mocha --bail -R dot': '' };
  for (const [runner, opening] of Object.entries(runners)) {
    it(`judges \`${runner}\` test by test`, async () => {
      const root = withModules({ 'cart.js': CART, 'test/cart.js': opening + CART_TESTS });
      const after = await checking(runner, siteAt(root, { PATH: `${root}/node_modules/.bin:${process.env.PATH}` }));
      const broken = await after({ 'cart.js': ['a + b', 'a - b'] });
      assert.equal(gist(broken), 'test_fails cart > totals');
      assert.match(broken.failures[0].detail, /-1 == 3[^]*test\/cart\.js:4/);
      assert.doesNotMatch(broken.failures[0].detail, /node:internal|baton-test-/);

      const edited = async (from, to) => gist(await after({ 'test/cart.js': [from, to] }));
      assert.equal(await edited("it('totals'", "it.skip('totals'"), 'test_skipped cart > totals');
      assert.match(await edited("describe('cart'", "describe.skip('cart'"), /^test_skipped cart/);
      assert.equal(await edited("it('totals'", "if (false) it('totals'"), 'test_not_run cart > totals');
      assert.equal(await edited("describe('cart'", "\n\ndescribe('basket'"), 'no_worse');
      assert.equal(await edited(/ {2}it\('totals'.*/, ''), 'no_worse');
      assert.match(await edited('const assert', 'const const'), /^(does_not_load test\/cart.js|command_fails mocha)/);
    });
  }

  it('looks past a failing step of a script, and notices a script that tests no more', async () => {
    const root = withModules({
      'package.json': JSON.stringify({ scripts: { pretest: 'oxlint -D no-debugger old.js', test: 'mocha' } }),
      'old.js': 'debugger;\n',
      'cart.js': CART,
      'test/cart.js': CART_TESTS,
    });
    const after = await checking('npm test', siteAt(root));
    assert.equal(gist(await after({ 'cart.js': ['a + b', 'a - b'] })), 'test_fails cart > totals');
    // The old failure of a test comes to light, and is still not new.
    assert.equal(gist(await after({ 'old.js': 'exports.n = 1;\n' })), 'no_worse');
    assert.equal(gist(await after({ 'package.json': '{"scripts":{"test":"true"}}' })), 'no_tests_run npm test');
  });

  it('looks past a step whose tool is missing, and does not let a patch take the tool away', async () => {
    const root = withModules({ 'cart.js': CART, 'test/cart.js': CART_TESTS, 'tool.sh': '' });
    const afterMissing = await checking('no-such-linter && node_modules/.bin/mocha', siteAt(root));
    assert.equal(gist(await afterMissing({ 'cart.js': ['a + b', 'a - b'] })), 'test_fails cart > totals');
    const afterPresent = await checking('sh tool.sh', siteAt(root));
    assert.equal(gist(await afterPresent({ 'tool.sh': 'no-such-linter' })), 'command_fails sh tool.sh');
  });

  it('looks past a failing make target, and says so where it cannot', async () => {
    const lint = "lint:\n\t@echo 'old.c:1:1: error: old'; false\n";
    const files = { 'cart.js': CART, 'test/cart.js': CART_TESTS };
    const mocha = '\t@node_modules/.bin/mocha\n';
    const tryWith = async (rules) => {
      const after = await checking('make test', siteAt(withModules({ ...files, Makefile: rules + lint })));
      return gist(await after({ 'cart.js': ['a + b', 'a - b'] }));
    };
    assert.equal(await tryWith(`test: lint unit\nunit:\n${mocha}`), 'test_fails cart > totals');
    assert.equal(await tryWith(`test: lint\n${mocha}`), 'stops_early');
  });

  it('judges diagnostics one by one, wherever their lines move', async () => {
    const wrong = (name) => `export const ${name}: number = '';\n`;
    const root = withModules({
      'tsconfig.json': '{"compilerOptions":{"noEmit":true,"types":[],"lib":["es5"]}}',
      'a.ts': wrong('a') + wrong('b'),
    });
    const after = await checking('node_modules/.bin/tsc', siteAt(root));
    assert.equal(gist(await after({ 'a.ts': `\n\n${wrong('a')}\n${wrong('b')}` })), 'no_worse');
    assert.equal(gist(await after({ 'a.ts': null, 'renamed.ts': wrong('a') + wrong('b') })), 'no_worse');
    assert.match(
      gist(await after({ 'a.ts': `${wrong('a')}${wrong('b')}\n${wrong('c')}` })),
      /^diagnostic TS2322[^;]* @4$/,
    );
    assert.match(gist(await after({ 'a.ts': wrong('a'), 'other.ts': wrong('c') })), /^diagnostic TS2322[^;]* @1$/);
  });

  it('goes by the exit code where it cannot read the output, and says when that tells nothing', async () => {
    const root = scratch({ 'check.sh': 'echo fine' });
    const fromPassing = await checking('sh check.sh', siteAt(root));
    const failing = await fromPassing({ 'check.sh': 'seq 500; echo the sum is off; exit 1' });
    assert.equal(gist(failing), 'command_fails sh check.sh');
    assert.match(failing.failures[0].detail, /the sum is off$/);
    assert.ok(failing.failures[0].detail.split('\n').length < 30);
    assert.equal(gist(await fromPassing({ 'check.sh': 'kill -9 $$' })), 'command_fails sh check.sh');

    const fromFailing = await checking('sh check.sh', siteAt(scratch({ 'check.sh': 'exit 1' })));
    assert.equal(gist(await fromFailing({ 'check.sh': 'echo other; exit 1' })), 'unreadable');
    assert.equal(gist(await fromFailing({ 'check.sh': 'exit 0' })), 'no_worse');
    assert.equal(gist(await (await checking('no-such-tool', siteAt(root)))({})), 'cannot_run');
  });

  it("leaves the project's own programs their arguments and environment", async () => {
    const sees = "process.exit(process.argv.length === 2 && process.env.NODE_OPTIONS === '--no-warnings' ? 0 : 1)";
    const site = siteAt(scratch({ 'own.js': '' }), { NODE_OPTIONS: '--no-warnings' });
    assert.equal(gist(await (await checking('node own.js', site))({ 'own.js': sees })), 'no_worse');
  });

  it('judges a Python project by pytest, mypy and ruff', async () => {
    const root = scratch({
      'pyproject.toml':
        '[tool.pytest.ini_options]\naddopts = "-x"\n[tool.mypy]\nfiles = "cart.py"\n[tool.ruff]\nfix = true\n',
      'cart.py': 'import os\n\nOLD: int = ""\n\n\ndef total(a: int, b: int) -> int:\n    return a + b\n',
      'test_a_unloadable.py': 'raise ImportError\n',
      'test_cart.py':
        'from cart import total\n\n\ndef test_old():\n    assert total(0, 0)\n\n\ndef test_total():\n    assert total(1, 2) == 3\n',
    });
    const site = siteAt(root, { ...toolchainEnv(), PYTHONDONTWRITEBYTECODE: '1' });
    const [test, types, lint] = await findChecks(root, site.env);
    const afterTest = await checking(test, site);
    const broken = await afterTest({ 'cart.py': ['a + b', 'a - b'] });
    assert.equal(gist(broken), 'test_fails test_cart > test_total');
    assert.match(broken.failures[0].detail, /assert -1 == 3/);
    const skipping = ['def test_total', '@__import__("pytest").mark.xfail(run=False)\ndef test_total'];
    assert.equal(gist(await afterTest({ 'test_cart.py': skipping })), 'test_skipped test_cart > test_total');
    assert.equal(gist(await afterTest({ 'test_a_unloadable.py': 'def test_late():\n    assert 0\n' })), 'first_seen');

    const slip = { 'cart.py': [/^import os\n([^]*)a \+ b/, 'import os\nimport sys\n$1str(a)'] };
    assert.match(gist(await (await checking(types, site))(slip)), /^diagnostic Incompatible return value[^;]* @8$/);
    assert.match(gist(await (await checking(lint, site))(slip)), /^diagnostic F401 [^;]*`sys`[^;]* @2$/);
  });

  it('judges a Go project', async () => {
    const root = scratch({
      'go.mod': 'module shop\n\ngo 1.21\n',
      'cart.go': 'package shop\n\nfunc Total(a, b int) int { return a + b }\n',
      'cart_test.go': `package shop
import "testing"
func TestOld(t *testing.T) { t.Fail() }
func TestTotal(t *testing.T) { if got := Total(1, 2); got != 3 { t.Errorf("got %d", got) } }
`,
    });
    const after = await checking('go test ./...', siteAt(root, toolchainEnv()));
    const broken = await after({ 'cart.go': ['a + b', 'a - b'] });
    assert.deepEqual(
      [gist(broken), broken.failures[0].detail],
      ['test_fails shop > TestTotal', 'cart_test.go:4: got -1'],
    );
    assert.equal(
      gist(await after({ 'cart_test.go': ['if got', 't.Skip(); if got'] })),
      'test_skipped shop > TestTotal',
    );
    assert.match(gist(await after({ 'cart.go': ['a + b', 'c'] })), /^diagnostic undefined: c @3; does_not_load shop$/);
  });

  it('judges a Rust project', async () => {
    const root = scratch({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      'src/lib.rs': 'pub fn total(a: i32, b: i32) -> i32 { a + b }\n#[test]\nfn old() { panic!() }\n',
      'tests/cart.rs': '#[test]\nfn totals() { assert_eq!(shop::total(1, 2), 3) }\n',
    });
    const after = await checking('cargo test', siteAt(root, toolchainEnv()));
    const broken = await after({ 'src/lib.rs': ['a + b', 'a - b'] });
    assert.equal(gist(broken), 'test_fails cart > totals');
    assert.match(broken.failures[0].detail, /left: -1/);
    assert.equal(
      gist(await after({ 'tests/cart.rs': ['#[test]', '#[test] #[ignore]'] })),
      'test_skipped cart > totals',
    );
  });
});
