import assert from 'node:assert/strict';
import { retryWhileLocked } from '../../src/store/files';

/** A change that fails with each of these codes in turn, and then works. */
function failing(...codes) {
  return () => {
    const code = codes.shift();
    if (code) throw Object.assign(new Error(code), { code });
    return 'changed';
  };
}

describe('a rename or removal', () => {
  it('is tried again on Windows while the file is locked', () => {
    assert.equal(retryWhileLocked(failing('EPERM', 'EBUSY', 'EACCES'), 'win32'), 'changed');
  });

  it('fails at once for another cause, or where files have no such locks', () => {
    assert.throws(() => retryWhileLocked(failing('ENOENT'), 'win32'), /ENOENT/);
    assert.throws(() => retryWhileLocked(failing('EPERM'), 'linux'), /EPERM/);
  });
});
