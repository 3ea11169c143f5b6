import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import { failsToLoad } from '../../src/probes/load-failure';
import { runProbes } from '../../src/probes/trial';
import { scratch } from '../support/scratch';
import { toolchainEnv } from '../support/toolchains';
import { analyse, content } from './support';

const FEE = 'function fee(total) {\n  if (total > 50) {\n    return 0;\n  }\n  return 5;\n}\n';

/** Probes `FEE` with a proof that is a function of the file's text, and takes `ms` on a clock of its own. */
async function probe(observe, { ms = 100 } = {}) {
  let clock = 0;
  const runWith = async (_, bytes, timeoutMs) => {
    const seen = observe(bytes.toString());
    const took = seen.verdict === 'timed_out' ? timeoutMs : ms;
    clock += took;
    return { output: '', ms: took, ...seen };
  };
  const analysis = await analyse({ 'fee.js': [null, FEE] });
  const proof = { command: 'check', output: '', ms };
  const result = await runProbes({ analysis, content, proof, runWith });
  return { ...result, clock, summary: `${result.caught} of ${result.tried}, ${result.functions}` };
}

const holdsIf = (holds) => ({ verdict: holds ? 'holds' : 'fails' });
const feeOf = (text, total) => runInNewContext(`${text}; fee(${total})`);

describe('What a proof makes of probes', () => {
  it('counts what it catches, and names the lines that it misses', async () => {
    const { summary, untested } = await probe((text) => holdsIf(feeOf(text, 10) === 5));
    assert.equal(summary, '2 of 3, noticed');
    assert.deepEqual(untested, [
      { path: 'fee.js', line: 3, breakage: 'dropped', subject: 'return 0;', text: 'return 0;' },
    ]);
    assert.equal((await probe(() => holdsIf(true))).summary, '0 of 3, unnoticed');
  });

  it('gives no credit to a proof that only reads the text', async () => {
    assert.equal((await probe((text) => holdsIf(text.includes('if (total > 50)')))).summary, '0 of 2, unnoticed');
    assert.equal((await probe((text) => holdsIf(text === FEE))).summary, '0 of 0, unnoticed');
  });

  it('credits failed tests where a coverage threshold fails every probe', async () => {
    const covered = (text) => ({ verdict: 'fails', failedTests: feeOf(text, 10) === 5 ? 0 : 1 });
    assert.equal((await probe(covered)).summary, '2 of 2, noticed');
  });

  it('does not count code that fails to compile, or a proof that cannot run', async () => {
    const output = "fee.ts(2,3): error TS18048: 'total' is possibly 'undefined'.";
    assert.equal((await probe(() => ({ verdict: 'fails', output }))).summary, '0 of 0, unnoticed');
    assert.equal((await probe(() => ({ verdict: 'error' }))).summary, '0 of 0, unnoticed');
  });

  it('takes an endless loop as caught, and keeps within a minute or three times the proof', async () => {
    const hangs = () => ({ verdict: 'timed_out' });
    assert.equal((await probe(hangs)).summary, '3 of 3, noticed');
    const cut = await probe(hangs, { ms: 10_000 });
    assert.deepEqual([cut.summary, cut.clock], ['1 of 1, noticed', 60_000]);
    const slow = await probe((text) => holdsIf(feeOf(text, 10) === 5), { ms: 100_000 });
    assert.deepEqual([slow.summary, slow.clock], ['2 of 2, noticed', 300_000]);
  });
});

describe('A failure to load', () => {
  const output = (files, command) => {
    const { stdout, stderr, status } = spawnSync(command, { cwd: scratch(files), shell: true, encoding: 'utf8', env });
    assert.notEqual(status, 0);
    return stdout + stderr;
  };
  let env;
  before(() => (env = { ...process.env, ...toolchainEnv() }));

  const programs = {
    'node check.js': (when) => ({
      'a.js': `exports.f = () => null.x; ${when.load && 'exports.f()'}`,
      'check.js': "require('./a').f()",
    }),
    'node --test': (when) => ({
      'a.js': `exports.f = () => null.x; ${when.load && 'exports.f()'}`,
      'a.test.js': "require('node:test')('f', () => require('./a').f())",
    }),
    'node check.mjs': (when) => ({
      'a.mjs': `export const f = () => null.x; ${when.load && 'f()'}`,
      'check.mjs': "import { f } from './a.mjs'; f()",
    }),
    'python3 check.py': (when) => ({
      'a.py': `def f(): 1 / 0\n${when.load ? 'f()' : ''}`,
      'check.py': 'import a\na.f()',
    }),
  };
  for (const [command, files] of Object.entries(programs)) {
    it(`is told from a failure in a call, by the output of ${command}`, () => {
      const verdicts = [true, false].map((load) =>
        failsToLoad(output(files({ load }), command), '', ['a.js', 'a.mjs', 'a.py']),
      );
      assert.deepEqual(verdicts, [true, false]);
    });
  }

  it('is not seen in words that the tests always print', () => {
    const words = 'ok 1 - reports error TS2304';
    assert.equal(failsToLoad(`${words}\nnot ok 2`, words, []), false);
  });
});
