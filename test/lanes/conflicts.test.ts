import assert from 'node:assert/strict';
import { withConflictMarkers } from '../../src/lanes/merge/merge-file';
import { rebase } from '../../src/lanes/merge/rebase';
import { fixture } from './fixture';

/** The user's file is `a`. */
function conflictOver(base, yours, agents) {
  const { root, content, file, text } = fixture({ a: yours });
  const change = { path: 'a', before: base && file(base), after: agents && file(agents) };
  return {
    async keep(side) {
      const { patch } = await rebase(root, [change], content, { keep: side });
      return patch.length === 0 ? yours : patch[0].after && text(patch[0].after);
    },
    async marked() {
      const { conflicts } = await rebase(root, [change], content);
      return withConflictMarkers(change.before, conflicts[0], content)?.toString();
    },
  };
}

describe('a conflict', () => {
  // The base, yours and the agent's; then the result of keeping yours, and of keeping the agent's.
  const cases = {
    'amid other edits': ['1 2 3 4 5', 'Y 2 y 4 5', '1 2 a 4 A', 'Y 2 y 4 A', 'Y 2 a 4 A'],
    'beside other edits': ['1 2 3', 'Y y 3', '1 a A', 'Y y A', 'Y a A'],
    'of two insertions': ['1 2 3', '1 y 2 3', '1 a b 2 A', '1 y 2 A', '1 a b 2 A'],
    'of an edit and a removal': ['1 2 3 4', 'Y 3 4', '1 a 3 A', 'Y 3 A', '1 a 3 A'],
    'over a last line without an end': ['1 2 ', '1 2', '1 2 3 ', '1 2', '1 2 3 '],
    'in a binary file': ['\0 1 2', '\0 Y 2', '\0 1 A', '\0 Y 2', '\0 1 A'],
    'with a deletion': ['1', 'Y', null, 'Y', null],
    'of two new files': [null, '1 Y', '1 A', '1 Y', '1 A'],
  };
  for (const [name, texts] of Object.entries(cases)) {
    it(`${name} gives a side the conflicting lines only`, async () => {
      const [base, yours, agents, ...expected] = texts.map((text) => text && text.replaceAll(' ', '\n'));
      const conflict = conflictOver(base, yours, agents);
      assert.deepEqual([await conflict.keep('yours'), await conflict.keep('agents')], expected);
    });
  }

  it('is marked with all else merged, in the line ends of the file', async () => {
    assert.equal(
      await conflictOver('1\n2\n3\n4', 'Y\r\n2\r\n3\r\ny', '1\nA\n3\na').marked(),
      "Y\r\nA\r\n3\r\n<<<<<<< Yours\r\ny\r\n=======\r\na\r\n>>>>>>> The agent's\r\n",
    );
  });

  it('has no lines to mark in UTF-16', async () => {
    const [base, yours, agents] = ['1\n2', 'Y\n2', '1\nA'].map((text) => Buffer.from(`\uFEFF${text}`, 'utf16le'));
    assert.equal(await conflictOver(base, yours, agents).marked(), undefined);
  });

  it('keeps a file of the user that the agent turned into a folder', async () => {
    const { root, content, file } = fixture({ a: 'edited' });
    const patch = [
      { path: 'a', before: file('old'), after: null },
      { path: 'a/b', before: null, after: file('new') },
    ];
    assert.deepEqual(await rebase(root, patch, content, { keep: 'yours' }), { kind: 'merged', patch: [] });
    assert.equal((await rebase(root, patch, content, { keep: 'agents' })).patch.length, 2);
  });
});
