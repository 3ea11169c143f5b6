import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { timeIn } from '../../src/workflow/time';
import { Project, writer } from '../support/project';
import { until } from '../support/until';

const HOUR_MS = 3_600_000;

/** The kinds of an attempt's spans, with each run of one kind named once. */
const kindsOf = ({ spans }) => spans.map(({ kind }) => kind).filter((kind, index, all) => kind !== all[index - 1]);

describe("An attempt's time", () => {
  it('does not count the wait for Accept as work, in any of the sums', async () => {
    const project = new Project({ agent: ({ work, write }) => void (work(), write('README.md', 'Wider\n')) });
    await project.addAndRun([writer('a')]);
    const { cost } = await project.do('accept', 'a');
    const unit = await project.do('show', 'a');
    const [attempt] = unit.history;
    assert.deepEqual(kindsOf(attempt), ['baton', 'agent', 'baton', 'waiting', 'baton']);
    const { agent, baton } = timeIn(attempt.spans);
    assert.deepEqual([cost.ms, unit.cost.ms, attempt.cost.ms], Array(3).fill(agent + baton));
  });

  it("ends the agent's time when the agent ended, though its runner was dead by then", async () => {
    const project = new Project({ agent: async ({ work, gate }) => void (await gate('a'), work()) });
    await project.add([writer('a')]);
    const run = project.startRun();
    await project.reached('a');
    run.child.kill('SIGKILL');
    await run;
    const orphan = await project.do('show', 'a');
    assert.deepEqual([orphan.working_since, kindsOf(orphan.history[0])], [undefined, ['baton', 'waiting']]);

    project.open('a');
    const exit = path.join(project.home, 'data', project.id, 'attempts/1/exit.json');
    await until(() => fs.existsSync(exit));
    await project.run();
    const [{ spans }] = (await project.do('show', 'a')).history;
    assert.equal(spans.find(({ kind }) => kind === 'waiting').from, Math.round(fs.statSync(exit).mtimeMs));
  });

  it('counts the time in which the machine slept as waiting', async () => {
    const project = new Project({ agent: async ({ work, gate }) => void (await gate('a'), work()) });
    const slept = path.join(project.folder, 'slept');
    const clock = path.join(project.folder, 'clock.cjs');
    const hourIfSlept = `(require('fs').existsSync(${JSON.stringify(slept)}) ? ${HOUR_MS} : 0)`;
    fs.writeFileSync(clock, `const { now } = Date; Date.now = () => now() + ${hourIfSlept};`);
    project.env.NODE_OPTIONS = `--require ${JSON.stringify(clock)}`;
    await project.add([writer('a')]);
    const run = project.startRun();
    await project.reached('a');
    await until(() => fs.readFileSync(project.journal, 'utf8').includes('agent_started'));
    fs.writeFileSync(slept, '');
    await until(() => fs.readFileSync(project.journal, 'utf8').includes('"sleep"'));
    project.open('a');
    await run;
    const [attempt] = (await project.do('show', 'a')).history;
    assert.deepEqual(kindsOf(attempt), ['baton', 'agent', 'waiting', 'agent', 'baton']);
    assert.deepEqual([timeIn(attempt.spans).waiting >= HOUR_MS, attempt.cost.ms < HOUR_MS], [true, true]);
  });
});

describe('An aborted workflow', () => {
  it('still counts the units that it left undone', async () => {
    const project = new Project();
    await project.add(['a', 'b', 'c', 'dropped'].map((id) => writer(id)));
    await project.do('cancel', 'dropped');
    await project.run('--unit', 'a');
    assert.deepEqual((await project.do('abort')).progress, { done: 1, total: 3 });
  });
});
