import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { observeAtRest } from '../../src/actions/look/staleness';
import { Store } from '../../src/store/store';
import { workflowView } from '../../src/view/workflow-view';
import { Project, writer } from '../support/project';

const ENDINGS = { completed: 'test -f a.txt', stopped: 'false' };

describe('The end of a run', () => {
  for (const [ending, positive] of Object.entries(ENDINGS)) {
    const plan = (project) => project.add([writer('a', { proof: { positive } })], { limits: { max_attempts: 1 } });

    it(`goes from active to ${ending} in one step, whenever another process looks`, async () => {
      const project = new Project();
      await plan(project);
      const SEEN = path.join(project.folder, 'seen');
      const NODE_OPTIONS = `--require ${JSON.stringify(path.join(__dirname, 'watch-each-step.cjs'))}`;
      await project.start(['run', project.id, '--yes', ...project.agentFlags], { env: { NODE_OPTIONS, SEEN } });

      const seen = fs.readFileSync(SEEN, 'utf8').trimEnd().split('\n');
      assert.deepEqual([...new Set(seen.slice(seen.indexOf('active, busy')))], ['active, busy', `${ending}, idle`]);
    });

    it(`is seen as ${ending} by a reader that read the journal just before it`, async () => {
      const project = new Project({ agent: async ({ work, gate }) => void (await gate('agent'), work()) });
      await plan(project);
      const running = project.startRun();
      await project.reached('agent');
      const store = new Store(project.env);
      const workflow = store.journal(project.id).read();
      project.open('agent');
      await running;
      assert.equal(workflowView(workflow, observeAtRest({ store }, workflow, new Set())).status, ending);
    });
  }
});
