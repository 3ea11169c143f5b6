import assert from 'node:assert/strict';
import * as toml from 'smol-toml';
import { codexAgentFile } from '../../src/agents/codex/agent-file';
import { copilotAgentFile } from '../../src/agents/copilot/agent-file';
import { isGeneratedAgentFile, readAgentFile } from '../../src/formats/agent-files';
import { readFrontMatter } from '../../src/formats/front-matter';
import { readSkill } from '../../src/formats/skill';
import { InputError } from '../../src/workflow/errors';
import { lines } from './support';

describe('Agent files', () => {
  const instructions = 'Read """closely""" in C:\\src.\n\n---\n\tThen report.';
  const agent = {
    role: 'code_reviewer',
    description: 'Reviews: all',
    instructions,
    writes: false,
    model: 'm',
    effort: 'high',
  };

  it('give only a role and its text, by name or by file stem', () => {
    const codex = lines(
      'name = "Code-Reviewer"',
      'developer_instructions = "Be strict"',
      '[mcp_servers.x]',
      'command = "x"',
    );
    assert.deepEqual(readAgentFile(`\uFEFF${codex}`, 'a.toml'), { role: 'code_reviewer', instructions: 'Be strict' });
    const copilot = '---\r\nname: Our scout\r\ntools: [edit]\r\n---\r\nLook first\r\n';
    assert.deepEqual(readAgentFile(copilot, 'agents\\researcher.agent.md'), {
      role: 'explorer',
      instructions: 'Look first',
    });
    assert.equal(readAgentFile(copilot, 'scout.agent.md'), undefined);
  });

  it('are refused with their line when broken', () => {
    const placed = (error) => error instanceof InputError && /^explorer[.\w]+:2:/.test(error.message);
    assert.throws(() => readAgentFile('name = "a"\nmodel = ', 'explorer.toml'), placed);
    assert.throws(() => readAgentFile('---\nname: a: b\n---\nText', 'explorer.agent.md'), placed);
  });

  it('are written for Codex with the text intact', () => {
    assert.deepEqual(
      { ...toml.parse(codexAgentFile(agent)) },
      {
        name: 'code_reviewer',
        description: 'Reviews: all',
        model: 'm',
        model_reasoning_effort: 'high',
        sandbox_mode: 'read-only',
        developer_instructions: `${instructions}\n`,
      },
    );
  });

  it('are written for Copilot with editing tools only for a writer', () => {
    const { header, body } = readFrontMatter(copilotAgentFile(agent), 'a');
    const tools = ['read/readFile', 'search/codebase', 'search/textSearch'];
    assert.deepEqual(
      [header, body],
      [{ name: 'code_reviewer', description: 'Reviews: all', tools, model: 'm' }, instructions],
    );
    assert.match(copilotAgentFile({ ...agent, writes: true }), /edit\/editFiles/);
  });

  it("count as Baton's until someone edits them", () => {
    for (const [text, file] of [
      [codexAgentFile(agent), 'a.toml'],
      [copilotAgentFile(agent), 'a.agent.md'],
    ]) {
      const edited = text.replace('Then report', 'Then sing');
      assert.deepEqual([text, text.replaceAll('\n', '\r\n'), edited, ''].map(isGeneratedAgentFile), [
        true,
        true,
        false,
        false,
      ]);
      assert.equal(readAgentFile(text, file), undefined);
      assert.match(readAgentFile(edited, file).instructions, /Then sing/);
    }
  });
});

describe('A skill', () => {
  it('has the name and description of its header', () => {
    const text = lines('---', 'name: release', 'description: |', '  Cuts a', '  release', '---', '# Steps');
    assert.deepEqual(readSkill(text, 'folder'), { name: 'release', description: 'Cuts a release' });
  });

  it("has its folder's name when the header is broken or absent", () => {
    for (const text of ['---\nname: [\n---\n', '---\nname: a', '# Steps'])
      assert.equal(readSkill(text, 'folder').name, 'folder');
  });
});
