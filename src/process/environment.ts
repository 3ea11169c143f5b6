/** Inherited by all that a process starts, so it finds descendants that were orphaned or left their group. */
export const TAG = 'BATON_TAG';

/**
 * These are meant for the user's programs. The first could break Baton's launcher and the second slows its start, so
 * the launcher carries them under other names.
 */
const NODE_SETTINGS = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];
const held = (name: string) => `BATON_HELD_${name}`;

/**
 * What Electron and VS Code set for their own processes. A user's settings for installing Electron, such as
 * ELECTRON_MIRROR, are not among them, nor are the variables that git's password prompt needs in the editor's terminal.
 */
const EDITOR_VARIABLE = /^(ELECTRON_(RUN_AS_NODE$|NO_|ENABLE_)|CHROME_DESKTOP$|VSCODE_(?!GIT_))/;

/** The name of PATH. Windows spells it `Path`, and a copy of the environment no longer ignores case. */
export function pathKey(env: NodeJS.ProcessEnv): string {
  return 'PATH' in env ? 'PATH' : (Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH');
}

function renamed(env: NodeJS.ProcessEnv, pairs: [from: string, to: string][]): NodeJS.ProcessEnv {
  const result = { ...env };
  for (const [from, to] of pairs) {
    if (result[from] !== undefined) result[to] = result[from];
    delete result[from];
  }
  return result;
}

/** For a script of Baton's own, run by `process.execPath`, which in the editor is Electron. */
export function ownNodeEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, ELECTRON_RUN_AS_NODE: '1' };
}

/** For the launcher, which only hands the environment on. `userEnv` gives it back. */
export function launcherEnv(env: NodeJS.ProcessEnv, tag: string): NodeJS.ProcessEnv {
  const pairs = NODE_SETTINGS.map((name): [string, string] => [name, held(name)]);
  return { ...renamed(env, pairs), [TAG]: encodeTag(tag) };
}

/** For an agent or a proof, which may itself start Electron and expect a window. */
export function userEnv(env: NodeJS.ProcessEnv, tag: string): NodeJS.ProcessEnv {
  const pairs = NODE_SETTINGS.map((name): [string, string] => [held(name), name]);
  const kept = Object.entries(renamed(env, pairs)).filter(([name]) => !EDITOR_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), [TAG]: encodeTag(tag) };
}

/** One ASCII word, since `ps` on macOS separates variables by spaces. A prefix stays a prefix. */
export function encodeTag(tag: string): string {
  return encodeURIComponent(tag);
}
