import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { latestStep, readActivity } from '../../src/agents/activity';
import { isAgentAlive, startAgent } from '../../src/agents/run';
import { isAlive } from '../../src/process/identity';
import { agentRequest, ESCAPES, follow, processIn, runAgent } from '../support/agents';
import { scratch } from '../support/scratch';
import { until } from '../support/until';

const RESULT = '{"confidence":1}';
const WAIT_FOR_GO = `echo $$ > agent; echo $PPID > launcher; until test -f go; do sleep 0.02; done; echo '${RESULT}'`;
const go = (request) => fs.writeFileSync(path.join(request.cwd, 'go'), '');

/** Runs code in a process of its own, with `agents` and `request` at hand. */
function inAnotherRunner(request, code) {
  const script = `const agents = require('./src/agents/run'); const request = JSON.parse(process.argv[1]); ${code}`;
  const args = ['-r', 'tsx/cjs', '-e', script, JSON.stringify({ ...request, env: { PATH: process.env.PATH } })];
  return execFileSync(process.execPath, args, { cwd: path.resolve(__dirname, '../..'), encoding: 'utf8' });
}

async function startAndCrash(changes) {
  const request = agentRequest(changes);
  inAnotherRunner(request, 'agents.startAgent(request).then(() => process.exit())');
  return { request, agent: await processIn(request.cwd, 'agent') };
}

describe('an agent command', () => {
  it('gets its whole brief on stdin, and its stdout is its message', async () => {
    const brief = `"quotes" 'too' 100% & $(touch x) 保存搜索\n`.repeat(1000);
    const exit = await runAgent(agentRequest({ command: 'cat; echo aside >&2; exit 1', brief }));
    const fault = { kind: 'error', message: 'The agent exited with 1: aside' };
    assert.deepEqual(exit, { how: 'exited', exitCode: 1, message: brief, usage: {}, fault });
  });

  it('gets the environment as it was given, which is never stored', async () => {
    const env = {
      ...process.env,
      API_KEY: 'not-on-disk',
      NODE_OPTIONS: '--require ./only-in-lane.js',
      ELECTRON_RUN_AS_NODE: '1',
    };
    const request = agentRequest({ command: 'echo "${#API_KEY} $NODE_OPTIONS [$ELECTRON_RUN_AS_NODE]"', env });
    assert.equal((await runAgent(request)).message, '11 --require ./only-in-lane.js []\n');
    for (const file of fs.readdirSync(request.folder)) {
      assert.doesNotMatch(fs.readFileSync(path.join(request.folder, file), 'utf8'), /not-on-disk/);
    }
  });

  for (const [title, command, how, limits] of [
    ['is killed', 'kill -9 $$', 'killed'],
    ['has its program killed', `sh -c 'kill -9 $$'; exit $?`, 'killed'],
    ['goes silent', 'echo thinking; sleep 60', 'stalled', { stallMs: 300 }],
    ['exits with 0 when it is ended', `trap 'exit 0' TERM; sleep 60 & wait`, 'stalled', { stallMs: 300 }],
    ['chatters without end', 'while echo more; do sleep 0.02; done', 'timed_out', { totalMs: 400 }],
    ['prints its result and never exits', `echo '${RESULT}'; sleep 60`, 'exited', { stallMs: 1000 }],
    ['goes silent after a draft of its result', `echo '${RESULT} is my plan'; sleep 60`, 'stalled', { stallMs: 300 }],
  ] as const) {
    it(`is reported as ${how} when it ${title}`, async () => {
      const request = agentRequest({ command, ...limits });
      const exit = await runAgent(request);
      assert.deepEqual([exit.how, exit.fault, isAgentAlive(request)], [how, undefined, false]);
    });
  }

  it('is ended before it fills the disk', async () => {
    const command = `node -e "fs.ftruncateSync(1, 3 * 2 ** 30); setTimeout(() => {}, 60000)"`;
    const { how, fault } = await runAgent(agentRequest({ command }));
    assert.deepEqual([how, fault.message], ['killed', 'The agent printed more than 2 GB.']);
  });

  it('signals a rate limit by exit code 75, never by what it prints', async () => {
    const { fault } = await runAgent(agentRequest({ command: 'echo Try again in 2 hours >&2; exit 75' }));
    assert.equal(fault.kind, 'rate_limit');
    assert.equal(Math.round((fault.retryAt - Date.now()) / 3_600_000), 2);
    assert.equal((await runAgent(agentRequest({ command: 'echo 429 rate limit >&2; exit 1' }))).fault.kind, 'error');
  });

  it('says what was not found: the command, the folder or the launcher', async () => {
    assert.match((await runAgent(agentRequest({ command: 'my-agnet --go' }))).fault.message, /my-agnet.*not found/);
    for (const missing of [{ cwd: `${scratch()}/gone` }, { launcher: `${scratch()}/gone` }]) {
      const { how, fault } = await runAgent(agentRequest({ command: 'true', ...missing }));
      assert.equal(how, 'never_started');
      assert.match(fault.message, /gone/);
    }
  });

  it('leaves no child behind, not even one that holds its output', async () => {
    const request = agentRequest({ command: ESCAPES.command, cwd: scratch(ESCAPES.files) });
    assert.equal((await runAgent(request)).exitCode, 0);
    assert.deepEqual((await ESCAPES.processes(request.cwd)).filter(isAlive), []);
  });

  it('is stopped with grandchildren that ignore SIGTERM and have left its group', async () => {
    const request = agentRequest({ command: `${ESCAPES.stubbornCommand}; sleep 60`, cwd: scratch(ESCAPES.files) });
    const stop = new AbortController();
    await startAgent(request);
    const following = follow(request, stop.signal);
    const processes = await ESCAPES.processes(request.cwd);
    assert.equal(processes.filter(isAlive).length, 3);
    stop.abort();
    assert.equal((await following).how, 'stopped');
    assert.deepEqual([processes.filter(isAlive), isAgentAlive(request)], [[], false]);
  });

  it('spares an agent whose tag only starts like its own', async () => {
    const tenth = agentRequest({ command: WAIT_FOR_GO });
    await startAgent({ ...tenth, tag: `${tenth.tag}0` });
    const agent = await processIn(tenth.cwd, 'agent');
    await runAgent(agentRequest({ command: 'true', tag: tenth.tag }));
    assert.equal(isAlive(agent), true);
    go(tenth);
    await follow({ ...tenth, tag: `${tenth.tag}0` });
  });

  it('may print 500 MB with a line of 50 MB, and only the end is read', () => {
    const command = `yes 'a line of a log' | head -c 450000000; head -c 50000000 /dev/zero | tr '\\0' x; echo; echo '${RESULT}'`;
    const request = agentRequest({ command });
    const report = inAnotherRunner(
      request,
      `const before = process.resourceUsage().maxRSS;
       agents.startAgent(request)
         .then(() => agents.followAgent(request, { signal: new AbortController().signal, hasResult: () => false }))
         .then(({ message }) => console.log(JSON.stringify([message.length, process.resourceUsage().maxRSS - before])))`,
    );
    const [length, grownKb] = JSON.parse(report);
    assert.equal(length, 4 << 20);
    assert.ok(grownKb < 40_000, `grew by ${grownKb} kB`);
    assert.deepEqual(
      [readActivity('command', request.folder), latestStep('command', request.folder)],
      [[RESULT], undefined],
    );
    fs.rmSync(request.folder, { recursive: true });
  });
});

describe('an agent whose runner has died', () => {
  it('is followed to its end by the next one', async () => {
    const { request } = await startAndCrash({ command: WAIT_FOR_GO });
    const following = follow(request);
    assert.equal(isAgentAlive(request), true);
    go(request);
    assert.deepEqual(await following, { how: 'exited', exitCode: 0, message: `${RESULT}\n`, usage: {} });
  });

  it('is still held to its limits', async () => {
    const { request, agent } = await startAndCrash({ command: WAIT_FOR_GO, stallMs: 300 });
    await until(() => !isAlive(agent));
    assert.equal((await follow(request)).how, 'stalled');
  });

  it('can be stopped, unless it had already finished', async () => {
    const live = await startAndCrash({ command: WAIT_FOR_GO });
    assert.equal((await follow(live.request, AbortSignal.abort())).how, 'stopped');
    assert.equal(isAlive(live.agent), false);
    const done = await startAndCrash({ command: 'echo $$ > agent; exit 4' });
    await until(() => !isAlive(done.agent));
    const { how, exitCode } = await follow(done.request, AbortSignal.abort());
    assert.deepEqual([how, exitCode], ['exited', 4]);
  });

  for (const [how, title, limits, then] of [
    ['exited', 'finishes', {}, go],
    ['lost', 'dies too', {}, (_, agent) => process.kill(agent.pid, 'SIGKILL')],
    ['stalled', 'goes silent', { stallMs: 1500 }, () => {}],
  ] as const) {
    it(`is ${how} when its launcher is killed and it ${title}`, async () => {
      const { request, agent } = await startAndCrash({ command: WAIT_FOR_GO, ...limits });
      const launcher = await processIn(request.cwd, 'launcher');
      await until(() => fs.existsSync(path.join(request.folder, 'agent.json')));
      process.kill(launcher.pid, 'SIGKILL');
      await until(() => !isAlive(launcher));
      const following = follow(request);
      assert.equal(isAgentAlive(request), true);
      then(request, agent);
      assert.deepEqual([(await following).how, isAlive(agent)], [how, false]);
    });
  }

  it('is lost after a restart, and the new owner of its pid is left alone', async () => {
    const bystander = agentRequest({ command: WAIT_FOR_GO });
    await startAgent(bystander);
    const stranger = await processIn(bystander.cwd, 'agent');
    const record = JSON.stringify({ pid: stranger.pid, started: 'before the restart', since: 0 });
    const folder = scratch({ 'launcher.json': record, 'agent.json': record, 'exit.json': '' });
    assert.equal((await follow(agentRequest({ folder }), AbortSignal.abort())).how, 'lost');
    assert.equal(isAlive(stranger), true);
    await follow(bystander, AbortSignal.abort());
  });

  it('is never started by a launcher that comes after the next runner has given up on it', async () => {
    const request = agentRequest({ command: 'touch started' });
    assert.equal((await follow(request)).how, 'never_started');
    await startAgent(request);
    await until(() => !isAgentAlive(request));
    assert.deepEqual(fs.readdirSync(request.cwd), []);
  });
});
