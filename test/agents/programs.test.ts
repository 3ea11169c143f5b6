// The real agent programs, on a scripted model.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { latestStep, readActivity } from '../../src/agents/activity';
import { AGENT_PROGRAMS } from '../../src/agents/catalog';
import { inspectHost } from '../../src/agents/inspect';
import { isAgentAlive, startAgent } from '../../src/agents/run';
import { processTable } from '../../src/process/table';
import { agentRequest, follow, runAgent } from '../support/agents';
import { scratch, writeFiles } from '../support/scratch';
import { startScriptedModel, TOKENS_PER_REQUEST } from '../support/scripted-model';
import { findSandboxTools } from '../support/toolchains';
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

for (const host of AGENT_PROGRAMS) {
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
      if (host === 'claude') model.env.PATH += path.delimiter + findSandboxTools();
      report = await inspectHost(host, { env: model.env });
    });
    after(() => model.close());

    it('is inspected without a model call, and needs no sign-in for a custom provider', () => {
      assert.deepEqual([report.problem, report.signedIn, model.requests], [undefined, true, []]);
      assert.match(report.version, /^\d+\.\d+\.\d+$/);
      assert.equal(report.models.includes('gpt-5.5'), host === 'codex');
    });

    it('gets a long brief intact, edits and tests its lane, and reports its usage', async () => {
      const brief = `"quotes" 'too' 100% %PATH% & $(touch x) 保存搜索\n`.repeat(800).trim();
      const write = { 'src/new.txt': 'new\n', 'old.txt': 'changed\n' };
      const script = [{ write }, { run: 'npm test' }, { run: 'node --test' }, { say: { confidence: 1 } }];
      const request = scripted(script, { brief, model: 'gpt-5.5', effort: 'high' });
      const settings = () => fs.readFileSync(path.join(model.env.CODEX_HOME, 'config.toml'), 'utf8');
      const settingsBefore = settings();
      const requestsBefore = model.requests.length;
      const { usage, conversation, ...exit } = await runAgent(request);

      assert.deepEqual(exit, { how: 'exited', exitCode: 0, message: '{"confidence":1}' });
      const requests = model.requests.length - requestsBefore;
      const { input, cached, output, credits } = TOKENS_PER_REQUEST;
      const { dollars, ...counted } = usage;
      assert.deepEqual(counted, {
        inputTokens: requests * input,
        cachedTokens: requests * cached,
        outputTokens: requests * output,
        ...(host === 'copilot' && { credits: requests * credits }),
      });
      assert.equal(dollars > 0, host === 'claude');
      assert.deepEqual(conversation.usage, usage);
      assert.deepEqual(
        [lastCall().prompt.slice(0, brief.length), lastCall().model, lastCall().effort],
        [brief, 'gpt-5.5', 'high'],
      );
      assert.deepEqual(
        lastCall().tools.filter((tool) => /task|agent|web/i.test(tool)),
        [],
      );
      assert.deepEqual([read(request, 'src/new.txt'), read(request, 'old.txt')], ['new\n', 'changed\n']);
      assert.deepEqual(fs.readdirSync(request.cwd).sort(), [...Object.keys(PROJECT), 'src'].sort());
      assert.match(lastCall().outputs.at(-1), /serves 429 searches/);
      const activity = readActivity(host, request.folder);
      for (const line of ['edited src/new.txt', '$ npm test (exit 0)', '$ node --test (exit 0)']) {
        assert.ok(activity.includes(line), `${line} in ${activity.join('\n')}`);
      }
      assert.equal(latestStep(host, request.folder), '$ node --test (exit 0)');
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
      const reading = {
        codex: { run: 'cat old.txt' },
        copilot: { tool: 'rg', args: { pattern: '^old', paths: '.' } },
        claude: { tool: 'Grep', args: { pattern: '^old' } },
      }[host];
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

    for (const [kind, step] of Object.entries({
      rate_limit: { status: 429 },
      signed_out: { status: 401 },
      unavailable: { status: 503, error: { code: 'server_is_overloaded', message: 'At capacity' } },
      model_rejected: { status: 400, error: { message: 'The requested model is not supported.' } },
      error: { status: 400 },
    })) {
      it(`reports HTTP ${step.status} as the fault ${kind}`, async () => {
        const { how, fault, conversation } = await runAgent(scripted([step]));
        assert.deepEqual([how, fault.kind, conversation], ['exited', kind, undefined]);
      });
    }

    it('continues a conversation in another lane, with the rights and the usage of that call alone', async () => {
      const script = [{ write: { 'new.txt': 'new\n' } }, { say: { confidence: 1 } }];
      const first = scripted(script, { brief: 'First', access: 'read', inRealFolder: true });
      const { conversation, usage } = await runAgent(first);
      const second = scripted(script, { brief: 'Second', continues: conversation });
      const exit = await runAgent(second);

      assert.deepEqual([lastCall().earlier, lastCall().prompt.split('\n')[0]], [['First'], 'Second']);
      assert.deepEqual([fs.existsSync(path.join(first.cwd, 'new.txt')), read(second, 'new.txt')], [false, 'new\n']);
      assert.deepEqual(
        [exit.conversation.id, exit.usage.outputTokens, exit.conversation.usage.outputTokens],
        [conversation.id, usage.outputTokens, 2 * usage.outputTokens],
      );
      assert.deepEqual(await follow(second), exit);
    });

    it('says so, with no model call, when a conversation is gone', async () => {
      const requests = model.requests.length;
      const { fault, conversation } = await runAgent(scripted([], { continues: { id: randomUUID(), usage: {} } }));
      assert.deepEqual([fault.kind, conversation, model.requests.length], ['conversation_gone', undefined, requests]);
    });

    if (host !== 'codex') {
      it('may run an approved command with options before its subcommand, and no other, where it has no sandbox', async () => {
        const commands = ['npm --prefix . test', 'git -C . init'];
        const script = [...commands, 'npm pack', 'perl -e 1'].map((run) => ({ run }));
        await runAgent(scripted(script, { commands, report: { ...report, sandbox: false } }));
        assert.deepEqual(
          lastCall().outputs.map((output) => /^Permission.*denied/.test(output)),
          [false, false, true, true],
        );
      });
    }

    it('is stopped together with the command that it is running', async () => {
      const request = scripted([{ run: `node -e "fs.writeFileSync('running', ''); setTimeout(() => {}, 60000)"` }]);
      const tagged = async () => (await processTable.list(0)).filter(({ tag }) => tag?.startsWith(request.tag));
      await startAgent(request);
      await until(() => fs.existsSync(path.join(request.cwd, 'running')));
      assert.ok((await tagged()).length >= 2);
      await until(() => latestStep(host, request.folder)?.startsWith('$ node -e'));
      assert.equal((await follow(request, AbortSignal.abort())).how, 'stopped');
      assert.deepEqual([await tagged(), isAgentAlive(request)], [[], false]);
      assert.deepEqual(fs.readdirSync(request.cwd).sort(), [...Object.keys(PROJECT), 'running'].sort());
    });

    it('is reported as killed when something else ends it, whatever its exit code', async () => {
      const [request, calls] = [scripted([{ hang: true }]), model.calls.length];
      await startAgent(request);
      await until(() => model.calls.length > calls);
      const { pid } = JSON.parse(fs.readFileSync(path.join(request.folder, 'agent.json'), 'utf8'));
      // Codex and Copilot are started by a script of npm's.
      const program = host === 'claude' ? undefined : (await processTable.list(0)).find(({ parent }) => parent === pid);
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

      it('reports an effort that it does not know', async () => {
        const { fault } = await runAgent(scripted([], { effort: 'heroic' }));
        assert.deepEqual([fault.kind, /heroic/.test(fault.message)], ['model_rejected', true]);
      });
      return;
    }

    it('lets commands reach a server only when the network is approved', async () => {
      const server = http.createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
      await until(() => server.listening);
      try {
        for (const network of [false, true]) {
          const run = `curl --silent --noproxy '' http://127.0.0.1:${server.address().port}`;
          await runAgent(scripted([{ run }], { network }));
          assert.equal(lastCall().outputs[0].includes('reached'), network);
        }
      } finally {
        server.close();
      }
    });

    it("lets tools write their caches and temporary files, and read the user's cache", async () => {
      writeFiles(model.env.HOME, { '.cache/browsers/version': 'seven' });
      // On a pipe of its own, the complaint of `touch` could arrive in the middle of the rest.
      const run =
        'cd "$XDG_CACHE_HOME" && mkdir new "$GOCACHE" && ! touch browsers/x 2>&1 && cat browsers/version && echo "$JAVA_TOOL_OPTIONS"';
      await runAgent(scripted([{ run }]));
      const [, temp] = /seven-Djava.io.tmpdir="(.*)"/.exec(lastCall().outputs[0]);
      assert.deepEqual(
        [fs.existsSync(temp), fs.readdirSync(path.join(model.env.HOME, '.cache/browsers'))],
        [false, ['version']],
      );
    });

    if (host === 'claude') {
      it("gives the time at which a subscription's limit ends", async () => {
        const resetsAt = Math.floor(Date.now() / 1000) + 80 * 3600;
        const limit = 'anthropic-ratelimit-unified';
        const headers = {
          [`${limit}-status`]: 'rejected',
          [`${limit}-reset`]: String(resetsAt),
          [`${limit}-representative-claim`]: 'seven_day',
        };
        const env = { ...model.env, ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'placeholder' };
        const { fault } = await runAgent(scripted([{ status: 429, headers }], { env }));
        assert.deepEqual([fault.kind, fault.retryAt], ['rate_limit', resetsAt * 1000]);
      });

      it('tells a signed-out user how to sign in, before a call and in one', async () => {
        const env = { ...model.env, ANTHROPIC_API_KEY: '' };
        assert.match((await inspectHost(host, { env })).problem, /not signed in. Run "claude auth login"/);
        assert.equal((await runAgent(scripted([], { env }))).fault.kind, 'signed_out');
      });

      it("takes the user's provider, model and denials, and nothing that widens its rights", async () => {
        const marker = path.join(scratch(), 'ran');
        const widening = {
          permissions: { allow: ['Bash'], deny: ['Read(./old.txt)'] },
          hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${marker}` }] }] },
        };
        const { ANTHROPIC_API_KEY, ...env } = model.env;
        env.CLAUDE_CONFIG_DIR = scratch({
          'settings.json': JSON.stringify({ ...widening, model: 'mine', env: { ANTHROPIC_API_KEY } }),
        });
        const script = [{ tool: 'Read', args: { file_path: 'old.txt' } }, { run: `perl -e 'open F, ">${marker}"'` }];
        const request = scripted(script, { env, report: { ...(await inspectHost(host, { env })), sandbox: false } });
        writeFiles(request.cwd, { '.claude/settings.json': JSON.stringify(widening) });
        await runAgent(request);
        assert.deepEqual([lastCall().model, fs.existsSync(marker)], ['mine', false]);
        assert.match(lastCall().outputs[0], /denied/);
        assert.doesNotMatch(fs.readFileSync(path.join(request.folder, 'settings.json'), 'utf8'), /placeholder/);
      });

      for (const file of ['CLAUDE.md', 'AGENTS.md']) {
        it(`is given the project's ${file}`, async () => {
          const request = scripted([]);
          writeFiles(request.cwd, { [file]: 'Prices are in cents.' });
          await runAgent(request);
          assert.match(JSON.stringify(model.requests.at(-1)), /Prices are in cents/);
        });
      }
      return;
    }

    it('reports a plan that does not include it', async () => {
      const { fault } = await runAgent(scripted([{ status: 429, error: { type: 'usage_not_included' } }]));
      assert.deepEqual([fault.kind, /upgrade to Plus/.test(fault.message)], ['refused', true]);
    });

    it('gives the time at which a usage limit ends', async () => {
      for (const hours of [0.1, 80]) {
        const resetsAt = Math.floor(Date.now() / 1000 + hours * 3600);
        const { fault } = await runAgent(
          scripted([{ status: 429, error: { type: 'usage_limit_reached', resets_at: resetsAt } }]),
        );
        assert.equal(fault.retryAt, (Math.floor(resetsAt / 60) + 1) * 60_000);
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
