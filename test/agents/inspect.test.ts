import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { latestStep } from '../../src/agents/activity';
import { PROGRAMS } from '../../src/agents/catalog';
import { lacksWindowsSandbox } from '../../src/agents/codex/setup';
import { commandStems } from '../../src/agents/common/allowed-commands';
import { crash, retryTime } from '../../src/agents/common/faults';
import { ADAPTERS } from '../../src/agents/registry';
import { bundledBubblewraps, inspectHost } from '../../src/agents/inspect';
import { agentRequest, runAgent } from '../support/agents';
import { scratch } from '../support/scratch';
import { startScriptedModel } from '../support/scripted-model';

const CODEX = path.resolve(__dirname, '../../node_modules/.bin/codex');

describe('inspecting a host', () => {
  let model;
  before(async () => (model = await startScriptedModel(() => [{ say: 'Hello.' }])));
  after(() => model.close());

  const withConfig = (change) => {
    const config = fs.readFileSync(path.join(model.env.CODEX_HOME, 'config.toml'), 'utf8');
    return { env: { ...model.env, CODEX_HOME: scratch({ 'config.toml': change(config) }) } };
  };

  function folderWithScript(name, script) {
    const folder = scratch({ [name]: `#!/bin/sh\n${script}` });
    fs.chmodSync(path.join(folder, name), 0o755);
    return folder;
  }

  it('names a wrong path and the settings that give it, and takes no other program instead', async () => {
    const { problem, program } = await inspectHost('copilot', { configuredPath: '/no/such/copilot', env: model.env });
    assert.match(problem, /\/no\/such\/copilot.*baton\.copilotPath.*BATON_COPILOT_PATH.*programs\.copilot/);
    assert.equal(program, undefined);
  });

  it('says what a broken program printed', async () => {
    const broken = path.join(folderWithScript('codex', 'echo missing library >&2; exit 1'), 'codex');
    const { problem } = await inspectHost('codex', {
      configuredPath: CODEX,
      env: { ...model.env, BATON_CODEX_PATH: broken },
    });
    assert.match(problem, /does not run as Codex \(missing library\)/);
  });

  for (const [host, version] of [
    ['codex', '0.99.0'],
    ['copilot', '1.0.83'],
    ['claude', '2.0.300'],
  ]) {
    it(`refuses ${host} ${version}, with the command that updates it`, async () => {
      const configuredPath = path.join(folderWithScript(host, `echo ${version}`), host);
      const { problem } = await inspectHost(host, { configuredPath, env: { ...model.env, BATON_CLAUDE_PATH: '' } });
      const { oldestVersion, npmPackage } = PROGRAMS[host];
      assert.ok(
        problem.includes(
          `${version} is too old: Baton needs ${oldestVersion} or later. Update it with "npm install -g ${npmPackage}@latest"`,
        ),
        problem,
      );
    });
  }

  it('finds and runs an npm installation from an editor with a bare PATH', async () => {
    const HOME = scratch({ '.npm-global/bin/other': '' });
    fs.symlinkSync(CODEX, path.join(HOME, '.npm-global/bin/codex'));
    const env = { ...model.env, HOME, PATH: scratch() };
    const report = await inspectHost('codex', { env });
    assert.deepEqual([report.problem, report.program], [undefined, path.join(HOME, '.npm-global/bin/codex')]);
    assert.equal((await runAgent(agentRequest({ host: 'codex', report, env }))).message, 'Hello.');
    assert.equal(
      (await inspectHost('codex', { env, configuredPath: '"~/.npm-global/bin/codex"' })).program,
      report.program,
    );
  });

  it('finds the bubblewrap that comes with Codex', () => {
    const found = bundledBubblewraps(model.env, {}).map((file) => path.basename(file));
    assert.deepEqual(found, process.platform === 'linux' ? ['bwrap'] : []);
    assert.deepEqual(bundledBubblewraps(model.env, { codex: '/no/such/codex' }), []);
  });

  it('tells a signed-out user how to sign in', async () => {
    const options = withConfig((config) => `${config}requires_openai_auth = true\n`);
    const { signedIn, problem } = await inspectHost('codex', options);
    assert.deepEqual([signedIn, problem], [false, 'Codex is not signed in. Run "codex login" in a terminal.']);
  });

  it('reports a mistake in the settings of Codex', async () => {
    assert.match(
      (
        await inspectHost(
          'codex',
          withConfig((config) => `${config}[unclosed`),
        )
      ).problem,
      /config\.toml/,
    );
  });

  it('refuses Codex where its sandbox cannot start', async function () {
    if (process.platform !== 'linux') this.skip();
    const script = 'test "$1" = --help && echo --argv0 --perms --as-pid-1 && exit; echo no namespaces >&2; exit 1';
    const env = { ...model.env, PATH: folderWithScript('bwrap', script) + path.delimiter + model.env.PATH };
    const report = await inspectHost('codex', { env });
    assert.match(report.problem, /sandbox does not work here.*no namespaces/);
    await assert.rejects(runAgent(agentRequest({ host: 'codex', report, env })), /sandbox does not work/);
  });
});

describe('reading what hosts say', () => {
  it('finds the programs in approved commands', () => {
    const stems = commandStems(`CI=1 npm run lint 2>&1 | tail && ! ./check.sh "a; rm b" && (cd api; git diff)`);
    assert.deepEqual(stems, ['npm run', 'tail', './check.sh', 'cd', 'git diff']);
    for (const [command, stem] of [
      ['npm -w api test -- --grep x', 'npm -w api test'],
      ['npm --silent --prefix=web run lint', 'npm --silent --prefix=web run'],
      ['git -C "my app" diff --exit-code', 'git -C "my app" diff'],
      ['.\\gradlew.bat test', '.\\gradlew.bat'],
      ['.venv\\Scripts\\python -m pytest', '.venv\\Scripts\\python'],
      ['npm --version', undefined],
      ['$RUNNER test', undefined],
    ]) {
      assert.equal(commandStems(command)[0], stem, command);
    }
  });

  it("knows when Codex's sandbox is not set up for Windows", () => {
    const lacks = (windows, platform = 'win32') => lacksWindowsSandbox({ config: { windows } }, platform);
    assert.deepEqual(
      [lacks(null), lacks({ sandbox: null }), lacks({ sandbox: 'elevated' }), lacks(null, 'linux')],
      [true, true, false, false],
    );
  });

  it("heads a crash with its exit code and its error's own line", () => {
    const stack = '/a.js:1\nboom()\n^\n\nReferenceError: boom is not defined\n    at a.js:1:1\n\nNode.js v22.1.0\n';
    assert.equal(
      crash(scratch({ 'stderr.log': stack }), 7).message,
      'The agent exited with 7: ReferenceError: boom is not defined',
    );
    assert.equal(crash(scratch(), 1, 'Working\nOut of tokens\n').message, 'The agent exited with 1: Out of tokens');
    assert.equal(crash(scratch(), 1).message, 'The agent exited with 1 and said nothing.');
  });

  it('shows as the latest step no part of a result', () => {
    const result = JSON.stringify({ confidence: 1, evidence: ['a', 'b'], findings: [{ line: 1 }] }, null, 2);
    const folder = scratch({ 'stdout.log': `[3/7] Building\n\`\`\`json\n${result}\n\`\`\`\n{"confidence":1}\n` });
    assert.equal(latestStep('command', folder), '[3/7] Building');
  });

  it('finds the time to try again', () => {
    const now = new Date(2027, 0, 2, 9).getTime();
    for (const [message, at] of [
      ['Please try again in 1m30.5s.', now + 90_500],
      ['Please try again in 20ms.', now + 20],
      ['Please wait for your limit to reset in 2 hours 5 minutes or switch models.', now + 125 * 60_000],
      ['Please wait for your limit to reset on January 5, 2027 at 3:05 PM.', new Date(2027, 0, 5, 15, 6).getTime()],
      ['Please try again later.', undefined],
    ]) {
      assert.equal(retryTime(message, now), at, message);
    }
  });

  it('knows a signed-out Copilot, which prints no event', () => {
    const folder = scratch({ 'stderr.log': 'Error: No authentication information found.\n' });
    assert.equal(ADAPTERS.copilot.transcript(folder, 1).fault.kind, 'signed_out');
  });
});
