import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { dist, Project, standings, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { startScriptedModel } from '../support/scripted-model';
import { until } from '../support/until';
import { chat } from './hosts';

const server = { command: process.execPath, args: [path.join(dist, 'baton.js'), 'mcp'] };

const HOSTS = {
  codex: {
    register: (env) => {
      const table = `[mcp_servers.baton]\ncommand = ${JSON.stringify(server.command)}\nargs = ${JSON.stringify(server.args)}\nenv_vars = ["BATON_HOME"]\ndefault_tools_approval_mode = "approve"\n`;
      fs.appendFileSync(path.join(env.CODEX_HOME, 'config.toml'), table);
    },
    step: (tool, args) => ({ tool, namespace: 'mcp__baton', args }),
    flags: [],
  },
  copilot: {
    register: (env) =>
      writeFiles(env.COPILOT_HOME, { 'mcp-config.json': JSON.stringify({ mcpServers: { baton: server } }) }),
    step: (tool, args) => ({ tool: `baton-${tool}`, args }),
    flags: ['--allow-tool=baton', '--allow-tool=write'],
  },
};

for (const [host, { register, step, flags }] of Object.entries(HOSTS)) {
  describe(`The real ${host}, with the MCP server`, () => {
    let model, steps;
    before(async () => {
      model = await startScriptedModel(() => steps);
      register(model.env);
    });
    after(() => model.close());

    it('starts a run that goes on after it has exited', async () => {
      const project = new Project({
        env: model.env,
        agent: async ({ gate, work }) => void (await gate('agent'), work()),
      });
      const { id } = await project.add([writer('a')]);
      await project.do('approve', '--yes', ...project.agentFlags);
      steps = [step('run', { id })];
      await chat(host, { cwd: project.repo, env: project.env, flags });
      await project.reached('agent');
      assert.equal((await project.do('status')).busy, true);
      project.open('agent');
      await until(async () => (await project.do('status')).status === 'completed');
    });

    it('adds a plan, is refused until the user approves, then completes it', async () => {
      const project = new Project({ env: model.env });
      const turn = async (script, prompt) => {
        steps = script;
        await chat(host, { cwd: project.repo, env: project.env, flags, prompt });
        return model.calls.at(-1).outputs;
      };

      const text = JSON.stringify({ title: 'Test', units: [writer('a')], review_waiver: 'A test' });
      const [added] = await turn([step('add_plan', { text })], 'Plan it');
      assert.match(added, /Only the user can approve/);
      const [{ id }] = await project.json('list');
      project.id = id;
      assert.match((await turn([step('claim', { id })], 'Start'))[0], /has not been approved/);

      await project.do('approve', '--inline', '--yes');
      const [brief] = await turn(
        [step('claim', { id }), { write: { 'a.txt': 'a\n' } }, step('finish', { id })],
        'Approved',
      );
      assert.match(brief, /Goal: Write a/);
      const ended = await project.do('status');
      assert.deepEqual([ended.status, standings(ended)], ['completed', { a: 'done/proved' }]);
    });
  });
}
