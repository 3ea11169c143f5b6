import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { IN_COPIES, Project, isRunning, reader, standings, writer } from '../support/project';
import { until } from '../support/until';

async function kill(running) {
  running.child.kill('SIGKILL');
  await running;
}

/** A run whose one agent has done its work and waits at the gate `a`. */
async function runningAgent(limits = {}) {
  const project = new Project({ agent: async ({ work, gate, unit }) => (work(), gate(unit)) });
  await project.add([writer('a')], { limits });
  const running = project.startRun();
  await project.reached('a');
  return { project, running, pid: project.calls[0].pid };
}

describe('Nothing is paid for twice', () => {
  it('follows an agent that outlived its runner', async () => {
    const { project, running, pid } = await runningAgent();
    await kill(running);
    const interrupted = await project.do('status');
    assert.deepEqual(
      [interrupted.by.a.status, interrupted.needs[0].offers, isRunning(pid)],
      ['reconciling', ['resume'], true],
    );

    const resumed = project.do('run');
    await until(async () => (await project.do('status')).by.a.status === 'running');
    project.open('a');
    assert.deepEqual([standings(await resumed), project.called], [{ a: 'done/proved' }, ['a']]);
  });

  it('judges an agent that finished while no runner lived', async () => {
    const { project, running, pid } = await runningAgent();
    await kill(running);
    project.open('a');
    await until(() => !isRunning(pid));
    assert.deepEqual([(await project.do('run')).status, project.called], ['completed', ['a']]);
  });

  it('retries a dead agent from its partial patch after a restart, though its pids are in use again', async () => {
    const { project, running, pid } = await runningAgent({ max_attempts: 1 });
    const records = path.join(project.home, 'data', project.id, 'attempts/1');
    await kill(running);
    const launcher = JSON.parse(fs.readFileSync(path.join(records, 'launcher.json'), 'utf8')).pid;
    process.kill(launcher, 'SIGKILL');
    process.kill(pid, 'SIGKILL');
    await until(() => !isRunning(pid) && !isRunning(launcher));
    for (const file of ['launcher.json', 'agent.json'].map((name) => path.join(records, name))) {
      fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), pid: process.pid }));
    }

    project.behave(({ fs }) => fs.appendFileSync('a.txt', 'finished\n'));
    const run = await project.do('run');
    assert.deepEqual([run.status, run.by.a.attempts, project.read('a.txt')], ['completed', 1, 'a\nfinished\n']);
    assert.match(project.briefOf('a'), /Earlier work.*a\.txt/);
  });

  it('spends nothing on a claim whose agent never started', async () => {
    const project = new Project();
    await project.add([writer('a', { proof: { positive: `${project.gateCommand('proof')}; test -f a.txt` } })], {
      limits: { max_attempts: 1, agent_calls: 1 },
    });
    const running = project.startRun();
    await project.reached('proof');
    await kill(running);
    project.open('proof');
    const run = await project.do('run');
    assert.deepEqual([run.status, run.cost.calls, run.by.a.attempts], ['completed', 1, 1]);
  });

  for (const how of ['killed', 'stopped']) {
    it(`does not pass a proof during which the runner is ${how}, ends it, and needs no new call`, async () => {
      const project = new Project({ env: IN_COPIES });
      const pidFile = path.join(project.folder, 'proof.pid');
      await project.add([
        writer('a', {
          proof: { positive: `test -f a.txt && { echo $$ >> "${pidFile}"; ${project.gateCommand('proof')}; }` },
        }),
      ]);
      const running = project.startRun();
      await project.reached('proof');
      const proof = Number(fs.readFileSync(pidFile, 'utf8'));
      await (how === 'killed' ? kill(running) : project.do('stop'));
      await running;
      assert.deepEqual([(await project.do('status')).by.a.proof, project.has('a.txt')], ['pending', false]);

      const resumed = project.do('run');
      await until(() => !isRunning(proof));
      project.open('proof');
      assert.deepEqual([standings(await resumed), project.called], [{ a: 'done/proved' }, ['a']]);
    });
  }

  it('ends a `baton prove` in another process on Stop, which then gives no verdict', async () => {
    const project = new Project();
    const positive = `test -f a.txt && { test ! -f slow || { ${project.gateCommand('proof')}; }; }`;
    await project.addAndRun([writer('a', { proof: { positive } })]);
    project.write({ slow: '' });
    const proving = project.do('prove');
    await project.reached('proof');
    await project.do('stop');
    assert.match((await proving).error, /stopped/);
    const { status, by } = await project.do('status');
    assert.deepEqual([status, by.a.proof], ['completed', 'proved']);
  });

  it('resumes when the same plan file is run again', async () => {
    const { project, running } = await runningAgent();
    await kill(running);
    project.open('a');
    const again = await project.json('run', path.join(project.folder, 'plan.baton.json'));
    assert.deepEqual([again.id, again.status, project.called], [project.id, 'completed', ['a']]);
  });

  it('stops the agents even when the journal is damaged, and names it when the plan is run again', async () => {
    const { project, running, pid } = await runningAgent();
    await kill(running);
    fs.appendFileSync(project.journal, 'rubbish\n');
    assert.match((await project.do('stop')).error, /agents of .* are stopped.* is damaged/);
    assert.equal(isRunning(pid), false);
    const file = path.join(project.folder, 'plan.baton.json');
    const again = await project.baton('run', file);
    assert.match(again.stderr, /is damaged at line .* does its work again/);

    const newer = await project.json('add', file);
    fs.appendFileSync(path.join(path.dirname(project.journal), `${newer.id}.jsonl`), 'rubbish\n');
    const { stderr } = await project.baton('run', file);
    assert.match(stderr, new RegExp(`${newer.id}.jsonl is damaged .* is an older one`));
    assert.ok(!stderr.includes(project.id));
  });

  it('has one runner, and runs nothing again once completed', async () => {
    const { project, running } = await runningAgent();
    const second = await project.run();
    assert.equal(second.code, 1);
    assert.match(second.stderr, new RegExp(`already running, in process ${running.child.pid}`));
    project.open('a');
    assert.equal((await running).code, 0);
    assert.deepEqual([(await project.run()).code, project.called], [0, ['a']]);
  });

  for (const runner of ['live', 'dead', 'interrupted']) {
    it(`stops grandchildren that ignore SIGTERM or left the group, when the runner is ${runner}, and counts no attempt`, async () => {
      const project = new Project({
        agent: async ({ spawn, gate, folder, write }) => {
          const stubborn = spawn('sh', ['-c', 'trap "" TERM; while :; do sleep 1; done'], { stdio: 'ignore' });
          const escaped = spawn('sleep', ['300'], { stdio: 'ignore', detached: true });
          write(`${folder}/pids`, JSON.stringify([process.pid, stubborn.pid, escaped.pid]));
          await gate('spawned');
        },
      });
      await project.add([writer('a'), writer('b', { depends_on: 'a' })], { limits: { max_attempts: 1 } });
      const running = project.startRun();
      await project.reached('spawned');
      if (runner === 'dead') await kill(running);
      if (runner === 'interrupted') running.child.kill('SIGINT');
      else await project.do('stop');
      if (runner !== 'dead') assert.equal((await running).code, 1);

      assert.deepEqual(JSON.parse(fs.readFileSync(path.join(project.folder, 'pids'), 'utf8')).filter(isRunning), []);
      const { status, by } = await project.do('status');
      assert.deepEqual([status, by.a.status, by.a.attempts], ['paused', 'ready', 0]);
      project.behave(({ work }) => void work());
      assert.equal((await project.do('run')).status, 'completed');
    });
  }

  it('settles with agents that chatter, never exit, or leave a child holding their output', async () => {
    const project = new Project({
      agent: async ({ unit, work, spawn, sleep }) => {
        work();
        if (unit === 'chatters') for (;;) await sleep(50, console.log('still here'));
        if (unit === 'lingers') setInterval(() => {}, 1000);
        if (unit === 'leaves') spawn('sleep', ['300'], { stdio: 'inherit' }).unref();
      },
    });
    const run = await project.addAndRun([writer('chatters'), writer('lingers'), writer('leaves')], {
      limits: { max_attempts: 1, stall_s: 2, attempt_s: 3 },
    });
    assert.deepEqual(standings(run), { chatters: 'failed/pending', lingers: 'done/proved', leaves: 'done/proved' });
    assert.match(run.by.chatters.reason, /attempt_s/);
  });

  it('keeps the journal small and the log readable when an agent floods its output', async () => {
    const project = new Project({
      agent: ({ work, fs }) => {
        work();
        fs.writeSync(1, `${'{"x'.repeat(20_000_000)}\n`);
        return { evidence: Array(5000).fill('y'.repeat(200)) };
      },
    });
    const run = await project.addAndRun([reader('a')]);
    assert.equal(run.status, 'completed');
    assert.ok(fs.statSync(project.journal).size < 50_000);
    assert.ok((await project.baton('log', project.id, 'a')).stdout.length < 100_000);
  });

  it('pauses a limited host across a restart, with the time shown and no attempt used', async () => {
    const project = new Project({
      agent: () => (console.error('Rate limit: try again in 40 minutes'), process.exit(75)),
    });
    await project.add([writer('a')], { limits: { max_attempts: 1 } });
    const first = project.startRun();
    await until(async () => (await project.do('status')).paused_hosts.length > 0);
    await kill(first);

    const second = project.startRun();
    await until(async () => (await project.do('status')).busy);
    assert.match((await project.baton('status', project.id)).stdout, /is paused until .*\d.*Rate limit/);
    const stopped = await project.do('stop');
    await second;
    assert.ok(stopped.paused_hosts[0].until > Date.now() + 30 * 60_000);
    assert.deepEqual([stopped.by.a.status, stopped.by.a.attempts, project.called], ['ready', 0, ['a']]);
  });

  it('goes on by itself when the pause is over, and takes "429" in a log for nothing', async () => {
    const project = new Project({
      agent: ({ attempt, work }) => {
        if (attempt === 1) {
          console.error('Try again in 1 second');
          process.exit(75);
        }
        console.error('FAIL expected 200, got HTTP 429 Too Many Requests: rate limit');
        process.exitCode = 1;
        work();
      },
    });
    const run = await project.addAndRun([writer('a')], { limits: { max_attempts: 1 } });
    assert.deepEqual([run.status, run.by.a.attempts, project.calls.length, run.paused_hosts], ['completed', 1, 2, []]);
  });

  it('loses no change that processes make at once', async () => {
    const { project, running } = await runningAgent();
    const texts = Array.from({ length: 8 }, (_, at) => `note ${at}`);
    const noting = texts.map((text) => project.do('note', text));
    project.open('a');
    await Promise.all([...noting, running]);
    const { notes, status } = await project.do('status');
    assert.deepEqual([status, notes.map(({ text }) => text).sort()], ['completed', texts]);
  });
});
