// `npm start`: builds Baton and opens it in VS Code on a scratch copy of the example.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cliPath, hasDisplay, installDependencies, runNode, usersEnv, vsixPath } from './lib/project.mjs';

if (!installDependencies() || !runNode(['scripts/build.mjs'])) process.exit(1);

// These need node_modules, which a fresh clone has only now.
const { findEditor } = await import('./editor/find-editor.mjs');
const { createProfile } = await import('./editor/profile.mjs');
const { startCodeServer } = await import('./editor/code-server.mjs');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'baton-example-')));
const shop = path.join(folder, 'shop');
// The Codex and Copilot that the clone installs for its tests must not be taken for the user's.
const env = { ...usersEnv(), BATON_HOME: path.join(folder, 'store') };

const baton = (...args) => runNode([cliPath, ...args], { env });
const interrupted = () => Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));

async function showDesktop(editor, profile) {
  const args = [...profile.args, '--disable-workspace-trust', '--skip-welcome', '--skip-release-notes', shop];
  // Electron does not start as root with its sandbox.
  if (process.getuid?.() === 0) args.unshift('--no-sandbox');
  const window = spawn(editor.executable, args, { env: profile.env, stdio: 'ignore' });
  const closed = once(window, 'exit');
  console.log('\nVS Code is opening. Run "Baton: Run Workflow" there, and close the window when you are done.');
  void interrupted().then(() => window.kill());
  const [exitCode] = await closed;
  if (exitCode) throw new Error(`VS Code (${editor.executable}) ended with exit code ${exitCode}.`);
}

async function showServer(editor, profile) {
  const { url, ended, stop } = await startCodeServer(editor, profile, { workspace: shop });
  console.log(`\nOpen      ${url.href}\nPassword  ${profile.password}\n`);
  console.log('Run "Baton: Run Workflow" there. Press Ctrl+C here when you are done.');
  if (hasDisplay() && process.stdout.isTTY) {
    const opener = spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [url.href], {
      stdio: 'ignore',
      detached: true,
    });
    // The address is printed above, so nothing is lost where no browser opens.
    opener.on('error', () => {}).unref();
  }
  const crashed = await Promise.race([ended.then(() => true), interrupted().then(() => false)]);
  await stop();
  if (crashed) throw new Error('code-server ended unexpectedly.');
}

// A runner outlives its window, and no other window shows this scratch store, so it could go on spending unseen.
function stopWorkflows() {
  const { stdout } = spawnSync(process.execPath, [cliPath, 'list', '--json'], { env, encoding: 'utf8' });
  for (const { id, source, status } of JSON.parse(stdout)) {
    if (source === 'baton' && status === 'active') baton('stop', id);
  }
}

async function showInEditor(editor) {
  if (!runNode(['scripts/package.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] })) return false;
  if (!baton('example', shop)) return false;
  const profile = await createProfile(editor, {
    vsix: vsixPath,
    inherited: env,
    opening: ['baton.workflows.focus', 'baton.showGraph'],
  });
  try {
    await (editor.kind === 'desktop' ? showDesktop : showServer)(editor, profile);
    return true;
  } catch (error) {
    console.error(error.message);
    return false;
  } finally {
    stopWorkflows();
    profile.remove();
  }
}

const editor = await findEditor().catch((error) => {
  console.log(`${error.message}\nRunning the same workflow in this terminal instead, on the scripted agent.\n`);
});
const succeeded = editor ? await showInEditor(editor) : baton('example', shop, '--run');
if (fs.existsSync(shop)) console.log(`\nThe example stays in ${shop}`);
process.exitCode = succeeded ? 0 : 1;
