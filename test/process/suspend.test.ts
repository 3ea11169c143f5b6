import assert from 'node:assert/strict';
import fs from 'node:fs';
import { runCommand } from '../../src/process/command';
import { stdoutFile, watchLimits } from '../../src/process/launch';
import { scratch } from '../support/scratch';

const HOUR_MS = 3_600_000;

describe('time in which the machine slept or Baton was suspended', () => {
  const realNow = performance.now.bind(performance);
  let skippedMs = 0;
  beforeEach(() => (performance.now = () => realNow() + skippedMs));
  afterEach(() => Reflect.deleteProperty(performance, 'now'));

  it("is neither an agent's silence nor its working time, while time awake still is", () => {
    const folder = scratch();
    const check = watchLimits(folder, { stallMs: 60_000, totalMs: 100_000 });
    const stayAwake = (seconds) => Array.from({ length: seconds * 2 }, () => ((skippedMs += 500), check())).at(-1);
    skippedMs += HOUR_MS;
    assert.equal(check().reached, undefined);
    assert.equal(stayAwake(60).reached, 'stalled');
    fs.writeFileSync(stdoutFile(folder), 'a word');
    assert.equal(check().reached, undefined);
    assert.equal(stayAwake(40).reached, 'timed_out');
  });

  it("is not a proof's time", async () => {
    const running = runCommand('sleep 0.7', {
      cwd: scratch(),
      env: process.env,
      timeoutMs: HOUR_MS / 2,
      tag: 'asleep',
    });
    skippedMs += HOUR_MS;
    const { exitCode, error, ms } = await running;
    assert.deepEqual([exitCode, error, ms < HOUR_MS], [0, undefined, true]);
  });
});
