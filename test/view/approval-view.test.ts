import assert from 'node:assert/strict';
import { commandUse } from '../../src/view/approval-view';

describe('A command that waits for approval', () => {
  const USES = [
    { kinds: ['setup'], units: ['a'], words: 'setup of a' },
    { kinds: ['negative_proof'], units: ['a'], words: 'negative proof of a' },
    { kinds: ['check'], units: [], words: 'project check' },
    { kinds: ['check', 'proof'], units: ['a'], words: 'project check, and proof of a' },
  ];
  for (const { kinds, units, words } of USES)
    it(`is named as the ${words}`, () => assert.equal(commandUse({ command: 'npm test', kinds, units }), words));
});
