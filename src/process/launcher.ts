// node launcher.js FOLDER: the parent of one agent. It outlives the runner, so the agent's exit is always recorded and
// its limits always hold. It starts once for every attempt: keep its imports small.
import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { messageOf } from '../workflow/errors';
import { userEnv } from './environment';
import { checkEveryMs, putRecord, recordFile, stderrFile, stdinFile, stdoutFile, watchLimits } from './launch';
import type { Exit, Launch } from './launch';
import { currentProcess, identify } from './identity';
import { OWN_GROUP, spawnShell } from './shell';
import { endTagged, leaderOf } from './tree';

function start(folder: string, { invocation, wrapper = [], cwd, tag }: Launch): ChildProcess {
  // Files, not pipes: an agent whose pipe has lost its reader stops, or works on unseen.
  const stdio = [
    fs.openSync(stdinFile(folder), 'r'),
    fs.openSync(stdoutFile(folder), 'a', 0o600),
    fs.openSync(stderrFile(folder), 'a', 0o600),
  ];
  const options = { cwd, env: userEnv(process.env, tag), stdio };
  if ('shell' in invocation) return spawnShell(invocation.shell, options, wrapper);
  const [program = '', ...args] = [...wrapper, invocation.program, ...invocation.args];
  return spawn(program, args, { ...options, ...OWN_GROUP });
}

async function supervise(folder: string): Promise<void> {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- Baton wrote it a moment ago, and zod loads slowly.
  const launch = JSON.parse(fs.readFileSync(recordFile(folder, 'launch'), 'utf8')) as Launch;
  let end!: (exit: Exit) => void;
  const ended = new Promise<Exit>((resolve) => (end = resolve));
  const fail = (error: unknown) =>
    end({
      how: 'never_started',
      exitCode: null,
      error: fs.existsSync(launch.cwd) ? messageOf(error) : `${launch.cwd} does not exist`,
    });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => end({ how: 'stopped', exitCode: null }));
  if (!putRecord(folder, 'launcher', currentProcess())) return;

  const since = Date.now();
  let agent: ChildProcess | undefined;
  try {
    agent = start(folder, launch);
    agent.on('error', fail).on('exit', (exitCode, signal) => end({ how: signal ? 'killed' : 'exited', exitCode }));
  } catch (error) {
    fail(error);
  }
  try {
    if (agent?.pid !== undefined) putRecord(folder, 'agent', { ...identify(agent.pid), since });
    const check = watchLimits(folder, launch);
    setInterval(() => {
      const { reached } = check();
      if (reached) end({ how: reached, exitCode: null });
      // A follower that records a Stop may be unable to end the agent itself.
      else if (fs.existsSync(recordFile(folder, 'exit'))) end({ how: 'stopped', exitCode: null });
    }, checkEveryMs(launch));
    putRecord(folder, 'exit', await ended);
  } finally {
    // Also when the disk is full and nothing can be recorded.
    await endTagged(launch.tag, agent && leaderOf(agent, since));
  }
}

supervise(process.argv[2] ?? '.').then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
