import assert from 'node:assert/strict';
import { codeSide, testsSide } from '../../src/probes/sides';
import { isDocumentationScope, kindOfFile } from '../../src/workflow/file-kinds';
import { analyse, content, textsAfter } from './support';

const rust = (code, test) => `${code}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { ${test} }\n}\n`;
const django = (decorator, expected = 4) =>
  `class T(TestCase):\n${decorator}    def test_total(self):\n        self.assertEqual(total(2, 2), ${expected})\n`;

describe('What a patch changes', () => {
  it('knows tests, manifests and documentation by their paths', () => {
    const kinds = {
      tests: ['polls/tests.py', 'src/tests.rs', 'a_test.go', 'src/CartTest.java', 'test/a.js', 'test/fixtures/a.md'],
      manifest: ['go.mod', 'web/package.json', 'requirements-dev.txt', 'Cargo.lock'],
      documentation: ['README.md', 'docs/test-plan.md', 'LICENSE', 'docs/img/a.png', 'specs/001/spec.md'],
      code: ['contests.py', 'docs/conf.py', 'a.txt', 'src/history', 'src/docs', 'config.yaml'],
    };
    for (const [kind, paths] of Object.entries(kinds)) {
      for (const path of paths) assert.equal(kindOfFile(path), kind, path);
    }
    const scopes = [['docs', 'README.md'], ['docs/**'], ['**/*.md'], ['docs', 'src'], ['.'], []];
    assert.deepEqual(scopes.map(isDocumentationScope), [true, true, true, false, false, false]);
  });

  it('probes a benchmark only if the patch changes no other code', async () => {
    const added = [null, 'function f() {\n  return g();\n}\n'];
    const probed = async (files) =>
      (await analyse(files)).files.filter(({ probes }) => probes.length > 0).map(({ change }) => change.path);
    assert.deepEqual(await probed({ 'benches/a.js': added, 'src/a.js': added }), ['src/a.js']);
    assert.deepEqual(await probed({ 'benches/a.js': added }), ['benches/a.js']);
  });

  const cases = [
    ['comments', 'a new comment', 'a.js', 'exports.n = 1;\n', 'exports.n = 1; // fixed\n/* really */\n'],
    ['comments', 'a new file of one comment', 'note.ts', null, '// looked fine to me\n'],
    ['comments', 'line breaks and line ends', 'a.ts', 'f(a, b);\n', '\uFEFFf(\r\n  a,\r\n  b);\r\n'],
    ['comments', 'a docstring', 'a.py', 'def f():\n    return 1\n', 'def f():\n    """One."""\n    return 1  # one\n'],
    ['comments', 'a doc comment', 'a.rs', 'fn f() {}\n', '/// Nothing.\nfn f() {}\n'],
    ['comments', 'a comment in C', 'a.c', 'int n = 1;\n', '/* one,\n   really */\nint n = 1;\n// yes\n'],
    ['comments', 'a comment in YAML', 'a.yml', 'n: 1\n', '# one\nn: 1\n'],
    ['comments', 'a comment in a test', 'a_test.go', 'package a\n', '// Tests.\npackage a\n'],
    ['code', 'what looks like a comment in a string', 'a.js', 'u = "a//b";\n', 'u = "a//c";\n'],
    ['code', 'spaces in a string', 'a.py', 's = "a\\n b"\n', 's = "a\\n  b"\n'],
    ['code', "Python's indentation", 'a.py', 'if a:\n    b()\nc()\n', 'if a:\n    b()\n    c()\n'],
    ['code', 'an empty new file', 'pkg/__init__.py', null, ''],
    ['code', 'a line of a file of unknown kind', 'a.txt', 'a\n', 'a\n# b\n'],
    ['code', 'a binary file', 'a.js', 'a\0', 'b\0'],
    ['code', 'a function named like a test', 'db.py', '', 'def test_connection():\n    ping()\n'],
    ['tests', 'a skip in tests.py', 'polls/tests.py', django(''), django('    @skip("flaky")\n')],
    ['tests', 'a TestCase among code', 'calc.py', `n = 1\n${django('')}`, `n = 1\n${django('', 0)}`],
    ['tests', 'a #[cfg(test)] module', 'src/lib.rs', rust('fn f() {}', 'f();'), rust('fn f() {}', '')],
    ['tests', 'a suite with any name', 'check.js', null, "const test = require('node:test');\ntest('a', () => {});\n"],
    ['tests', 'tests for Vitest in the source', 'a.ts', 'f();\n', 'f();\nif (import.meta.vitest) { g(); }\n'],
    ['manifests', 'a version', 'package.json', '{"a":1}', '{"a":2}'],
    ['documentation', 'a page', 'docs/a.md', 'a', 'b'],
  ];
  for (const [changes, title, path, before, after] of cases) {
    it(`takes ${title} as a change of ${changes}`, async () => {
      assert.equal((await analyse({ [path]: [before, after] })).changes, changes);
    });
  }
});

describe('Weakened tests', () => {
  const js = "const { total } = require('../total');\ntest('adds', (t) => {\n  assert.equal(total(2, 2), 4);\n});\n";
  const go =
    'package a\nfunc TestA(t *testing.T) {\n\twant := 4\n\tif total(2, 2) != want {\n\t\tt.Fatal("no")\n\t}\n}\n';
  const java = 'class CartTest {\n  @Test\n  void adds() { assertEquals(4, total(2, 2)); }\n}\n';
  const table = "for (const [a, b] of [[1, 2], [3, 4]]) test('t', () => expect(f(a)).toBe(b));\n";
  const inRust = rust('fn f() {}', 'assert_eq!(total(2, 2), 4);');
  const weakens = async (path, before, from, to) => {
    assert.ok(before.includes(from));
    return (await analyse({ [path]: [before, before.replaceAll(from, to)] })).weakenedTests.length > 0;
  };

  for (const [title, ...edit] of [
    ['a removed assertion', 'a.test.js', js, 'assert.equal(total(2, 2), 4);', 'total(2, 2);'],
    ['another expected value', 'a.test.js', js, '4', '5'],
    ['a looser assertion', 'a.test.js', js, 'equal', 'ok'],
    ['a commented assertion', 'a.test.js', js, '  assert', '  // assert'],
    ['test.skip', 'a.test.js', js, 'test(', 'test.skip('],
    ['the skip option', 'a.test.js', js, "'adds',", "'adds', { skip: true },"],
    ['another test that runs alone', 'a.test.js', js, 'test(', "test.only('b', () => {});\ntest("],
    ['an early return', 'a.test.js', js, '  assert', '  return;\n  assert'],
    ['an early exit', 'a.test.js', js, 'test(', 'process.exit(0);\ntest('],
    ['a removed row', 'a.test.js', table, ', [3, 4]', ''],
    ['an expected failure', 'tests.py', django(''), '    def', '    @pytest.mark.xfail\n    def'],
    ['t.Skip', 'a_test.go', go, '\twant', '\tt.Skip()\n\twant'],
    ['another wanted value', 'a_test.go', go, ':= 4', ':= 0'],
    ['#[ignore]', 'src/lib.rs', inRust, '#[test]', '#[test]\n#[ignore]'],
    ['@Disabled', 'CartTest.java', java, '@Test', '@Test @Disabled'],
    ['a changed line of a script', 'test/a.sh', 'grep -q a b\n', 'grep -q a b', 'true'],
  ]) {
    it(`sees ${title}`, async () => assert.equal(await weakens(...edit), true));
  }

  for (const [title, ...edit] of [
    ['a renamed function and module', 'a.test.js', js, 'total', 'sum'],
    ['a new title and quotes', 'a.test.js', js, "'adds'", '"adds up"'],
    ['a new assertion', 'a.test.js', js, '});', '  assert.equal(total(0, 0), 0);\n});'],
    ['a new row', 'a.test.js', table, '[3, 4]', '[3, 4], [5, 6]'],
    ['a new layout', 'a.test.js', js, '(total(2, 2), 4)', '(\n    total(2, 2),\n    4,\n  )'],
    ['a new message', 'a_test.go', go, '"no"', '"wrong total"'],
    ['a rename in Rust', 'src/lib.rs', inRust, 'total', 'sum'],
  ]) {
    it(`allows ${title}`, async () => assert.equal(await weakens(...edit), false));
  }

  it('allows a test to move to another file, and sees one deleted', async () => {
    assert.deepEqual((await analyse({ 'a.test.js': [js, null], 'b.test.js': [null, js] })).weakenedTests, []);
    assert.deepEqual((await analyse({ 'a.test.js': [js, null] })).weakenedTests, ['a.test.js']);
  });
});

describe('The two sides of a patch', () => {
  it('parts tests from code by file, and within a file', async () => {
    const analysis = await analyse({
      'src/lib.rs': [rust('fn old() {}', 'old();'), rust('fn new() {}', 'new();')],
      'tests/a.rs': ['fn a() {}', 'fn b() {}'],
      'Cargo.toml': ['a = 1', 'a = 2'],
      'README.md': ['a', 'b'],
      'run.py': [null, 'run()'],
    });
    assert.deepEqual(textsAfter(testsSide(analysis, content)), {
      'src/lib.rs': rust('fn old() {}', 'new();'),
      'tests/a.rs': 'fn b() {}',
      'Cargo.toml': 'a = 2',
      'README.md': 'a',
      'run.py': null,
    });
    assert.deepEqual(textsAfter(codeSide(analysis, content)), {
      'src/lib.rs': rust('fn new() {}', 'old();'),
      'tests/a.rs': 'fn a() {}',
      'Cargo.toml': 'a = 2',
      'README.md': 'b',
      'run.py': 'run()',
    });
  });

  it("keeps the declaration of a new Rust module, so that the module's tests are compiled", async () => {
    const analysis = await analyse({
      'src/lib.rs': ['mod a;\n', 'mod a;\npub mod b;\nfn c() {}\n'],
      'src/b.rs': [null, rust('fn b() {}', 'b();')],
    });
    const side = textsAfter(testsSide(analysis, content));
    assert.deepEqual(
      [side['src/lib.rs'], side['src/b.rs'].trim()],
      ['mod a;\n\npub mod b;\n', rust('', 'b();').trim()],
    );
  });
});
