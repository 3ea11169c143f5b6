import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { runCommand } from '../../src/process/command';
import { isAlive } from '../../src/process/identity';
import { endTagged } from '../../src/process/tree';
import { ESCAPES, processIn } from '../support/agents';
import { scratch } from '../support/scratch';

const run = (command, options = {}) =>
  runCommand(command, {
    cwd: scratch({ 'plain.sh': 'true' }),
    env: process.env,
    timeoutMs: 30_000,
    tag: randomUUID(),
    ...options,
  });

describe('a command', () => {
  it('gives its exit code and both streams, and has no stdin to wait on', async () => {
    const { exitCode, error, output } = await run('cat; echo 搜索; echo err >&2; exit 3');
    assert.deepEqual([exitCode, error, output.split('\n').sort()], [3, undefined, ['', 'err', '搜索']]);
  });

  for (const [command, error] of [
    ['mistyped-tool', /mistyped-tool.*not found/],
    ['! mistyped-tool', /mistyped-tool.*not found/],
    ['mistyped-tool | grep x', /mistyped-tool.*not found/],
    ['mistyped-tool 2>/dev/null', /not found/],
    ['./plain.sh', /Permission denied/],
    ['grep "unclosed', /syntax error/i],
    ['test -f a b', /test: /],
    ['kill -9 $$', /killed by SIGKILL/],
    [`sh -c 'kill -TERM $$'; exit $?`, /killed by SIGTERM/],
    ['echo \0', /could not start/],
  ]) {
    it(`is an error, not a verdict: ${JSON.stringify(command)}`, async () => {
      assert.match((await run(command)).error, error);
    });
  }

  it('is no error when only its log speaks of a missing command or file', async () => {
    const { exitCode, error } = await run(`sh -c mistyped-tool; cat < missing.txt; exit 1`);
    assert.deepEqual([exitCode, error], [1, undefined]);
  });

  it('names a folder that is gone', async () => {
    assert.match((await run('true', { cwd: `${scratch()}/gone` })).error, /gone does not exist/);
  });

  it('is an error when it times out, even if it then exits with 0', async () => {
    const { exitCode, error } = await run(`trap 'exit 0' TERM; sleep 60 & wait`, { timeoutMs: 200 });
    assert.deepEqual([exitCode, error], [null, 'timed out after 0.2 s']);
  });

  it('keeps the start and end of long output, in whole lines or words', async () => {
    const lines = (await run('echo first; yes token-0123456789 | head -n 3000000; echo last')).output;
    assert.match(lines, /^first\n(token-0123456789\n)+… [\d,]+ bytes left out …\n(token-0123456789\n)+last\n$/);
    assert.ok(lines.length < 8200);
    const words = (await run(`yes token-0123456789 | head -n 9000 | tr '\\n' ' '`)).output;
    assert.deepEqual(new Set(words.replace(/….*…/, '').trim().split(/\s+/)), new Set(['token-0123456789']));
  });

  it("inherits none of the editor's own variables, and all of the user's", async () => {
    const editors = { ELECTRON_RUN_AS_NODE: '1', ELECTRON_NO_ATTACH_CONSOLE: '1', VSCODE_IPC_HOOK: '/socket' };
    const users = { ELECTRON_MIRROR: 'mirror', VSCODE_GIT_ASKPASS_MAIN: 'askpass.js' };
    const { output } = await run('/usr/bin/env', { env: { ...editors, ...users } });
    assert.deepEqual(output.match(/^(ELECTRON|VSCODE)\w+/gm).sort(), Object.keys(users));
  });

  it('settles although children hold its output, and leaves none of them', async () => {
    const cwd = scratch(ESCAPES.files);
    assert.equal((await run(ESCAPES.command, { cwd })).exitCode, 0);
    assert.deepEqual((await ESCAPES.processes(cwd)).filter(isAlive), []);
  });

  it('throws the reason of an abort once its tree is gone', async () => {
    const cwd = scratch(ESCAPES.files);
    const stop = new AbortController();
    const running = run(`${ESCAPES.command}; sleep 60`, { cwd, signal: stop.signal });
    const processes = await ESCAPES.processes(cwd);
    assert.equal(processes.filter(isAlive).length, 3);
    stop.abort(new Error('Stopped'));
    await assert.rejects(running, /Stopped/);
    assert.deepEqual(processes.filter(isAlive), []);
  });

  it('can be ended by a prefix of its tag, which spares other tags', async () => {
    const [cwd, id] = [scratch(), randomUUID()];
    const [first, second] = ['a', 'b'].map((name) =>
      run(`echo $$ > ${name}; sleep 60`, { cwd, tag: `${id} ${name}/1` }),
    );
    const [a, b] = [await processIn(cwd, 'a'), await processIn(cwd, 'b')];
    await endTagged(`${id} a`);
    assert.deepEqual([isAlive(a), isAlive(b)], [false, true]);
    await endTagged(id);
    for (const ended of [await first, await second]) assert.match(ended.error, /killed by SIGTERM/);
  });
});
