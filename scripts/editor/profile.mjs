// A throw-away editor profile, so that nothing touches the developer's own settings and extensions.
import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from '../lib/project.mjs';

// No welcome pages and no requests to the network.
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.enableExperiments': false,
  'workbench.colorTheme': 'Dark Modern',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'git.openRepositoryInParentFolders': 'never',
  'remote.autoForwardPorts': false,
};

// An editor's terminal sets these, and they would send the new editor to that window or override its password.
const INHERITED = /^(VSCODE_|CODE_SERVER_|(ELECTRON_RUN_AS_NODE|PORT|PASSWORD|HASHED_PASSWORD)$)/;

/**
 * Returns the `args` and `env` that start the editor on a new profile, with these settings and packages.
 * Its window runs the commands in `opening` when it opens.
 */
export async function createProfile(
  editor,
  { vsix = [], settings = {}, env = {}, opening = [], inherited = process.env },
) {
  // A short name, because the editor puts a socket in here and macOS limits its path to 103 bytes.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'code-'));
  const kept = Object.entries(inherited).filter(([name]) => !INHERITED.test(name));
  const profile = {
    folder,
    args: [`--user-data-dir=${folder}`, `--extensions-dir=${path.join(folder, 'extensions')}`, '--disable-telemetry'],
    env: { ...Object.fromEntries(kept), ...env },
    password: randomBytes(12).toString('hex'),
    remove: () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
  fs.mkdirSync(path.join(folder, 'User'));
  fs.writeFileSync(path.join(folder, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  if (opening.length > 0) {
    // A new profile takes up the extensions that it finds in its folder.
    fs.cpSync(path.join(root, 'scripts/editor/opener'), path.join(folder, 'extensions/opener'), { recursive: true });
    profile.env.OPENING_COMMANDS = opening.join(' ');
  }

  if (editor.kind === 'server') {
    const config = path.join(folder, 'config.yaml');
    // Given a plain password, code-server runs Argon2 for every request, which takes most of a window's start-up.
    // This password is random, so a quick hash keeps it as safe.
    const hash = createHash('sha256').update(profile.password).digest('hex');
    fs.writeFileSync(config, `auth: password\nhashed-password: "${hash}"\n`);
    profile.args.push(`--config=${config}`, '--disable-update-check');
    Object.assign(profile.env, { EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: folder });
  }

  const installs = [vsix].flat().flatMap((file) => ['--install-extension', path.resolve(file)]);
  try {
    const [program, ...args] = [...editor.cli, ...profile.args, ...installs];
    if (installs.length > 0) await promisify(execFile)(program, args, { env: { ...profile.env, ...editor.cliEnv } });
  } catch (error) {
    profile.remove();
    throw error;
  }
  return profile;
}
