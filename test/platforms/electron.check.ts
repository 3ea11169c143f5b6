// `npm run check:electron`: the packaged extension in an extension host that runs on a real Electron, as it does in a
// desktop editor. Every process that Baton starts from there is then Electron too.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findEditor } from '../../scripts/editor/find-editor.mjs';
import { Workbench } from '../editor/workbench';
import { connect } from '../mcp/client';
import { Project, standings, writer } from '../support/project';
import { scratch } from '../support/scratch';
import { electron, unpackFromNpm } from './programs';

/** Teaches the package `ms` a new unit of time. */
async function agent({ unit, fs, folder, write, gate }) {
  write(`${folder}/agent-env.json`, JSON.stringify(process.env));
  await gate(unit);
  if (unit === 'archive') return write('assets/app.asar', `${fs.readFileSync('assets/app.asar', 'latin1')}, changed`);
  const code = fs.readFileSync('index.js', 'utf8');
  const withCase = code.replace("case 'weeks':", "case 'fortnights':\n      return n * 2 * w;\n    case 'weeks':");
  write('index.js', withCase.replace('weeks?|', 'fortnights|weeks?|'));
}

const NO_EDITOR_VARIABLES = `! env | grep -E '^(ELECTRON_|VSCODE_)' | grep -v ^VSCODE_GIT_`;
const UNITS = [
  writer('fortnights', {
    scope: ['index.js'],
    proof: { positive: `node -e "assert.equal(require('.')('3 fortnights'), 42 * 864e5)" && ${NO_EDITOR_VARIABLES}` },
  }),
  writer('archive', {
    scope: ['assets'],
    depends_on: 'fortnights',
    proof: { positive: 'grep -q changed assets/app.asar' },
  }),
];

describe('On Electron', function () {
  this.timeout(300_000);
  const project = new Project({ agent, files: { 'assets/app.asar': 'An archive' } });
  const code = new Workbench();
  const programOf = (pid) => fs.readlinkSync(`/proc/${pid}/exe`);
  const inStore = (name) => path.join(project.home, 'data', project.id, name);

  before(async () => {
    unpackFromNpm('ms@2.1.3', project.repo);
    const server = await findEditor();
    assert.equal(server.kind, 'server', 'This check needs code-server. Run it without a display.');
    const editor = { kind: 'server', cli: [electron(), server.cli.at(-1)] };
    // The built-in GitHub extension never finishes loading on this Node, so an empty one takes its place.
    const manifest = { publisher: 'vscode', name: 'github', version: '1.0.0', engines: { vscode: '*' } };
    const developmentPath = scratch({ 'package.json': JSON.stringify(manifest) });
    // Drawn on a canvas, a terminal's text could not be read.
    const settings = { 'terminal.integrated.gpuAcceleration': 'off' };
    await code.open({
      editor,
      developmentPath,
      settings,
      workspace: project.repo,
      env: { ...project.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    await code.sidebar.getByText('Say what you want done').waitFor({ timeout: 90_000 });
  });
  afterEach(function () {
    return code.tidy(this.currentTest);
  });
  after(() => code.end());

  it('adds a plan in the editor', async () => {
    project.write({ 'ms.baton.json': JSON.stringify({ title: 'More time', review_waiver: 'A test', units: UNITS }) });
    await code.command('Baton: Add Plan...');
    await code.pick('Add Plan', 'ms.baton.json');
    await code.row(/^fortnights, ready/).waitFor();
    [{ id: project.id }] = await project.json('list');
  });

  it("asks for approval in the editor's terminal, and stops that run from the editor", async () => {
    await code.command("Baton: Add 'baton' to Terminal PATH");
    await code.toast('New terminals').getByRole('button', { name: 'New Terminal' }).click();
    await code.page.locator('.terminal.xterm').getByText('project').first().waitFor();
    // As the notification closes, VS Code may give the focus back to the editor tab.
    await code.page.locator('.terminal.xterm').click();
    await code.page.keyboard.type(`baton run ${project.id} --agent-command '${project.agentFlags[1]}'\n`);
    await code.page.locator('.terminal.xterm').getByText('Approve? [y/N]').waitFor();
    await code.page.keyboard.type('y\n');
    await project.reached('fortnights');
    await code.command('Baton: Stop');
    await code.row(/^More time, paused/).waitFor();
  });

  it('runs it from the editor to a proved, landed change', async () => {
    fs.rmSync(path.join(project.folder, 'at-fortnights'));
    await code.command('Baton: Run Workflow');
    await project.reached('fortnights');
    const runner = Number.parseInt(fs.readdirSync(inStore('runner.lock'))[0]);
    const launcher = JSON.parse(fs.readFileSync(inStore('attempts/2/launcher.json'), 'utf8')).pid;
    assert.deepEqual([programOf(runner), programOf(launcher)], [electron(), electron()]);
    const agentEnv = JSON.parse(fs.readFileSync(path.join(project.folder, 'agent-env.json'), 'utf8'));
    assert.deepEqual(
      Object.keys(agentEnv).filter((name) => /^(ELECTRON|VSCODE)_/.test(name)),
      [],
    );

    project.open('fortnights', 'archive');
    await code.row(/^More time, completed/).waitFor({ timeout: 90_000 });
    assert.deepEqual(standings(await project.do('status')), { fortnights: 'done/proved', archive: 'done/proved' });
    assert.match(project.read('index.js'), /case 'fortnights'/);
    assert.equal(project.read('assets/app.asar'), 'An archive, changed');
  });

  it('takes an .asar file for a file in the extension host too', async () => {
    await code.expand(/^More time/);
    await code.row(/^archive, done · proved/).waitFor();
    project.write({ 'assets/app.asar': 'Edited since' });
    await code.row(/^archive, done · stale/).waitFor();
  });

  it('serves MCP', async () => {
    const server = await connect({
      repo: project.repo,
      node: electron(),
      env: { ...project.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    try {
      assert.equal(programOf(server.pid), electron());
      assert.match(await server.text('list'), /More time/);
    } finally {
      await server.client.close();
    }
  });
});
