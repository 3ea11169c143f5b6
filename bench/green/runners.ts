// How each test runner is started, and how a test is written for it.
export const RUNNERS = {
  tape: {
    installs: 'tape',
    command: 'node_modules/.bin/tape',
    test: (body) => `require('tape')('the change', (t) => { ${body}; t.pass(); t.end(); });\n`,
  },
  mocha: {
    installs: 'mocha',
    command: 'node_modules/.bin/mocha',
    test: (body) => `it('the change', () => { ${body}; });\n`,
  },
  'node:test': {
    command: 'node --test',
    test: (body) => `require('node:test').test('the change', () => { ${body}; });\n`,
  },
};
