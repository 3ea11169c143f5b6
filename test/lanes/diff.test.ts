import assert from 'node:assert/strict';
import { unifiedDiff } from '../../src/lanes/capture/diff';
import { scratch } from '../support/scratch';
import { fixture, hasTool, must, snapshot } from './fixture';

describe('a patch as a diff', () => {
  (hasTool('git') ? it : it.skip)('is one that git applies', async () => {
    const files = { edit: 'a\nb\nc', gone: 'x\n', tool: '', 'with space': 'a\r\n', 'q"é': '1\n', swap: 'x\n' };
    const { root, lane, attempt, content } = fixture(files, ['.']);
    const { patch } = await attempt(`printf 'a\\nB\\nc\\n' > edit; rm gone swap; chmod +x tool; echo b >> 'with space'
      echo 2 > 'q"é'; ln -s edit swap; touch blank; mkdir new; echo new > new/file`);
    must(root, `git apply ${scratch({ diff: unifiedDiff(patch, content) })}/diff`);
    assert.deepEqual(snapshot(root), snapshot(lane.path));
  });

  it('carries binaries and other encodings, both ways', async () => {
    const { root, lane, attempt, content } = fixture({ image: '\0old', gone: '\0', latin: 'a\n' }, ['.']);
    const before = snapshot(root);
    const { patch } = await attempt(`head -c 999 /dev/urandom >> image; chmod +x image; rm gone
      printf '\\0' > 'new é'; printf '\\351\\n' >> latin`);
    const diff = `${scratch({ diff: unifiedDiff(patch, content, { binary: true }) })}/diff`;
    must(root, `git apply ${diff}`);
    assert.deepEqual(snapshot(root), snapshot(lane.path));
    must(root, `git apply -R ${diff}`);
    assert.deepEqual(snapshot(root), before);
  });

  it('notes a binary file', () => {
    const { content, file } = fixture();
    assert.equal(
      unifiedDiff([{ path: 'a', before: null, after: file('\0') }], content),
      'diff --git a/a b/a\nnew file mode 100644\nBinary files /dev/null and b/a differ\n',
    );
  });

  it('shows a file that is too hard to compare as replaced', () => {
    const { content, file } = fixture();
    const lines = Array.from({ length: 100_000 }, (_, index) => `${index}\n`);
    const diff = unifiedDiff(
      [{ path: 'a', before: file(lines.join('')), after: file(lines.toReversed().join('')) }],
      content,
    );
    assert.match(diff.slice(0, 200), /@@ -1,100000 \+1,100000 @@\n-0\n-1\n/);
  });
});
