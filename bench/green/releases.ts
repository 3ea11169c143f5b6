// Each is the package's newest release that changes its code and its tests, and whose changed tests fail on the
// release before. The list was fixed before Baton ran on any of it. docs/performance.md names what was left out.
export const RELEASES = [
  ['minimist', '1.2.7', '1.2.8', 'tape', 'test/*.js'],
  ['qs', '6.17.1', '6.17.2', 'tape', 'test/*.js'],
  ['object-inspect', '1.13.3', '1.13.4', 'tape', 'test/*.js'],
  ['traverse', '0.6.10', '0.6.11', 'tape', 'test/*.js'],
  ['json-stable-stringify', '1.2.1', '1.3.0', 'tape', 'test/*.js'],
  ['fastq', '1.20.1', '1.20.2', 'tape', 'test/*.js'],
  ['fast-uri', '4.2.3', '4.2.4', 'tape', 'test/*.js'],
  ['secure-json-parse', '4.0.0', '4.1.0', 'tape', 'test/*.test.js'],
  ['find-my-way', '9.10.2', '9.11.0', 'node:test', 'test/*.test.js'],
  ['process-warning', '5.0.0', '5.1.0', 'node:test', 'test/*.test.js'],
  ['@fastify/error', '4.2.1', '4.3.0', 'node:test', 'test/*.test.js'],
  ['light-my-request', '6.8.3', '6.8.4', 'node:test', 'test/*.test.js'],
  ['hash.js', '1.1.5', '1.1.6', 'mocha', 'test/*-test.js'],
  ['des.js', '1.0.1', '1.1.0', 'mocha', 'test/*-test.js', 'NODE_OPTIONS=--openssl-legacy-provider'],
  ['json-schema-traverse', '0.3.1', '0.4.0', 'mocha', 'spec/*.spec.js'],
  ['hpack.js', '2.1.4', '2.1.6', 'mocha', 'test/*-test.js'],
].map(([name, from, to, runner, tests, env]) => ({ name, from, to, runner, tests, env }));
