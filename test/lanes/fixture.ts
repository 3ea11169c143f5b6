import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../../src/lanes/project';
import { NO_SANDBOX } from '../../src/workflow/sandbox';
import { ContentStore } from '../../src/store/content';
import { bwrap } from '../support/bubblewrap';
import { IN_COPIES } from '../support/project';
import { scratch } from '../support/scratch';

export const isPosix = process.platform !== 'win32';
export const SEAL = { kind: 'sealed', bwrap, overlays: true };
/** The kinds of lane that this platform has. */
export const SANDBOXES = { 'a copy': NO_SANDBOX, ...(bwrap && { 'a sealed lane': SEAL }) };
/** The same for a whole run, as Baton's environment. */
export const KINDS = { ...(bwrap && { sealed: {} }), copy: IN_COPIES };
export const GIT = 'git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always';
export const COMMIT = `git init -q -b main; git add -A; ${GIT} commit -qm start`;
/** Enough files under a folder for a sealed lane to mount it. */
export const installed = (folder) =>
  Object.fromEntries(Array.from({ length: 520 }, (_, at) => [`${folder}/p/${at}`, '']));
export const hasTool = (name) => isPosix && spawnSync('sh', ['-c', `command -v ${name}`]).status === 0;

export function sh(cwd, command, env = process.env, wrapper = []) {
  const [program, ...args] = [...wrapper, 'sh', '-ec', command];
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  return { ok: status === 0, output: stdout + stderr };
}

/** Runs a command that must succeed. */
export function must(cwd, command, env = process.env) {
  const { ok, output } = sh(cwd, command, env);
  if (!ok) throw new Error(`${command} failed:\n${output}`);
  return output.trim();
}

/** Everything under a folder, with modes, as plain data. */
export function snapshot(root, folder = '') {
  const tree = {};
  for (const name of fs.readdirSync(path.join(root, folder))) {
    const relative = path.posix.join(folder, name);
    const file = path.join(root, relative);
    const stats = fs.lstatSync(file);
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) tree[relative] = `-> ${fs.readlinkSync(file)}`;
    else if (stats.isFile()) tree[relative] = `${mode} ${fs.readFileSync(file, 'latin1')}`;
    else if (stats.isDirectory()) Object.assign(tree, { [relative]: `${mode}/` }, snapshot(root, relative));
  }
  return tree;
}

export const read = (folder, name) => fs.readFileSync(path.join(folder, name), 'utf8');
export const exists = (folder, name) => fs.existsSync(path.join(folder, name));
export const paths = (patch) => patch.map((change) => change.path);
export const listing = (changes) =>
  Object.fromEntries(Object.entries(changes).flatMap(([name, patch]) => (patch.length ? [[name, paths(patch)]] : [])));

/** A project with a store and one lane. */
export function fixture(files = {}, scope = ['src'], { sandbox = NO_SANDBOX, folder = '' } = {}) {
  const root = path.join(scratch(files), folder);
  const store = scratch();
  const content = new ContentStore(path.join(store, 'content'));
  /** As a new process would see it. */
  const reopen = () => new Project(root, path.join(store, 'project'), undefined, async () => sandbox);
  const project = reopen();
  const lane = project.lane(0);
  const work = { scope, content };
  const start = async (earlier) => {
    await lane.sync();
    await lane.begin(work, earlier);
  };
  /** Runs a program as Baton would, in the lane's sandbox. */
  const run = async (command, access = {}, env = process.env) => {
    const wrapper = await lane.wrapper({ for: 'command', network: false, ...access }, lane.env(env));
    return sh(lane.path, command, lane.env(env), wrapper);
  };
  /** An attempt up to its proof, with a shell command as the agent. */
  const attempt = async (command, env = process.env) => {
    await start();
    const { ok, output } = await run(command, { for: 'agent' }, env);
    if (!ok) throw new Error(`${command} failed:\n${output}`);
    const changes = await lane.capture(work);
    await lane.prepareProof(changes, work);
    return changes;
  };
  const prove = (command, env = process.env) => sh(lane.path, command, lane.env(env));
  const text = (state) => content.get(state.hash).toString();
  const file = (bytes, mode = 0o644) => ({ kind: 'file', hash: content.put(bytes), mode });
  return { root, content, project, reopen, lane, work, start, attempt, run, prove, text, file };
}
