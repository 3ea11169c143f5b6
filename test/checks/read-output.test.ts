// Each file in `outputs` is what the real tool printed for a small project with one test of each outcome.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readOutput, testsIn } from '../../src/checks/read-output';
import { combined } from '../../src/checks/report';

const outputOf = (name) => fs.readFileSync(path.join(__dirname, 'outputs', `${name}.txt`), 'utf8');
const reportOf = (output) => combined(Object.values(readOutput(output)));
const named = ({ tests }, outcome) => tests.filter((test) => test.outcome === outcome).map(({ name }) => name);

// Passed, failed and skipped; then the names of the failed, the skipped and what did not load.
const RUNNERS = {
  'node-tap': [[3, 2, 1], ['cart > totals'], ['cart > rounds'], ['/project/test/broken.test.js']],
  'node-spec': [[3, 2, 1], ['cart > totals'], ['cart > rounds'], ['/project/test/broken.test.js']],
  node24: [[3, 2, 1], ['cart > totals'], ['cart > rounds'], ['test/broken.test.js']],
  mocha: [[3, 1, 1], ['cart > totals'], [], []],
  jest: [[3, 1, 1], ['cart > totals'], [], ['broken.test.js']],
  vitest: [[3, 1, 1], ['cart > totals'], [], ['broken.test.js']],
  ava: [[1, 1, 2], ['cart > totals'], ['cart > rounds', 'cart > later'], ['test/broken.js']],
  bun: [[3, 2, 1], ['cart > totals'], ['cart > rounds'], ['broken.test.js']],
  jasmine: [[3, 1, 1], ['cart totals'], ['cart rounds'], []],
  uvu: [[1, 1, 1], ['"totals"'], [], []],
  tap: [[1, 1, 1], ['test/cart.js > totals > should be equal'], ['test/cart.js > rounds'], []],
  tape: [[2, 1, 1], ['totals > should be strictly equal'], ['rounds'], []],
  pytest: [[2, 3, 1], ['TestCart > test_totals', 'test_each[a - b]'], [], ['tests/test_broken.py']],
  'pytest-v': [[2, 2, 1], ['TestCart > test_totals', 'test_each[a - b]'], ['TestCart > test_rounds'], []],
  'pytest-q': [[0, 1, 0], [], [], ['tests/test_broken.py']],
  unittest: [[1, 2, 1], ['test_cart.TestCart > test_totals'], [], ['test_broken']],
  'unittest-v': [
    [1, 2, 1],
    ['test_cart.TestCart > test_totals'],
    ['test_cart.TestCart > test_rounds'],
    ['test_broken'],
  ],
  go: [undefined, ['shop/cart > TestTotals/two_items'], [], ['shop/broken']],
  'go-v': [[2, 1, 1], ['shop/cart > TestTotals/two_items'], ['shop/cart > TestRounds'], ['shop/broken']],
  'go-json': [[2, 1, 1], ['shop/cart > TestTotals/two_items'], ['shop/cart > TestRounds'], ['shop/broken']],
  cargo: [[3, 1, 1], ['shop > tests::totals'], ['shop > tests::rounds'], []],
  'cargo-q': [[1, 1, 1], ['tests::totals'], [], []],
  'cargo-broken': [undefined, [], [], ['shop']],
  maven: [[1, 1, 1], ['shop.CartTest.totals'], [], []],
  'maven-broken': [undefined, [], [], ['shop']],
  gradle: [[1, 1, 1], ['CartTest > totals()'], [], []],
};

// How many errors and warnings, and the first error.
const LINTERS = {
  tsc: [2, 0, "src/a.ts:1 TS2322: Type 'string' is not assignable to type 'number'."],
  'tsc-pretty': [2, 0, "src/a.ts:1 TS2322: Type 'string' is not assignable to type 'number'."],
  eslint: [4, 1, "/project/src/b.js:2 Unexpected 'debugger' statement (no-debugger)"],
  biome: [3, 1, 'src/b.js:2 This is an unexpected use of the debugger statement. (lint/suspicious/noDebugger)'],
  oxlint: [1, 2, 'src/c.js:1 Unexpected token'],
  standard: [7, 0, "/project/src/b.js:1 'unused' is assigned a value but never used. (no-unused-vars)"],
  prettier: [2, 0, 'src/b.js:undefined is not formatted'],
  ruff: [3, 0, 'tests/test_broken.py:1 F401 [*] `missing` imported but unused'],
  'ruff-concise': [3, 0, 'tests/test_broken.py:1 F401 [*] `missing` imported but unused'],
  mypy: [1, 0, 'tests/test_broken.py:1 Cannot find implementation'],
  'go-vet': [1, 0, 'broken/b.go:2 cannot use "a"'],
  'go-json': [1, 0, 'broken/b.go:2 cannot use "a"'],
  clippy: [2, 0, 'src/lib.rs:4 unused variable: `unused`'],
  'cargo-broken': [1, 1, 'src/lib.rs:11 mismatched types (E0308)'],
  'maven-broken': [1, 0, '/project/src/main/java/shop/Cart.java:1 incompatible types'],
};

describe("Reading a tool's output", () => {
  for (const [name, expected] of Object.entries(RUNNERS)) {
    it(`names the tests of ${name}, whatever its line endings`, () => {
      for (const output of [outputOf(name), outputOf(name).replaceAll('\n', '\r\n')]) {
        const report = reportOf(output);
        const totals = report.tally && [report.tally.passed, report.tally.failed, report.tally.skipped];
        const unloaded = report.unloaded.map((each) => each.name);
        assert.deepEqual([totals, named(report, 'failed'), named(report, 'skipped'), unloaded], expected);
        for (const test of report.tests) if (test.outcome === 'failed') assert.ok(test.detail, test.name);
      }
    });
  }

  for (const [name, [errorCount, warningCount, first]] of Object.entries(LINTERS)) {
    it(`lists the diagnostics of ${name}`, () => {
      const { diagnostics } = reportOf(outputOf(name));
      const errors = diagnostics.filter(({ severity }) => severity === 'error');
      assert.deepEqual([errors.length, diagnostics.length - errors.length], [errorCount, warningCount]);
      assert.equal(`${errors[0].file}:${errors[0].line} ${errors[0].message}`.slice(0, first.length), first);
    });
  }

  it('takes no stack trace for a diagnostic', () => {
    for (const name of ['node-tap', 'node-spec', 'mocha', 'jest', 'vitest', 'ava', 'pytest', 'unittest', 'maven']) {
      assert.deepEqual(reportOf(outputOf(name)).diagnostics, [], name);
    }
  });

  it('adds up the runners of one command', () => {
    const { passed, failed, skipped } = testsIn(['eslint', 'node24', 'mocha', 'cargo'].map(outputOf).join('\n'));
    assert.deepEqual([passed, failed, skipped], [9, 4, 3]);
  });

  it('tells a run of no tests from output that it does not know', () => {
    const none = ['ok  \tshop\t0.002s [no tests to run]\n', '\n\n  0 passing (0ms)\n', '2 deselected in 0.01s\n'];
    for (const output of none) assert.equal(testsIn(output).passed, 0, output);
    for (const output of ['', 'ok\n', 'ok  \tshop\t0.002s\n', 'copied 3 files in 0.2s\n', outputOf('tsc')]) {
      assert.equal(testsIn(output), undefined, output);
    }
  });
});
