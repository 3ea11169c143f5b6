// The user acts while another command of theirs is still under way, or was cut off.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isRunnerAlive } from '../../src/store/lease';
import { tryLock } from '../../src/store/lock';
import { Store } from '../../src/store/store';
import { Project, reader, standings, writer } from '../support/project';
import { until } from '../support/until';

const gatedAgent = async ({ unit, work, gate }) => (await gate(unit), work());
const addUnit = (project, unit) => project.start(['add-unit', project.id, '-'], { input: JSON.stringify(unit) });
const hasStatus = (project, status) => until(async () => (await project.do('status')).status === status);

describe('Meanwhile', () => {
  it('a second workflow keeps out of a folder that holds interrupted work in place', async () => {
    const project = new Project({ agent: gatedAgent });
    const { id: second } = await project.add([writer('z')]);
    await project.add([writer('a')]);
    const killed = project.startRun('--in-place');
    await project.reached('a');
    killed.child.kill('SIGKILL');
    project.open('a', 'z');
    await until(() => project.has('a.txt'));

    const runSecond = () => project.json('run', second, '--yes', '--in-place', ...project.agentFlags);
    const waiting = await runSecond();
    assert.deepEqual([waiting.status, project.called], ['stopped', ['a']]);
    assert.match(waiting.reason, new RegExp(`waits for unit a of workflow ${project.id}, which was interrupted`));
    assert.deepEqual((await project.do('resume')).by.a.files_changed, ['a.txt']);
    assert.deepEqual((await runSecond()).by.z.files_changed, ['z.txt']);
  });

  it('a slow prove does not overwrite the failure that an undo has found since', async () => {
    const project = new Project();
    const slowOnce = `if rm "${project.folder}/be-slow"; then ${project.gateCommand('proof')}; fi`;
    await project.addAndRun(
      [
        writer('lib', { priority: 1 }),
        writer('app', { proof: { positive: `test -f app.txt -a -f lib.txt && ${slowOnce}` } }),
      ],
      { limits: { max_parallel: 1 } },
    );
    fs.writeFileSync(path.join(project.folder, 'be-slow'), '');
    const proving = project.do('prove');
    await project.reached('proof');
    await project.do('undo', 'lib');
    await project.do('cancel', 'lib');
    project.open('proof');
    await proving;
    const after = await project.do('status');
    assert.deepEqual([after.status, standings(after).app], ['stopped', 'done/failed']);
  });

  it('a runner that has begun is seen by one who read the workflow when it was completed', async () => {
    const project = new Project({ agent: gatedAgent });
    project.open('a');
    await project.addAndRun([writer('a')]);
    const store = new Store(project.env);
    const completed = store.journal(project.id).read();
    await addUnit(project, writer('b'));
    const running = project.startRun();
    await project.reached('b');
    const isSeen = isRunnerAlive({ store }, completed);
    project.open('b');
    await running;
    assert.ok(isSeen);
  });

  (process.platform === 'win32' ? it.skip : it)(
    'Ctrl-C in a run that is only cleaning up leaves the next run alone',
    async () => {
      const project = new Project({ agent: gatedAgent });
      await project.add([reader('first')]);
      const first = project.startRun();
      await project.reached('first');
      // The clean-up waits for this lock.
      const [folder] = fs.readdirSync(path.join(project.home, 'projects'));
      const claims = tryLock(path.join(project.home, 'projects', folder, 'claims.lock'));
      project.open('first');
      await hasStatus(project, 'completed');

      await addUnit(project, writer('next'));
      const next = project.run();
      await hasStatus(project, 'active');
      first.child.kill('SIGINT');
      claims.release();
      await first;
      project.open('next');
      assert.equal((await next).status, 'completed');
    },
  );
});
