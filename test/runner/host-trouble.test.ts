import assert from 'node:assert/strict';
import { pauseFor } from '../../src/runner/attempt/host-trouble';
import { pauseText } from '../../src/view/labels';
import { Project, standings, writer } from '../support/project';
import { until } from '../support/until';

const units = (amount) => Array.from({ length: amount }, (_, index) => writer(`u${index + 1}`));

describe("A host's trouble", () => {
  it('stops new calls once calls fail alike, shows their message, and uses no attempt', async () => {
    const project = new Project({
      agent: () => {
        console.log(`You have hit your usage limit (request ${process.pid})`);
        process.exit(1);
      },
    });
    const run = await project.addAndRun(units(12), { limits: { max_attempts: 1 } });
    assert.ok(project.calls.length <= 6, `${project.calls.length} calls`);
    assert.deepEqual(new Set(run.units.map(({ status, attempts }) => `${status} ${attempts}`)), new Set(['ready 0']));
    assert.deepEqual(
      run.needs.map(({ title }) => title),
      ['Agent command cannot be used'],
    );
    assert.match(run.needs[0].text, /^The agent exited with 1: You have hit your usage limit/);

    project.behave(({ work }) => void work());
    assert.equal((await project.do('resume')).status, 'completed');
  });

  it('is not seen in crashes that differ, which are headed by their exit code and error', async () => {
    const project = new Project({
      agent: ({ unit, work }) => {
        if (unit === 'c') work();
        throw new Error(`${unit} broke`);
      },
    });
    const run = await project.addAndRun(['a', 'b', 'c'].map((id) => writer(id)));
    assert.deepEqual(
      [standings(run), run.paused_hosts],
      [{ a: 'failed/pending', b: 'failed/pending', c: 'done/proved' }, []],
    );
    assert.equal(run.by.a.reason, 'The agent exited with 1: Error: a broke');
  });

  it('is waited out by the runner, until the user lifts the pause', async () => {
    const project = new Project({
      agent: ({ attempt, work }) => {
        if (attempt > 1) return void work();
        console.error('Try again in 3 days');
        process.exit(75);
      },
    });
    await project.add([writer('a')], { limits: { max_attempts: 1 } });
    assert.match((await project.baton('unpause', project.id)).stderr, /No host .* is paused/);
    const running = project.startRun();
    const [{ until: end }] = await until(async () => {
      const { paused_hosts } = await project.do('status');
      return paused_hosts.length > 0 && paused_hosts;
    });
    const { stdout } = await project.baton('status', project.id);
    assert.match(stdout, new RegExp(`paused until .*${new Date(end).getFullYear()}.*baton unpause ${project.id}`, 's'));
    await project.baton('unpause', project.id);
    assert.deepEqual([(await running).code, project.called], [0, ['a', 'a']]);
  });

  it('doubles the pause while it lasts, once for all the calls that were in flight', () => {
    const minutes = (pauses, isPaused, kind = 'unavailable') => {
      const workflow = {
        pausesInARow: new Map([['codex', pauses]]),
        pausedHosts: new Map(isPaused ? [['codex', {}]] : []),
      };
      const { until: end } = pauseFor(workflow, 'codex', { kind, message: '' });
      return end && Math.round((end - Date.now()) / 60_000);
    };
    assert.deepEqual([minutes(0), minutes(1, true), minutes(1), minutes(2), minutes(9)], [1, 1, 2, 4, 60]);
    assert.deepEqual([minutes(0, false, 'refused'), minutes(0, false, 'signed_out')], [undefined, undefined]);
  });

  it('shows no date for a pause that ends today', () => {
    assert.doesNotMatch(pauseText('Codex', Date.now()), /\d{4}/);
  });
});
