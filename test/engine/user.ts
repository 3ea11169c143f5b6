// A user of the actions, as in the editor, with everything in this process so that thousands of steps stay quick.
// Lanes, proofs, gates and the journal are real. The agent programs are stand-ins that do what the test says.
import fs from 'node:fs';
import path from 'node:path';
import { actions } from '../../src/actions';
import { AGENT_PROGRAMS } from '../../src/agents/catalog';
import { readyReport } from '../../src/agents/host';
import { ADAPTERS } from '../../src/agents/registry';
import { createEngine } from '../../src/runner/engine';
import { submit } from '../../src/runner/runner';
import { lockHolder } from '../../src/store/lock';
import { wantsRunner } from '../../src/workflow/state';
import { scratch, writeFiles } from '../support/scratch';

/** What the stand-ins go by: the latest user. */
const scene = { user: undefined };

function standIn(host) {
  const exitFile = (folder) => path.join(folder, 'stand-in.json');
  return {
    inspect: async () => ({ ...readyReport(host), program: host, problem: scene.user.problems[host] }),
    async start({ folder, cwd, env, brief }) {
      const call = { host, unit: env.BATON_UNIT, role: env.BATON_ROLE, attempt: Number(env.BATON_ATTEMPT), brief };
      scene.user.calls.push(call);
      const write = (files) => void writeFiles(cwd, files);
      const work = () => write({ [`${call.unit}.txt`]: `${call.unit}\n` });
      const { fault, ...result } = scene.user.agent({ ...call, cwd, write, work }) ?? {};
      const message = fault ? '' : JSON.stringify({ confidence: 1, ...result });
      fs.writeFileSync(exitFile(folder), JSON.stringify({ how: 'exited', exitCode: 0, message, usage: {}, fault }));
    },
    async follow({ folder }) {
      if (fs.existsSync(exitFile(folder))) return JSON.parse(fs.readFileSync(exitFile(folder), 'utf8'));
      return { how: 'never_started', exitCode: null, message: '', usage: {} };
    },
    isAlive: () => false,
    activity: () => [],
  };
}

/** For a `describe` that makes `User`s. */
export function useStandInHosts() {
  const real = { ...ADAPTERS };
  before(() => AGENT_PROGRAMS.forEach((host) => (ADAPTERS[host] = standIn(host))));
  after(() => Object.assign(ADAPTERS, real));
}

class Killed extends Error {}

export class User {
  calls = [];
  /** Why a host cannot be used. */
  problems = Object.fromEntries(AGENT_PROGRAMS.slice(2).map((host) => [host, `${host} was not found.`]));
  /** The terms that were put to the user. */
  reviews = [];
  notices = [];
  options = {};
  reply = (view) => ({ answer: 'yes', view });
  goingOn = [];

  constructor({ files = {}, agent = ({ role, work }) => (role === 'implementer' ? work() : undefined) } = {}) {
    scene.user = this;
    this.agent = agent;
    // An action leaves its work to a detached runner. This one ends at once, and `runner` takes its place.
    this.folder = scratch({ 'dist/baton.js': '' });
    this.repo = writeFiles(path.join(this.folder, 'project'), { 'README.md': 'A project\n', ...files });
    this.env = { ...process.env, HOME: this.folder, BATON_HOME: path.join(this.folder, 'store'), BATON_SANDBOX: 'off' };
    this.engine = createEngine({
      env: this.env,
      dist: path.join(this.folder, 'dist'),
      approver: {
        review: async (view, revise) => (this.reviews.push(view), this.reply(view, revise)),
        options: () => this.options,
      },
      goOn: (work) => void this.goingOn.push(work),
      notify: (text) => this.notices.push(text),
    });
  }

  async add(units, plan = {}) {
    const text = JSON.stringify({ title: 'Test', review_waiver: 'A test', units, ...plan });
    this.id = (await actions.add(this.engine, { repo: this.repo, text })).id;
    return this;
  }

  get state() {
    return this.engine.store.journal(this.id).read();
  }

  /** Performs an action, and starts no runner. */
  async ask(name, input = {}) {
    const output = await actions[name](this.engine, { id: this.id, background: true, ...input });
    await this.standInGone();
    for (const work of this.goingOn.splice(0)) await work().then(() => this.standInGone());
    return output;
  }

  /** Performs an action, lets the runner do all that it can, and gives the workflow's view. */
  async do(name, input) {
    await this.ask(name, input);
    await this.runner();
    return this.view();
  }

  async view() {
    const view = await actions.status(this.engine, { id: this.id });
    return { ...view, by: Object.fromEntries(view.units.map((unit) => [unit.unit, unit])) };
  }

  /**
   * Is the runner. `killAt` is asked before each change: after a yes, the runner can write nothing more. `waitAt` may
   * hold an attempt up before its next phase.
   */
  async runner(killAt = () => false, waitAt = async () => {}) {
    if (!wantsRunner(this.state)) return;
    const engine = createEngine({ env: this.env, dist: this.engine.dist });
    const journal = engine.store.journal(this.id);
    const write = journal.write.bind(journal);
    let isDead = false;
    let isStarted = false;
    const record = journal.record.bind(journal);
    journal.record = async (...events) => (await waitAt(journal.read()), record(...events));
    journal.write = (decide, expected) =>
      write((workflow) => {
        isDead ||= isStarted && killAt(workflow);
        isStarted = true;
        if (isDead) throw new Killed();
        return decide(workflow);
      }, expected);
    await submit(engine, this.id, { events: () => [] }).catch((error) => {
      if (!(error instanceof Killed)) throw error;
    });
  }

  async standInGone() {
    const lease = this.engine.store.lease(this.id);
    for (let holder; (holder = lockHolder(lease)) && holder.pid !== process.pid;)
      await new Promise((resolve) => setTimeout(resolve, 3));
  }

  /** Each call so far, as `unit@host`. */
  get called() {
    return this.calls.map(({ unit, host }) => [unit, host].join('@'));
  }

  write(files) {
    writeFiles(this.repo, files);
  }

  read(file) {
    return fs.readFileSync(path.join(this.repo, file), 'utf8');
  }
}
