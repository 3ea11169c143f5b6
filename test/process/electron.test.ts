// `npm run check:electron` does the same on a real Electron.
import assert from 'node:assert/strict';
import path from 'node:path';
import { actApart } from '../../src/actions/own-process';
import { createEngine } from '../../src/runner/engine';
import { dist, Project, standings, writer } from '../support/project';
import { until } from '../support/until';

const preload = path.join(__dirname, '../support/as-electron.cjs');

describe('in a desktop editor, where scripts run on Electron', () => {
  it("takes a plan to a landed change through the editor's action processes and a detached runner", async () => {
    const project = new Project({ env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
    const { id } = await project.add([
      writer('a', { proof: { positive: 'test -f a.txt -a -z "$ELECTRON_RUN_AS_NODE"' } }),
    ]);
    const engine = createEngine({ env: project.env, dist });
    await actApart(engine, 'approve', await actApart(engine, 'preview', { id, agent_command: project.agentFlags[1] }));
    await actApart(engine, 'run', { id, background: true });
    await until(() => engine.store.journal(id).read().status !== 'active');
    assert.deepEqual(standings(await project.do('status')), { a: 'done/proved' });
  });
});
