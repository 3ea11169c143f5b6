// Whole runs on the real agent programs, with a scripted model.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { AGENT_PROGRAMS } from '../../src/agents/catalog';
import { Project, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { startScriptedModel, TOKENS_PER_REQUEST, unitIn } from '../support/scripted-model';
import { findSandboxTools } from '../support/toolchains';

const resultOf = (changes = {}) => ({ say: { confidence: 1, ...changes } });

describe("A unit's conversation", () => {
  let model;
  afterEach(() => model.close());

  for (const host of AGENT_PROGRAMS) {
    it(`goes on through a retry and another host's review on ${host}, and each call is charged once`, async () => {
      const reviewer = AGENT_PROGRAMS.at(AGENT_PROGRAMS.indexOf(host) - 1);
      const defect = { kind: 'defect', path: 'a.txt', line: 1, text: 'It is misspelt' };
      const scripts = [
        [{ write: { 'a.txt': 'wrong\n' } }, resultOf()],
        [{ write: { 'a.txt': 'right, but misspelt\n' } }, resultOf()],
        [resultOf({ findings: [defect] })],
        [{ write: { 'a.txt': 'right\n' } }, { run: 'grep -c right a.txt' }, resultOf()],
        [resultOf()],
      ];
      model = await startScriptedModel((call) => scripts[model.calls.indexOf(call)]);
      // So that Claude Code's own sandbox is at work too.
      const project = new Project({
        files: { 'a.txt': 'old\n' },
        env: { ...model.env, PATH: model.env.PATH + path.delimiter + findSandboxTools() },
      });
      writeFiles(project.home, { 'config.json': JSON.stringify({ roles: { code_reviewer: reviewer } }) });
      await project.add([writer('a', { agent: host, proof: { positive: 'grep -q right a.txt' } })], { review: true });
      const run = await project.do('run', '--yes');

      assert.equal(run.status, 'completed', run.stderr);
      assert.equal(project.read('a.txt'), 'right\n');
      assert.deepEqual(
        model.calls.map((call) => [call.host, ...call.earlier.map(unitIn), unitIn(call.prompt)].join(' ')),
        [`${host} a`, `${host} a a`, `${reviewer} review`, `${host} a a a-fix`, `${reviewer} review-2`],
      );
      assert.match(model.calls[3].outputs.at(-1), /^1$/m);
      assert.deepEqual(fs.readdirSync(project.repo).sort(), ['README.md', 'a.txt']);
      const { input, cached, output } = TOKENS_PER_REQUEST;
      const requests = model.requests.length;
      assert.deepEqual(
        [run.cost.tokens, run.cost.cachedTokens],
        [requests * (input - cached + output), requests * cached],
      );
    });
  }

  it('goes on with a follow-up, and not after an undo', async () => {
    model = await startScriptedModel(() => [{ write: { 'a.txt': `${model.calls.length}\n` } }, resultOf()]);
    const project = new Project({ env: model.env });
    await project.add([writer('a')]);
    await project.do('run', '--yes', '--agent', 'codex');
    await project.do('undo', 'a');
    await project.do('retry', 'a');
    await project.do('run', '--yes');
    await project.do('follow-up', 'Count on', '--unit', 'a', '--yes');
    assert.deepEqual(
      model.calls.map(({ earlier }) => earlier.length),
      [0, 0, 1],
    );
  });

  it('takes a note, and begins anew at no attempt once it is gone', async () => {
    model = await startScriptedModel(({ prompt }) => [
      ...(prompt.includes('Use a.txt') ? [{ write: { 'a.txt': 'a\n' } }] : []),
      resultOf(),
    ]);
    const project = new Project({ env: model.env });
    await project.add([writer('a')], { limits: { max_attempts: 1 } });
    await project.do('run', '--yes', '--agent', 'codex');
    await project.do('retry', 'a', '--note', 'Think harder');
    await project.do('resume');
    fs.rmSync(path.join(model.env.CODEX_HOME, 'sessions'), { recursive: true });
    await project.do('retry', 'a', '--note', 'Use a.txt');
    const run = await project.do('resume');
    assert.deepEqual(
      [run.status, run.cost.calls, model.calls.map(({ earlier }) => earlier.length)],
      ['completed', 3, [0, 1, 0]],
    );
  });
});
