import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as toml from 'smol-toml';
import { readFrontMatter } from '../../src/formats/front-matter';
import { ROLE_DEFINITIONS } from '../../src/playbook/role-text';
import { ROLES } from '../../src/workflow/roles';
import { chat } from '../mcp/hosts';
import { Project, treeOf } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';
import { startScriptedModel } from '../support/scripted-model';
import { until } from '../support/until';

const configure = (project, profiles) => writeFiles(project.home, { 'config.json': JSON.stringify({ profiles }) });

describe('Exported agent files', () => {
  it("hold each role's own text, and each host's model for the role's tier", async () => {
    const project = new Project();
    configure(project, {
      opus: { codex_model: 'big-x', copilot_model: 'big-p', effort: 'high', copilot_multiplier: 3 },
      standard: { default_model: 'usual' },
    });
    const { written, skipped } = await project.json('export-agents');
    assert.deepEqual([written.length, skipped], [10, []]);

    const models = ROLES.map((role) => {
      const codex = toml.parse(project.read(`.codex/agents/${role}.toml`));
      const { header, body } = readFrontMatter(project.read(`.github/agents/${role}.agent.md`), role);
      const { instructions } = ROLE_DEFINITIONS[role];
      assert.deepEqual([codex.developer_instructions.trim(), body], [instructions, instructions]);
      const writes = role === 'implementer';
      assert.deepEqual([codex.sandbox_mode !== 'read-only', header.tools.includes('edit/editFiles')], [writes, writes]);
      return [codex.model, header.model].map(String).join(' ');
    });
    assert.deepEqual(models, ['usual usual', 'big-x big-p', 'usual usual', 'big-x big-p', 'usual usual']);
    assert.doesNotMatch(written.map((file) => project.read(file)).join(), /multiplier|hand-?off/i);
  });

  it('replace only the files that Baton wrote and nobody edited', async () => {
    const project = new Project();
    await project.json('export-agents', '--copilot-folder', '.copilot/agents');
    const kept = {
      '.codex/agents/explorer.toml': 'name = "explorer"\n',
      '.copilot/agents/implementer.agent.md': `${project.read('.copilot/agents/implementer.agent.md')}- And mine.\n`,
    };
    project.write(kept);
    configure(project, { standard: { default_model: 'newer' } });
    const { skipped } = await project.json('export-agents', '--copilot-folder', '.copilot/agents');
    assert.deepEqual(Object.fromEntries(skipped.map(({ file }) => [file, project.read(file)])), kept);
    assert.match(project.read('.codex/agents/implementer.toml'), /newer/);
    assert.equal(project.has('.github'), false);
  });

  it('are never written through a link', async () => {
    const project = new Project({ files: { '.github/agents/mine.agent.md': '' } });
    const elsewhere = scratch();
    fs.symlinkSync(elsewhere, path.join(project.repo, '.codex'), 'junction');
    fs.symlinkSync(path.join(elsewhere, 'absent'), path.join(project.repo, '.github/agents/explorer.agent.md'));
    const { written, skipped } = await project.json('export-agents');
    assert.deepEqual([written.length, treeOf(elsewhere)], [4, {}]);
    assert.deepEqual([...new Set(skipped.map(({ reason }) => reason))], ['.codex is a link.', 'It is a link.']);
  });

  describe('in the real hosts', () => {
    let model, project, steps;
    before(async () => {
      model = await startScriptedModel(({ prompt }) => (prompt === 'Delegate' ? steps : []));
      project = new Project({ env: model.env });
      configure(project, { deep: { codex_model: 'gpt-5.5', copilot_model: 'gpt-5.4', effort: 'high' } });
      await project.json('export-agents');
    });
    after(() => model.close());

    it("give Codex's sub-agents their text and effort", async () => {
      const trust = `[projects.${JSON.stringify(project.repo)}]\ntrust_level = "trusted"\n`;
      fs.appendFileSync(path.join(model.env.CODEX_HOME, 'config.toml'), trust);
      const spawns = ROLES.map((role) => ({
        tool: 'spawn_agent',
        namespace: 'multi_agent_v1',
        args: { agent_type: role, message: role },
      }));
      // The turn must outlast its sub-agents' first requests.
      steps = [...spawns, { run: 'until [ -f spawned ]; do sleep 0.05; done' }];
      const waiting = chat('codex', { cwd: project.repo, env: project.env, prompt: 'Delegate' });
      await until(() => model.calls.length > ROLES.length, 15_000).finally(() => project.write({ spawned: '' }));
      await waiting;
      for (const role of ROLES) {
        const request = model.requests.find(({ input }) => input.at(-1).content?.[0].text === role);
        assert.ok(JSON.stringify(request).includes(ROLE_DEFINITIONS[role].instructions.split('\n')[0]), role);
      }
      assert.equal(model.calls.find(({ prompt }) => prompt === 'code_reviewer').effort, 'high');
    });

    for (const [role, edits] of [
      ['implementer', true],
      ['code_reviewer', false],
    ]) {
      it(`give Copilot's ${role} its text and tools`, async () => {
        await chat('copilot', { cwd: project.repo, env: project.env, flags: ['--agent', role], prompt: role });
        const { tools } = model.calls.at(-1);
        assert.ok(JSON.stringify(model.requests.at(-1)).includes(ROLE_DEFINITIONS[role].instructions.split('\n')[0]));
        assert.deepEqual(
          ['view', 'apply_patch', 'bash'].map((tool) => tools.includes(tool)),
          [true, edits, edits],
          tools.join(),
        );
      });
    }
  });
});
