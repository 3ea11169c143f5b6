import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Project, dist, isRunning, writer } from '../support/project';
import { until } from '../support/until';

/** Runs the command line on a real terminal, which util-linux's `script` provides. */
function onTerminal(project, ...args) {
  const command = [process.execPath, path.join(dist, 'baton.js'), ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['-qec', `stty cols 100 rows 30; exec ${command}`, '/dev/null'], {
    cwd: project.repo,
    env: project.env,
  });
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  return {
    shows: (pattern) => until(() => pattern.test(screen)),
    type: (keys) => child.stdin.write(keys),
    exitCode: once(child, 'close').then(([code]) => code),
  };
}

describe('On a terminal', () => {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });

  it('asks before it runs, and takes anything but a yes for a no', async () => {
    const project = new Project();
    await project.add([writer('a')]);
    const terminal = onTerminal(project, 'run', project.id, ...project.agentFlags);
    await terminal.shows(/\$ test -f a\.txt.*Approve\?/s);
    terminal.type('\n');
    assert.deepEqual([await terminal.exitCode, project.calls], [1, []]);
  });

  it("shows an agent's latest step, and ends the agent on Ctrl-C", async () => {
    const project = new Project({ agent: ({ gate }) => (console.log('Reading the code'), gate('a')) });
    await project.add([writer('a')]);
    const terminal = onTerminal(project, 'run', project.id, ...project.agentFlags);
    await terminal.shows(/Approve\?/);
    terminal.type('y\n');
    await terminal.shows(/0\/1 done\s+a .* s +Reading the code/);
    terminal.type('\u0003');
    assert.deepEqual([await terminal.exitCode, isRunning(project.calls[0].pid)], [1, false]);
    assert.equal((await project.do('status')).by.a.status, 'ready');
  });
});
