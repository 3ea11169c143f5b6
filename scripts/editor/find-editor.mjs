// Finds or fetches a VS Code for `npm start` and the tests.
//
// An editor is `{ kind, cli, cliEnv }`, where `cli` is the command that takes `--install-extension`.
// Kind `desktop` also has the `executable` that opens a window; kind `server` is code-server, which `cli` starts.
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { cache, installFromConda } from '../lib/conda.mjs';
import { hasDisplay, manifest, readJson } from '../lib/project.mjs';

const CODE_SERVER_VERSION = '4.114.0';
const DESKTOP_VERSION = '1.114.0';
const OLDEST_VERSION = manifest.engines.vscode.replace('^', '');

const condaPrefix = path.join(cache, `code-server-${CODE_SERVER_VERSION}`);

const onPath = (name) => which.sync(name, { nothrow: true });
const firstExisting = (files) => files.find((file) => fs.existsSync(file));
const isRecent = (version) => version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) >= 0;

/** The desktop editor whose executable lies in this folder, if there is one and it can run the extension. */
function desktopIn(folder) {
  const names = { darwin: ['Code', 'Electron'], win32: ['Code.exe'] }[process.platform] ?? ['code'];
  const executable = firstExisting(names.map((name) => path.join(folder, name)));
  if (!executable) return undefined;
  // Windows builds may keep their resources one level down, in a folder named after the commit.
  const apps = ['resources', '../Resources', ...fs.readdirSync(folder).map((name) => `${name}/resources`)];
  const script = firstExisting(apps.map((resources) => path.join(folder, resources, 'app/out/cli.js')));
  if (!script || !isRecent(readJson(path.join(script, '../../package.json')).version)) return undefined;
  return { kind: 'desktop', executable, cli: [executable, script], cliEnv: { ELECTRON_RUN_AS_NODE: '1' } };
}

function installedDesktop() {
  if (!hasDisplay()) return undefined;
  const launcher = onPath('code');
  const installation = launcher && path.join(fs.realpathSync(launcher), '../..');
  return [
    ...(installation ? [installation, path.join(installation, '../../MacOS')] : []),
    '/usr/share/code',
    '/snap/code/current/usr/share/code',
    '/Applications/Visual Studio Code.app/Contents/MacOS',
  ]
    .map(desktopIn)
    .find(Boolean);
}

// conda-forge's launcher takes whichever `node` is on PATH and splits its arguments at spaces, so it is not used.
function condaServerIn(prefix) {
  const cli = [path.join(prefix, 'bin/node'), path.join(prefix, 'share/code-server/out/node/entry.js')];
  return cli.every((file) => fs.existsSync(file)) ? { kind: 'server', cli } : undefined;
}

function installedServer() {
  const launcher = onPath('code-server');
  if (!launcher) return undefined;
  const server = condaServerIn(path.join(launcher, '../..')) ?? { kind: 'server', cli: [launcher] };
  const [program, ...args] = server.cli;
  const { stdout } = spawnSync(program, [...args, '--version'], { encoding: 'utf8' });
  const version = /with Code (\S+)/.exec(stdout ?? '')?.[1];
  return version && isRecent(version) ? server : undefined;
}

function condaServer() {
  const installed = installFromConda(condaPrefix, [`code-server=${CODE_SERVER_VERSION}`]);
  return installed ? condaServerIn(condaPrefix) : undefined;
}

async function downloadedDesktop() {
  if (!hasDisplay()) return undefined;
  try {
    fs.mkdirSync(cache, { recursive: true });
    // The limit is on silence, not on the whole download.
    const executable = await downloadAndUnzipVSCode({ version: DESKTOP_VERSION, cachePath: cache, timeout: 5000 });
    return desktopIn(path.dirname(executable));
  } catch (error) {
    console.warn(`VS Code could not be downloaded: ${error.message}`);
    return undefined;
  }
}

/** The first editor to be had, cheapest source first. Without any, the error names what to install. */
export async function findEditor() {
  const editor = installedDesktop() ?? installedServer() ?? condaServer() ?? (await downloadedDesktop());
  if (editor) return editor;
  const wanted = hasDisplay() ? `VS Code ${OLDEST_VERSION} or later` : `code-server ${CODE_SERVER_VERSION} or later`;
  throw new Error(`No editor was found. Install ${wanted} and put it on PATH.`);
}
