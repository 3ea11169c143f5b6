// Runs Mocha files inside a real extension host, where they can import `vscode`.
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { findEditor } from '../../scripts/editor/find-editor.mjs';
import { launchEditor, root, testProfile } from './editor';
import { until } from './until';

const SUITE_LIMIT_MS = 300_000;

async function bundle(files, outdir) {
  const main = path.join(__dirname, 'editor-host-main.ts');
  await build({
    entryPoints: [main, ...files],
    entryNames: '[name]',
    outdir,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    loader: { '.md': 'text' },
  });
  return [main, ...files].map((file) => path.join(outdir, `${path.parse(file).name}.js`));
}

async function runOnDesktop(editor, options) {
  const profile = await testProfile(editor, options);
  // runTests lays its environment over ours, so what the profile left out has to be unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  try {
    await runTests({
      vscodeExecutablePath: editor.executable,
      extensionDevelopmentPath: options.developmentPath,
      extensionTestsPath: options.testsPath,
      extensionTestsEnv: { ...unset, ...profile.env },
      launchArgs: [options.workspace, ...profile.args],
    });
  } finally {
    profile.remove();
  }
}

function hasDied(pid) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

async function runOnServer(options, readReport) {
  const { close } = await launchEditor(options);
  try {
    await until(() => readReport().some(({ ended, pid }) => ended || (pid && hasDied(pid))), SUITE_LIMIT_MS);
  } finally {
    await close();
  }
}

async function runInHost({ files, developmentPath = root, ...options }) {
  // VS Code gives `require('vscode')` an extension's identity by the path of the file that asks.
  fs.mkdirSync(path.join(developmentPath, 'out'), { recursive: true });
  const folder = fs.mkdtempSync(path.join(developmentPath, 'out/host-'));
  const report = path.join(folder, 'report.jsonl');
  fs.writeFileSync(report, '');
  const readReport = () =>
    fs
      .readFileSync(report, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  try {
    const [testsPath, ...bundles] = await bundle(files, folder);
    const suite = { mochaUrl: pathToFileURL(require.resolve('mocha')).href, files: bundles, report };
    const env = { ...options.env, BATON_HOST_SUITE: JSON.stringify(suite) };
    const launch = { ...options, developmentPath, testsPath, env };
    const editor = await findEditor();
    await (editor.kind === 'desktop' ? runOnDesktop(editor, launch) : runOnServer(launch, readReport));
    return readReport();
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function hostFiles() {
  const folder = path.join(root, 'test/editor/host');
  return fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.host.ts'))
    .map((name) => path.join(folder, name));
}

/**
 * Declares a suite that runs in one extension host, and reports each of its tests as a test of this run.
 * `setUp` returns the options of `launchEditor`. `developmentPath` defaults to this project as last built, and `files`
 * to all of test/editor/host/*.host.ts. VS Code refuses modal dialogs in this mode: test those with `launchEditor`.
 */
export function describeInHost(title, setUp) {
  describe(title, function () {
    let report;

    before('run the suite in the extension host', async function () {
      this.timeout(SUITE_LIMIT_MS + 120_000);
      const options = await setUp();
      report = await runInHost({ ...options, files: options.files ?? hostFiles() });
      for (const result of report.filter((entry) => entry.title)) {
        const replay = completion.clone();
        replay.title = result.title;
        replay.pending = Boolean(result.skipped);
        replay.fn = () => {
          if (result.failure) throw Object.assign(new Error(result.failure), { stack: '' });
        };
        this.test.parent.addTest(replay);
      }
    });

    // VS Code reports success when the extension host dies half-way, so only the report can tell.
    const completion = it('runs its tests to the end', () => {
      assert.ok(report.at(-1)?.ended, 'The extension host stopped before the suite ended.');
      assert.ok(
        report.some((entry) => entry.title),
        'The suite has no tests.',
      );
    });
  });
}
