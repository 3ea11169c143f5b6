// A scratch project with its own store and a scripted agent, driven through the built command line.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { forEachProgram, pathVariable } from '../../src/agents/catalog';
import { withBubblewrap } from './bubblewrap';
import { scratch, writeFiles } from './scratch';
import { until } from './until';

export { reader, writer } from './units';

export const dist = path.resolve(__dirname, '../../dist');

/** The environment for a test that tells lanes by their path, or a proof by its pid. A sealed lane hides both. */
export const IN_COPIES = { BATON_SANDBOX: 'off' };

/** Every file and link under a folder, with its content and mode. */
export function treeOf(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    const what = entry.isSymbolicLink()
      ? `-> ${fs.readlinkSync(file)}`
      : entry.isFile()
        ? `${fs.statSync(file).mode} ${fs.readFileSync(file, 'latin1')}`
        : 'folder';
    return [path.relative(folder, file), what];
  });
  return Object.fromEntries(entries);
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const jsonLines = (file) =>
  fs.existsSync(file)
    ? fs
        .readFileSync(file, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];

/** `agent` runs in another process, so it sees only its argument (see agent.cjs) and `data`. */
export class Project {
  constructor({ files = {}, agent = ({ work }) => void work(), data = {}, env = {}, name = 'project' } = {}) {
    this.folder = scratch({ 'data.json': JSON.stringify(data) });
    this.repo = writeFiles(path.join(this.folder, name), { 'README.md': 'A project\n', ...files });
    this.dist = dist;
    this.home = path.join(this.folder, 'store');
    const system = { SystemRoot: process.env.SystemRoot, ComSpec: process.env.ComSpec, PATHEXT: process.env.PATHEXT };
    const missing = path.join(this.folder, 'missing');
    const noPrograms = env.CODEX_HOME ? {} : forEachProgram((program) => [pathVariable(program), missing]);
    this.env = {
      ...system,
      // The test's notes and gates lie beside the project, where a sealed proof could not otherwise write.
      BATON_SANDBOX_WRITABLE: this.folder,
      HOME: this.folder,
      USERPROFILE: this.folder,
      BATON_HOME: this.home,
      ...noPrograms,
      ...env,
      PATH: withBubblewrap(env.PATH),
    };
    this.agentFlags = ['--agent-command', `node "${path.join(__dirname, 'agent.cjs')}" "${this.folder}"`];
    this.behave(agent);
  }

  behave(agent) {
    // The test loader wraps named functions in a helper of its own.
    writeFiles(this.folder, { 'behaviour.cjs': `const __name = (each) => each; module.exports = ${agent}` });
  }

  /** Starts the command line. The promise also has the `child`. */
  start(args, { input = '', env = {} } = {}) {
    const cwd = fs.existsSync(this.repo) ? this.repo : this.folder;
    const child = spawn(process.execPath, [path.join(this.dist, 'baton.js'), ...args], {
      cwd,
      env: { ...this.env, ...env },
    });
    child.stdin.end(input);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
    return Object.assign(ended, { child });
  }

  baton(...args) {
    return this.start(args);
  }

  /** The command's JSON, with its exit code, its stderr, and its units by id. */
  async json(...args) {
    const { code, stdout, stderr } = await this.baton(...args, '--json');
    assert.doesNotMatch(stderr, /^\s+at /m);
    const value = JSON.parse(stdout);
    if (Array.isArray(value)) return value;
    return { ...value, code, stderr, by: Object.fromEntries((value.units ?? []).map((unit) => [unit.unit, unit])) };
  }

  /** Adds a plan, whose id the other methods then use. A review is waived unless `review` is set. */
  async add(units, { review = false, ...plan } = {}) {
    const file = path.join(this.folder, 'plan.baton.json');
    fs.writeFileSync(
      file,
      JSON.stringify({ title: 'Test', units, ...(review ? {} : { review_waiver: 'A test' }), ...plan }),
    );
    const added = await this.json('add', file);
    assert.equal(added.code, 0, added.stderr);
    this.id = added.id;
    return added;
  }

  async plan(request, ...flags) {
    const planned = await this.json('plan', request, ...this.agentFlags, ...flags);
    this.id = planned.id;
    return planned;
  }

  /** A command on the workflow: `do('retry', 'a')`. */
  do(command, ...args) {
    return this.json(command, this.id, ...args);
  }

  run(...flags) {
    return this.do('run', '--yes', ...this.agentFlags, ...flags);
  }

  startRun(...flags) {
    return this.start(['run', this.id, '--yes', ...this.agentFlags, ...flags]);
  }

  async addAndRun(units, plan = {}) {
    await this.add(units, plan);
    return this.run();
  }

  get calls() {
    return jsonLines(path.join(this.folder, 'calls.jsonl'));
  }

  get called() {
    return this.calls.map(({ unit }) => unit);
  }

  /** For each agent's start, the units that were running then, itself last. */
  get crowds() {
    const running = new Set();
    return jsonLines(path.join(this.folder, 'spans.jsonl')).flatMap(({ start, end }) =>
      start ? [[...running.add(start)]] : (running.delete(end), []),
    );
  }

  briefOf(unit) {
    return this.calls.findLast((call) => call.unit === unit).brief;
  }

  get journal() {
    return path.join(this.home, 'workflows', `${this.id}.jsonl`);
  }

  reached(gate) {
    return until(() => fs.existsSync(path.join(this.folder, `at-${gate}`)));
  }

  open(...gates) {
    for (const gate of gates) fs.writeFileSync(path.join(this.folder, `open-${gate}`), '');
  }

  /** A shell command that waits at a gate, for a proof. */
  gateCommand(gate) {
    return `touch "${this.folder}/at-${gate}"; while [ ! -f "${this.folder}/open-${gate}" ]; do sleep 0.05; done`;
  }

  read(file) {
    return fs.readFileSync(path.join(this.repo, file), 'utf8');
  }

  has(file) {
    return fs.existsSync(path.join(this.repo, file));
  }

  write(files) {
    writeFiles(this.repo, files);
  }
}

/** `status/proof` of each unit, for one assertion on a whole workflow. */
export function standings({ units }) {
  return Object.fromEntries(
    units.map(({ unit, status, proof }) => [unit, proof === 'none' ? status : `${status}/${proof}`]),
  );
}
