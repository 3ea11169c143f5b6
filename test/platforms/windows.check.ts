// `npm run check:windows`: Baton on Node for Windows, under Wine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/lib/project.mjs';
import { TABLE_SCRIPT } from '../../src/process/tables/windows';
import { namesIn } from '../../src/store/files';
import { standings, writer } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';
import { until } from '../support/until';
import { powerShell } from './programs';
import { Wine } from './wine';

const LIMIT_MS = 150_000;

/** Starts a child that stays in its lane, says who they are, waits for the file `go`, and then does its work. */
const AGENT = `
const fs = require('node:fs');
const idle = ['-e', 'setInterval(() => {}, 1000)'];
const child = require('node:child_process').spawn(process.execPath, idle, { detached: true, stdio: 'ignore' });
child.unref();
fs.appendFileSync(__dirname + '/calls', JSON.stringify([process.pid, child.pid]) + '\\n');
const waiting = setInterval(() => {
  if (!fs.existsSync(__dirname + '/go')) return;
  clearInterval(waiting);
  fs.writeFileSync('a.txt', 'a');
  console.log('{"confidence": 0.9}');
}, 50);`;

describe('On Windows', function () {
  this.timeout(4 * LIMIT_MS);
  const wine = new Wine();
  before(() => wine.start());
  afterEach(() => fs.rmSync(wine.file('powershell-forbidden'), { force: true }));
  after(() => wine.end());

  let projects = 0;
  async function addProject(positive = `node -e "fs.accessSync('a.txt')"`) {
    const name = `case-${++projects}`;
    const folder = `${name}/my café`;
    const plan = { title: 'Test', review_waiver: 'A test', units: [writer('a', { proof: { positive } })] };
    writeFiles(wine.file(name), { 'agent.js': AGENT, 'plan.json': JSON.stringify(plan), 'my café/README.md': 'x' });
    const { id, stderr } = await wine.baton(folder, 'add', '..\\plan.json');
    assert.ok(id, stderr);
    const lease = wine.file(`store/data/${id}/runner.lock`);
    const log = wine.file(`${name}/calls`);
    const calls = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
    return {
      calls,
      run: () => wine.baton(folder, 'run', id, '--yes', '--agent-command', `node C:\\${name}\\agent.js`),
      stop: () => wine.baton(folder, 'stop', id),
      agentStarted: async () => JSON.parse(await until(() => calls()[0], LIMIT_MS)),
      letAgentFinish: () => writeFiles(wine.file(name), { go: '' }),
      runner: () => Number.parseInt(namesIn(lease)[0]),
      agentsShell: () => JSON.parse(fs.readFileSync(wine.file(`store/data/${id}/attempts/1/agent.json`), 'utf8')).pid,
      leaseTo: ({ pid, started }) =>
        fs.mkdirSync(`${lease}/${pid}_${Buffer.from(started).toString('hex')}_1`, { recursive: true }),
      file: (file) => wine.file(`${folder}/${file}`),
    };
  }

  it('runs the example, with fewer than ten starts of PowerShell', async () => {
    fs.writeFileSync(wine.file('powershell-starts'), '');
    const { status, progress, code, stderr } = await wine.baton('', 'example', 'C:\\the shop', '--run');
    assert.deepEqual([status, progress.done, code], ['completed', progress.total, 0], stderr);
    assert.equal((await wine.node('the shop', ['--test', 'test/commands.test.js'])).code, 0);
    const starts = fs.statSync(wine.file('powershell-starts')).size;
    console.log(`      PowerShell started ${starts} times`);
    assert.ok(starts < 10);
  });

  it("runs the manual's first plan", async () => {
    const manual = fs.readFileSync(path.join(root, 'docs/getting-started.md'), 'utf8');
    writeFiles(wine.file('hello'), { 'hello.baton.yaml': /```yaml\n(title: Say hello[^`]*)/.exec(manual)[1] });
    const agent = /--agent-command "(.*)"/.exec(manual)[1];
    const run = await wine.baton('hello', 'run', 'hello.baton.yaml', '--yes', '--agent-command', agent);
    assert.deepEqual(standings(run), { greeting: 'done/proved' }, run.stderr);
  });

  it('refuses a proof that cmd.exe would misread, before any agent is called', async () => {
    const project = await addProject(`node -e 'process.exit(1)'`);
    const { code, error } = await project.run();
    assert.match(error, /Write it like this: node -e "process.exit\(1\)"/);
    assert.deepEqual([code, project.calls()], [2, []]);
  });

  it('stops an agent and its detached child', async () => {
    const project = await addProject();
    const running = project.run();
    const pids = await project.agentStarted();
    assert.deepEqual(await wine.living(pids), pids);
    assert.equal((await project.stop()).code, 0);
    assert.equal((await running).status, 'paused');
    assert.deepEqual(await wine.living(pids), []);
  });

  // Wine's taskkill does not end a whole tree, so this can ask only about the process that Baton started.
  it('stops an agent command if PowerShell is forbidden', async () => {
    fs.writeFileSync(wine.file('powershell-forbidden'), '');
    const project = await addProject();
    const running = project.run();
    await project.agentStarted();
    const shell = project.agentsShell();
    assert.equal((await project.stop()).code, 0);
    assert.equal((await running).status, 'paused');
    assert.deepEqual(await wine.living([shell]), []);
  });

  for (const powerShellIs of ['there', 'forbidden']) {
    it(`takes over the agent of a killed runner, and finishes although its lane is held, if PowerShell is ${powerShellIs}`, async () => {
      if (powerShellIs === 'forbidden') fs.writeFileSync(wine.file('powershell-forbidden'), '');
      const project = await addProject();
      const running = project.run();
      await project.agentStarted();
      const killed = project.runner();
      assert.match((await project.run()).stderr, /already running/);
      await wine.node('', ['-e', `process.kill(${killed})`]);
      await running;

      const resuming = project.run();
      await until(() => project.runner() && project.runner() !== killed, LIMIT_MS);
      project.letAgentFinish();
      const resumed = await resuming;
      assert.deepEqual([resumed.code, standings(resumed)], [0, { a: 'done/proved' }], resumed.stderr);
      assert.deepEqual([project.calls().length, fs.existsSync(project.file('a.txt'))], [1, true]);
    });
  }

  it("does not take a stranger who has a dead runner's pid for that runner", async () => {
    const project = await addProject();
    const stranger = wine.node('', [
      '-e',
      `fs.writeFileSync('stranger', '' + process.pid); setInterval(() => {}, 1000)`,
    ]);
    const pid = Number(
      await until(() => fs.existsSync(wine.file('stranger')) && fs.readFileSync(wine.file('stranger'), 'utf8')),
    );
    project.leaseTo({ pid, started: String(Date.now() - 3_600_000) });
    project.letAgentFinish();
    assert.equal((await project.run()).status, 'completed');
    assert.deepEqual(await wine.living([pid]), [pid]);
    await wine.node('', ['-e', `process.kill(${pid})`]);
    await stranger;
  });
});

describe("Baton's query of the process table", () => {
  it('works in Constrained Language Mode', function () {
    this.timeout(4 * LIMIT_MS);
    // Only Windows has this command. What it returns here is made before the language is constrained.
    const script = `
      $row = [pscustomobject]@{ ProcessId = 8; ParentProcessId = 4; CreationDate = [datetime]'2026-07-01T12:00:00.250Z' }
      function Get-CimInstance { $row }
      $ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'
      Invoke-Expression ('$ExecutionContext.SessionState.LanguageMode; ' + $env:QUERY)`;
    const env = {
      HOME: scratch(),
      QUERY: TABLE_SCRIPT,
      TZ: 'Asia/Kolkata',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      DOTNET_ROOT: path.join(powerShell(), '../../lib/dotnet'),
      PATH: `${path.dirname(powerShell())}:${process.env.PATH}`,
    };
    const printed = execFileSync(powerShell(), ['-NoProfile', '-Command', script], { env, encoding: 'utf8' });
    assert.equal(printed, `ConstrainedLanguage\n8 4 ${Date.parse('2026-07-01T12:00:00.250Z')}\n`);
  });
});
