import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { startDetached } from '../../src/process/detached';
import { currentProcess, isAlive } from '../../src/process/identity';
import { Refusal } from '../../src/workflow/errors';
import { processIn } from '../support/agents';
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
