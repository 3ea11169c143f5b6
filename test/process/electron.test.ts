// `npm run check:electron` does the same on a real Electron.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { performInOwnProcess } from '../../src/actions/own-process';
import { createEngine } from '../../src/runner/engine';
import { wantsRunner } from '../../src/workflow/state';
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
    await project.do('approve', '--yes', ...project.agentFlags);
    await performInOwnProcess(engine, 'run', { id, background: true });
    await until(() => !wantsRunner(engine.store.journal(id).read()));
    assert.deepEqual(standings(await project.do('status')), { a: 'done/proved' });
  });
});

describe('in an editor that is built on VS Code', () => {
  it('activates without the language model API, or without its part for MCP', () => {
    const script = path.join(__dirname, '../support/editor-fork.cjs');
    const options = { env: new Project().env, encoding: 'utf8' };
    for (const lm of ['null', '{}']) assert.equal(execFileSync(process.execPath, [script, lm], options), 'activated\n');
  });
});
