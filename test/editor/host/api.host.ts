import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
// oxlint-disable-next-line no-restricted-imports
import * as vscode from 'vscode';
import { COMMANDS } from '../../../src/editor/commands/table';
import { commandId } from '../../../src/editor/model/available';
import { writeFiles } from '../../support/scratch';
import { reader, writer } from '../../support/units';
import { until } from '../../support/until';

const { executeCommand: execute } = vscode.commands;
const extension = vscode.extensions.getExtension('baton.baton');
const repo = vscode.workspace.workspaceFolders[0].uri.fsPath;
const inRepo = (name) => vscode.Uri.file(path.join(repo, name));
const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab;
const problemsIn = (uri) => vscode.languages.getDiagnostics(uri).filter(({ source }) => source?.startsWith('Baton'));

async function baton(...args) {
  const program = [path.join(extension.extensionPath, 'dist/baton.js'), ...args, '--json'];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return JSON.parse((await promisify(execFile)(process.execPath, program, { cwd: repo, env })).stdout);
}

/** Adds a plan by its command. It is approved from the command line, since no page can be clicked here. */
async function approved(title, units) {
  writeFiles(repo, { 'plan.baton.json': JSON.stringify({ title, units, review_waiver: 'A test' }) });
  await execute('baton.addPlan', inRepo('plan.baton.json'));
  const { id } = (await baton('list')).find((each) => each.title === title);
  await baton('approve', id, '--yes', '--agent-command', process.env.TEST_AGENT);
  return id;
}

describe('Activation', () => {
  it('happens unasked, and registers each command of the manifest', async () => {
    await until(() => extension.isActive);
    const registered = new Set(await vscode.commands.getCommands());
    const { commands, menus, viewsWelcome, walkthroughs } = extension.packageJSON.contributes;
    const named = JSON.stringify([commands, menus, viewsWelcome, walkthroughs]).matchAll(
      /command(?::|":")(baton\.\w+)/g,
    );
    const ids = new Set(Array.from(named, ([, id]) => id));
    assert.ok(ids.size >= commands.length);
    const own = [...registered].filter((id) => /^baton\.\w+$/.test(id));
    assert.deepEqual(new Set(own), new Set(Object.keys(COMMANDS).map(commandId)));
    assert.deepEqual(
      [...ids].filter((id) => !registered.has(id)),
      [],
    );
  });

  it("offers the tools of Baton's MCP server", async () => {
    await until(async () => {
      await execute('workbench.mcp.startServer', '*');
      return vscode.lm.tools.some(({ name }) => /^mcp_baton.*status$/.test(name));
    });
  });
});

describe('A plan file', () => {
  const PLANS = {
    json: '{\n// Typed by hand\n"title": "Typed", "units": [\n{ "unit": "a", "goal": "A", "acceptance": "A",\n"depends_on": ["ghost"] }]}',
    yaml: 'title: Typed\nunits:\n  - unit: a\n    goal: A\n    depends_on: [ghost]\n    acceptance: A\n',
  };
  for (const [format, text] of Object.entries(PLANS)) {
    it(`in ${format} has its error on its line until that is mended, and a lens that adds it unsaved`, async () => {
      const uri = inRepo(`typed.baton.${format}`);
      fs.writeFileSync(uri.fsPath, text);
      const editor = await vscode.window.showTextDocument(uri);
      const { message, range } = await until(() => problemsIn(uri)[0]);
      assert.match(message, /ghost/);
      assert.deepEqual([range.start.line, editor.document.getText(range).includes('ghost')], [4, true]);

      await editor.edit((edit) => edit.delete(editor.document.getWordRangeAtPosition(range.start, /"?ghost"?/)));
      await until(() => problemsIn(uri).length === 0);
      const lenses = (await execute('vscode.executeCodeLensProvider', uri)).map(({ command }) => command);
      assert.deepEqual(
        lenses.map(({ command }) => command),
        ['baton.runPlan', 'baton.addPlan'],
      );
      const before = (await baton('list')).length;
      await execute(lenses[1].command, ...lenses[1].arguments);
      assert.equal((await baton('list')).length, before + 1);
    });
  }
});

describe('A run by command ids', () => {
  let id;

  it('has a log that follows the agent', async () => {
    id = await approved('Run', [writer('slow')]);
    await execute('baton.run', { id });
    await execute('baton.log', { id, unit: 'slow' });
    const { document } = await until(() => vscode.window.activeTextEditor);
    await until(() => document.getText().includes('Reading the brief of slow'));
    writeFiles(process.env.HOME, { 'open-slow': '' });
    await until(() => document.getText().includes('test -f slow.txt'));
    await until(async () => (await baton('status', id)).status === 'completed');
  });

  it('shows its changes from a file system that cannot be written', async () => {
    await execute('baton.diff', { id });
    await until(() => activeTab()?.label.startsWith('Run: Landed'));
    const side = (text) =>
      vscode.workspace.textDocuments.find((each) => each.uri.scheme === 'baton-content' && each.getText() === text);
    // With VS Code's own stand-in for the side before it, a diff of many new files goes blank.
    const after = await until(() => side('') && side('slow\n'));
    await assert.rejects(async () => vscode.workspace.fs.writeFile(after.uri, Buffer.from('Changed')));
  });

  it('exports a report as an untitled document', async () => {
    await execute('baton.report', { id });
    const { document } = await until(
      () => vscode.window.activeTextEditor?.document.isUntitled && vscode.window.activeTextEditor,
    );
    assert.match(document.getText(), /^# Run\n[^]*\| slow \|.*\| proved \|/);
    await execute('workbench.action.revertAndCloseActiveEditor');
  });
});

describe('A diagnosis', () => {
  it('ends in its report, with what was found first', async () => {
    const id = await approved('Why', [reader('cause')]);
    await execute('baton.showGraph', { id });
    await execute('baton.run', { id });
    await until(() => activeTab()?.label.includes(`${id}-report.md`));
    const report = await until(() => vscode.workspace.textDocuments.find(({ uri }) => uri.path === `/${id}-report.md`));
    assert.match(report.getText(), /It says too little[^]*## Units/);
  });

  it('has its findings in Problems until they are cleared', async () => {
    const { message, severity, range } = await until(() => problemsIn(inRepo('README.md'))[0]);
    assert.deepEqual([message, severity, range.start.line], ['It says too little', vscode.DiagnosticSeverity.Error, 0]);
    await execute('baton.clearFindings');
    await until(() => problemsIn(inRepo('README.md')).length === 0);
  });
});
