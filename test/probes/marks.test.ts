import assert from 'node:assert/strict';
import { locate, markDiff } from '../../src/view/untested';
import { mayWriteItsTests } from '../../src/workflow/proof-tests';

const dropped = { path: 'a.js', line: 3, breakage: 'dropped', subject: 'go();', text: 'go();' };
const numbered = (...lines) => lines.map((text, at) => ({ number: at + 1, text }));

describe('Marks on untested lines', () => {
  it('follow a line that has moved, and leave one that was rewritten', () => {
    assert.deepEqual([...locate([dropped], numbered('go();', '', '', '  go();\r')).keys()], [4]);
    assert.equal(locate([dropped], numbered('', '', 'go(fast);')).size, 0);
  });

  it('stand on the new line of the right file in a diff', () => {
    const file = (path) =>
      `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -2,2 +2,2 @@\n a();\n-stop();\n+go();\n`;
    const mark = '  ◂ Untested: Baton dropped the statement `go();`, and the proof still passed';
    assert.equal(
      markDiff(file('b.js') + file('a.js'), [dropped], 'on_lines'),
      `${file('b.js')}${file('a.js').trimEnd()}${mark}\n`,
    );
  });
});

describe('Whether an agent could add to its proof', () => {
  for (const [expected, positive, scope, changed = []] of [
    [true, 'node --test test/a.test.js', ['src', 'test']],
    [false, 'node --test test/a.test.js', ['src', 'test/b.test.js']],
    [true, 'pytest "shop/tests.py::test_fee"', ['shop']],
    [true, 'npm test', ['src', 'test']],
    [false, 'npm test', ['src'], ['src/a.js']],
    [true, 'go test ./...', ['shop'], ['shop/fee.go']],
    [false, 'go test ./...', ['shop/fee.go'], ['shop/fee.go']],
    [true, 'cargo test', ['src/lib.rs'], ['src/lib.rs']],
  ]) {
    it(`is told from ${JSON.stringify({ positive, scope })}`, () => {
      assert.equal(mayWriteItsTests({ scope, proof: { positive } }, changed), expected);
    });
  }
});
