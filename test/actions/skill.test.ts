import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { chat } from '../mcp/hosts';
import { WASM_FILES } from '../../src/probes/syntax/parsers';
import { dist, Project, standings, treeOf, writer } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';
import { startScriptedModel } from '../support/scripted-model';

const skillOf = ({ env }) => path.join(env.HOME, '.agents', 'skills', 'baton');

describe('The skill', () => {
  it('is installed, replaced and uninstalled, and nothing else is touched', async () => {
    const project = new Project();
    writeFiles(project.env.HOME, { '.agents/skills/other/SKILL.md': 'Other', '.codex/config.toml': '' });
    const before = treeOf(project.env.HOME);
    const folder = skillOf(project);
    const { stdout } = await project.baton('skill', 'install');
    assert.ok(stdout.includes(`${version} in ${folder}`), stdout);

    const installed = treeOf(folder);
    for (const file of WASM_FILES) assert.ok(installed[path.join('scripts', file)], file);
    writeFiles(folder, { 'scripts/old.js': '', 'package.json': '{"version":"0.0.1","name":"baton-skill"}' });
    const again = execFileSync(
      process.execPath,
      [path.join(folder, 'scripts/baton.js'), 'skill', 'install', '--json'],
      { env: project.env },
    );
    assert.deepEqual(JSON.parse(again), { path: folder, version, replaced: '0.0.1' });
    assert.deepEqual(treeOf(folder), installed);

    assert.equal((await project.json('skill', 'uninstall')).removed, true);
    assert.equal((await project.json('skill', 'uninstall')).removed, false);
    assert.deepEqual(treeOf(project.env.HOME), before);
  });

  it("leaves alone another's skill of the same name, and a link", async () => {
    const [theirs, linked] = [new Project(), new Project()];
    writeFiles(skillOf(theirs), { 'SKILL.md': '---\nname: baton\n---\nRelay races', 'package.json': '{' });
    fs.mkdirSync(path.dirname(skillOf(linked)), { recursive: true });
    fs.symlinkSync(linked.repo, skillOf(linked), 'junction');
    for (const project of [theirs, linked]) {
      const before = treeOf(project.env.HOME);
      for (const command of ['install', 'uninstall']) {
        const { code, stderr } = await project.baton('skill', command);
        assert.equal(code, 1);
        assert.match(stderr, /is left as it is/);
      }
      assert.deepEqual(treeOf(project.env.HOME), before);
    }
  });

  it('takes the plan in its own text to completed, after the copy that installed it is gone', () => {
    const project = new Project({ files: { 'package.json': '{}' } });
    writeFiles(project.env.HOME, { 'package.json': '{ "type": "module" }' });
    const source = scratch();
    fs.cpSync(dist, source, { recursive: true });
    execFileSync(process.execPath, [path.join(source, 'baton.js'), 'skill', 'install'], { env: project.env });
    fs.rmSync(source, { recursive: true });

    const options = {
      cwd: project.repo,
      env: { ...project.env, PATH: path.dirname(process.execPath) },
      encoding: 'utf8',
    };
    const agent = (words, input?) =>
      spawnSync(process.execPath, [path.join(skillOf(project), 'scripts/agent.js'), ...words], { ...options, input });
    const [, plan] = /```json\n(.*?)```/s.exec(fs.readFileSync(path.join(skillOf(project), 'SKILL.md'), 'utf8'));
    const { id, ask_user } = JSON.parse(agent(['add_plan', '--text', '-'], plan).stdout);
    const refused = [
      ['approve', '--id', id],
      ['claim', '--id', id, '--yes'],
      ['claim', '--id', id],
    ];
    assert.deepEqual(
      refused.map((words) => agent(words).status),
      [2, 2, 1],
    );

    const [approval] = /node ".*" approve \w+ --inline/.exec(ask_user);
    assert.equal(spawnSync(`${approval} --yes`, { ...options, shell: true }).status, 0);
    project.id = id;
    let status;
    for (let next; (next = JSON.parse(agent(['next', '--id', id]).stdout)).unit;) {
      assert.equal(agent(['claim', '--id', id]).status, 0);
      if (next.unit === 'store') {
        project.write({ 'src/searches/store.js': '', 'test/searches.test.js': "require('../src/searches/store.js');" });
      }
      ({ status } = JSON.parse(agent(['finish', '--id', id, '--summary', 'Done']).stdout));
    }
    assert.equal(status, 'completed');
    assert.equal(JSON.parse(agent(['status', '--id', id, '--wait_s', '1']).stdout).proofs.proved, 1);
  });

  for (const host of ['codex', 'copilot']) {
    it(`is found by the real ${host}, which completes a workflow with it`, async () => {
      let steps;
      const model = await startScriptedModel(() => steps);
      try {
        // With COPILOT_HOME set, Copilot does not look in ~/.agents.
        const project = new Project({ env: { ...model.env, COPILOT_HOME: undefined } });
        const flags =
          host === 'codex' ? [] : ['--allow-tool=shell(node)', '--allow-tool=write', '--add-dir', skillOf(project)];
        const turn = (script, prompt) => (
          (steps = script),
          chat(host, { cwd: project.repo, env: project.env, prompt, flags })
        );
        await project.baton('skill', 'install');
        const { id } = await project.add([writer('a')]);
        await project.do('approve', '--inline', '--yes');
        const script = path.join(skillOf(project), 'scripts', 'agent.js');
        const [claim, finish] = ['claim', 'finish'].map((tool) => ({ run: `node ${script} ${tool} --id ${id}` }));

        if (host === 'codex') {
          await turn([claim], 'Try it in the sandbox');
          assert.match(model.calls.at(-1).outputs[0], /ask the user to let this command run outside it/);
          // What Codex saves when the user allows a prefix for good.
          const rule = `prefix_rule(pattern=${JSON.stringify(['node', script])}, decision="allow")\n`;
          writeFiles(model.env.CODEX_HOME, { 'rules/default.rules': rule });
        }
        const load = host === 'copilot' ? [{ tool: 'skill', args: { skill: 'baton' } }] : [];
        await turn([...load, claim, { write: { 'a.txt': 'a\n' } }, finish], '$baton go on');
        assert.match(
          JSON.stringify(model.requests.at(-1)),
          /Coordinate a coding task with Baton.*Only the user approves/s,
        );
        const ended = await project.do('status');
        assert.deepEqual(
          [ended.status, standings(ended)],
          ['completed', { a: 'done/proved' }],
          model.calls.at(-1).outputs.join('\n'),
        );
      } finally {
        await model.close();
      }
    });
  }
});
