import assert from 'node:assert/strict';
import { netChanges } from '../../src/commits/replay';
import { ContentStore } from '../../src/store/content';
import { scratch } from '../support/scratch';

describe("A workflow's changes", () => {
  const content = new ContentStore(scratch());
  const stateOf = (letters) => ({ kind: 'file', hash: content.put(letters.replace(/./g, '$&\n')), mode: 0o644 });
  const lettersOf = ({ hash }) => content.getText(hash).replaceAll('\n', '');

  // A letter is a line. The user's lines are capitals.
  const rows = [
    ['join patches that follow each other', ['abc>xbc', 'xbc>xby'], ['abc>xby']],
    ['leave out an edit between two landings', ['abcde>xbcde', 'xbUde>xbUdy'], ['abcde>xbcdy']],
    ['have an edit that a patch builds on on both sides', ['abc>xbc', 'xbUVc>xbUyVc'], ['abUVc>xbUyVc']],
    ['stay apart around an edit that belongs to neither', ['abc>axc', 'aUc>ayc'], ['abc>axc', 'aUc>ayc']],
    ['are empty where a patch takes another back', ['abc>xbc', 'xbU>abU'], []],
  ];
  for (const [name, steps, expected] of rows) {
    it(name, () => {
      const patches = steps.map((step) => {
        const [before, after] = step.split('>').map(stateOf);
        return [{ path: 'a', before, after }];
      });
      const net = netChanges(patches, content).map(({ before, after }) => `${lettersOf(before)}>${lettersOf(after)}`);
      assert.deepEqual(net, expected);
    });
  }
});
