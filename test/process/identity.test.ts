import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { runCommand } from '../../src/process/command';
import { startDetached } from '../../src/process/detached';
import { currentProcess, identify, isAlive, setPatience } from '../../src/process/identity';
import { processTable } from '../../src/process/table';
import { NO_ANSWER } from '../../src/process/tables/row';
import { windows } from '../../src/process/tables/windows';
import { Refusal } from '../../src/workflow/errors';
import { processIn } from '../support/agents';
import { isRunning } from '../support/project';
import { scratch } from '../support/scratch';
import { until } from '../support/until';

describe('process identity', () => {
  it('survives being stored, and does not mistake a reused pid', () => {
    const stored = JSON.parse(JSON.stringify(currentProcess()));
    assert.equal(isAlive(stored), true);
    assert.equal(isAlive({ ...stored, started: 'before the restart' }), false);
  });

  it('counts a zombie as dead', async () => {
    const cwd = scratch();
    const parent = spawn('sh', ['-c', 'sleep 60 & echo $! > pid; exec sleep 60'], { cwd });
    try {
      const child = await processIn(cwd, 'pid');
      assert.equal(isAlive(child), true);
      process.kill(child.pid, 'SIGKILL');
      await until(() => !isAlive(child));
      assert.equal(process.kill(child.pid, 0), true);
    } finally {
      parent.kill();
    }
  });
});

describe('a detached script', () => {
  it('runs as Node, logs to its file and can be told apart', async () => {
    const cwd = scratch();
    const logFile = path.join(cwd, 'logs', 'runner.log');
    const script = 'console.error(process.env.ELECTRON_RUN_AS_NODE); setTimeout(() => {}, 60000)';
    const id = startDetached(process.execPath, ['-e', script], { cwd, env: {}, logFile });
    await until(() => fs.readFileSync(logFile, 'utf8') === '1\n');
    assert.equal(isAlive(id), true);
    process.kill(id.pid);
    await until(() => !isAlive(id));
  });

  it('is refused when its program is missing', () => {
    const cwd = scratch();
    assert.throws(
      () => startDetached(path.join(cwd, 'gone'), [], { cwd, env: {}, logFile: path.join(cwd, 'log') }),
      Refusal,
    );
  });
});

describe('where the process table is slow to ask, as on Windows', () => {
  const real = { ...processTable };
  const pid = process.ppid;
  let asked;
  let hoursAgo = 1;
  /** The parent of this process, as recorded at a moment that no other test uses. */
  const recorded = () => ({ pid, started: String(Date.now() - hoursAgo++ * 3_600_000) });
  const createdAt = (time) => [{ pid, parent: 0, group: 0, started: String(time) }];
  function answerWith(rows) {
    asked = [];
    Object.assign(processTable, windows, {
      lookUp: () => (asked.push('and waited'), rows),
      list: async () => (asked.push('in the background'), rows),
    });
  }
  afterEach(() => Object.assign(processTable, { aliveAt: undefined }, real));

  it('does not ask about a process that was just started', () => {
    answerWith([]);
    assert.deepEqual([isAlive(identify(pid)), asked], [true, []]);
  });

  it('asks once whether an older one still has its pid', () => {
    for (const [created, alive] of [
      [0, true],
      [Date.now(), false],
    ]) {
      const id = recorded();
      answerWith(createdAt(created));
      assert.deepEqual([isAlive(id), isAlive(id), asked], [alive, alive, ['and waited']]);
    }
  });

  it('takes no answer for unknown, and so frees no lock', () => {
    answerWith(NO_ANSWER);
    assert.equal(isAlive(recorded()), true);
  });

  it('still ends a command that runs too long when there is no answer', async () => {
    answerWith(NO_ANSWER);
    const cwd = scratch();
    await runCommand('echo $$ > pid; sleep 60', { cwd, env: process.env, timeoutMs: 500, tag: 'unlisted' });
    await until(() => !isRunning(Number(fs.readFileSync(path.join(cwd, 'pid'), 'utf8'))));
  });

  it('does not ask after a command that ended by itself and left nothing', async () => {
    answerWith([]);
    await runCommand('true', { cwd: scratch(), env: process.env, timeoutMs: 30_000, tag: 'tidy' });
    assert.deepEqual(asked, []);
  });

  it('never keeps the editor waiting for the answer', async () => {
    const id = recorded();
    answerWith(createdAt(Date.now()));
    setPatience('never_waits');
    try {
      assert.equal(isAlive(id), true);
      await until(() => !isAlive(id));
      assert.deepEqual(asked, ['in the background']);
    } finally {
      setPatience('waits');
    }
  });
});
