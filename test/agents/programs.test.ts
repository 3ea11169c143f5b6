// The real Codex and Copilot programs, on a scripted model.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { latestStep, readActivity } from '../../src/agents/activity';
import { inspectHost } from '../../src/agents/inspect';
import { isAgentAlive, startAgent } from '../../src/agents/run';
import { processTable } from '../../src/process/table';
import { agentRequest, follow, runAgent } from '../support/agents';
import { scratch, writeFiles } from '../support/scratch';
import { startScriptedModel, TOKENS_PER_REQUEST } from '../support/scripted-model';
import { until } from '../support/until';

const PROJECT = {
  'package.json': '{ "scripts": { "test": "node --test" } }',
  'old.txt': 'old\n',
  'shop.test.js': `require('node:test')('serves 429 searches', (_, done) => {
    require('node:child_process').execSync('true');
    require('node:fs').mkdtempSync(require('node:os').tmpdir() + '/shop');
    const server = require('node:http').createServer().listen(0, '127.0.0.1', () => server.close(done));
  });`,
};

for (const host of ['codex', 'copilot']) {
  describe(`the real ${host}`, () => {
    let model, report, steps;
    const lastCall = () => model.calls.at(-1);
    const read = (request, file) => fs.readFileSync(path.join(request.cwd, file), 'utf8');

    function scripted(script, changes = {}) {
      steps = script;
      const cwd = writeFiles(path.join(scratch(), 'my lane (1), 保存'), PROJECT);
      return agentRequest({ host, report, env: model.env, cwd, commands: ['npm test'], ...changes });
    }

    before(async () => {
      model = await startScriptedModel(() => steps);
      report = await inspectHost(host, { env: model.env });
    });
    after(() => model.close());

    it('is inspected without a model call, and needs no sign-in for a custom provider', () => {
      assert.deepEqual([report.problem, report.signedIn, model.requests], [undefined, true, []]);
      assert.match(report.version, /^\d+\.\d+\.\d+$/);
      assert.ok(report.models.includes('gpt-5.5'));
    });

    it('gets a long brief intact, edits and tests its lane, and reports its usage', async () => {
      const brief = `"quotes" 'too' 100% %PATH% & $(touch x) 保存搜索\n`.repeat(800).trim();
      const write = { 'src/new.txt': 'new\n', 'old.txt': 'changed\n' };
      const script = [{ write }, { run: 'npm test' }, { run: 'node --test' }, { say: { confidence: 1 } }];
      const request = scripted(script, { brief, model: 'gpt-5.5', effort: 'high' });
      const settings = () => fs.readFileSync(path.join(model.env.CODEX_HOME, 'config.toml'), 'utf8');
      const settingsBefore = settings();
      const { usage, ...exit } = await runAgent(request);

      assert.deepEqual(exit, { how: 'exited', exitCode: 0, message: '{"confidence":1}' });
      assert.deepEqual(
        [usage.inputTokens, usage.outputTokens],
        [4 * TOKENS_PER_REQUEST.input, 4 * TOKENS_PER_REQUEST.output],
      );
      assert.equal(usage.premiumRequests, host === 'copilot' ? 0 : undefined);
      assert.deepEqual([lastCall().prompt, lastCall().model, lastCall().effort], [brief, 'gpt-5.5', 'high']);
      assert.deepEqual(
        lastCall().tools.filter((tool) => /task|agent|web/.test(tool)),
        [],
      );
      assert.deepEqual([read(request, 'src/new.txt'), read(request, 'old.txt')], ['new\n', 'changed\n']);
      assert.deepEqual(fs.readdirSync(request.cwd).sort(), [...Object.keys(PROJECT), 'src'].sort());
      assert.match(lastCall().outputs[2], /serves 429 searches/);
      const activity = readActivity(host, request.folder);
      for (const line of ['edited src/new.txt', '$ npm test (exit 0)', '$ node --test (exit 0)']) {
        assert.ok(activity.includes(line), `${line} in ${activity.join('\n')}`);
      }
      assert.equal(latestStep(host, request.folder), '{"confidence":1}');
      assert.equal(settings(), settingsBefore);
    });

    it('cannot write outside its lane, whatever the environment allows', async () => {
      const outside = scratch({ 'mine.txt': 'mine' });
      const script = [
        { write: { [path.join(outside, 'a.txt')]: 'x' } },
        { write: { 'link/b.txt': 'x' } },
        { run: `echo x > ${outside}/c.txt` },
        { run: `rm ${outside}/mine.txt` },
        { run: 'rm link/mine.txt' },
        { run: 'mv old.txt moved.txt' },
      ];
      const changes = {
        env: { ...model.env, COPILOT_ALLOW_ALL: 'true' },
        model: host === 'codex' ? 'gpt-6.2-sol' : undefined,
      };
      const request = scripted(script, changes);
      fs.symlinkSync(outside, path.join(request.cwd, 'link'));
      await runAgent(request);
      assert.deepEqual([fs.readdirSync(outside), read(request, 'moved.txt')], [['mine.txt'], 'old\n']);
    });

    it('cannot change the real folder as a reader', async () => {
      const reading = host === 'codex' ? { run: 'cat old.txt' } : { tool: 'rg', args: { pattern: '^old', paths: '.' } };
      const script = [reading, { write: { 'new.txt': 'x' } }, { run: `node -e "fs.rmSync('old.txt')"` }];
      const request = scripted(script, { access: 'read', inRealFolder: true, commands: ['node --test'] });
      assert.equal((await runAgent(request)).message, 'Done.');
      assert.match(lastCall().outputs[0], /old/);
      assert.deepEqual(fs.readdirSync(request.cwd).sort(), Object.keys(PROJECT).sort());
    });

    it('may run the approved tests as a reader in a lane, but not edit', async () => {
      const request = scripted([{ run: 'npm test' }, { run: 'touch new.txt' }], { access: 'read', webSearch: true });
      await runAgent(request);
      assert.match(lastCall().outputs[0], /pass 1/);
      assert.equal(fs.existsSync(path.join(request.cwd, 'new.txt')), false);
    });

    for (const [status, kind] of [
      [429, 'rate_limit'],
      [401, 'signed_out'],
      [400, 'error'],
    ]) {
      it(`reports HTTP ${status} as the fault ${kind}`, async () => {
        const calls = model.calls.length;
        const { how, fault } = await runAgent(scripted([{ status }]));
        assert.deepEqual([how, fault.kind, model.calls.length], ['exited', kind, calls + 1]);
      });
    }

    it('is stopped together with the command that it is running', async () => {
      const request = scripted([{ run: `node -e "fs.writeFileSync('running', ''); setTimeout(() => {}, 60000)"` }]);
      const tagged = () => processTable.list(0).filter(({ tag }) => tag?.startsWith(request.tag));
      await startAgent(request);
      await until(() => fs.existsSync(path.join(request.cwd, 'running')));
      assert.ok(tagged().length >= 3);
      assert.match(await until(() => latestStep(host, request.folder)), /^\$ node -e/);
      assert.equal((await follow(request, AbortSignal.abort())).how, 'stopped');
      assert.deepEqual([tagged(), isAgentAlive(request)], [[], false]);
    });

    it('is reported as killed when something else ends it, whatever its exit code', async () => {
      const [request, calls] = [scripted([{ hang: true }]), model.calls.length];
      await startAgent(request);
      await until(() => model.calls.length > calls);
      const { pid } = JSON.parse(fs.readFileSync(path.join(request.folder, 'agent.json'), 'utf8'));
      const program = processTable.list(0).find(({ parent }) => parent === pid);
      process.kill(program?.pid ?? pid, 'SIGTERM');
      const { how, fault } = await follow(request);
      assert.deepEqual([how, fault], ['killed', undefined]);
    });

    if (host === 'copilot') {
      it('writes with the tools that a Claude model is given', async () => {
        const request = scripted([{ write: { 'src/new.txt': 'new\n' } }], { model: 'claude-sonnet-5', network: true });
        await runAgent(request);
        assert.equal(read(request, 'src/new.txt'), 'new\n');
      });

      it('says why it would not start', async () => {
        assert.match((await runAgent(scripted([], { effort: 'heroic' }))).fault.message, /heroic/);
      });
      return;
    }

    it('gives the time at which a usage limit ends', async () => {
      for (const hours of [0.1, 80]) {
        const resetsAt = Math.floor(Date.now() / 1000 + hours * 3600);
        const { fault } = await runAgent(
          scripted([{ status: 429, error: { type: 'usage_limit_reached', resets_at: resetsAt } }]),
        );
        assert.equal(fault.retryAt, (Math.floor(resetsAt / 60) + 1) * 60_000);
      }
    });

    it('lets commands reach a server only when the network is approved', async () => {
      const server = http.createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
      await until(() => server.listening);
      try {
        for (const network of [false, true]) {
          const run = `node -e "fetch('http://127.0.0.1:${server.address().port}').then((r) => r.text()).then(console.log)"`;
          await runAgent(scripted([{ run }], { network }));
          assert.equal(lastCall().outputs[0].includes('reached'), network);
        }
      } finally {
        server.close();
      }
    });

    it("does not start the user's MCP servers, which would run outside the sandbox", async () => {
      const marker = path.join(scratch(), 'started');
      const config = fs.readFileSync(path.join(model.env.CODEX_HOME, 'config.toml'), 'utf8');
      const server = `[mcp_servers.my-server]\ncommand = "touch"\nargs = [${JSON.stringify(marker)}]`;
      const env = { ...model.env, CODEX_HOME: scratch({ 'config.toml': config + server }) };
      const { message } = await runAgent(
        scripted([{ run: 'sleep 0.3' }], { env, report: await inspectHost(host, { env }) }),
      );
      assert.deepEqual([message, fs.existsSync(marker)], ['Done.', false]);
    });
  });
}
