import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { actions } from '../../src/actions';
import { latestSteps } from '../../src/actions/look/observe';
import { ADAPTERS } from '../../src/agents/registry';
import { standings, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { until } from '../support/until';
import { User, useStandInHosts } from './user';

describe('A run that goes on by itself after Accept', () => {
  useStandInHosts();

  /** Accepts a held patch. Going on is left to the test. The proof counts its runs, and waits while `hold` exists. */
  async function accepted(plan = {}) {
    const user = new User();
    const file = (name) => path.join(user.folder, name);
    const waitAtCloseout = 'while [ -f "$HOME/hold" -a -f "$HOME/project/a.txt" ]; do sleep 0.02; done';
    const positive = `test -f a.txt && echo >> "$HOME/proofs" && ${waitAtCloseout}`;
    await user.add([writer('a', { proof: { positive } })], plan);
    user.options = { reviewPatches: true };
    await user.do('run');
    fs.writeFileSync(file('proofs'), '');
    await actions.accept(user.engine, { id: user.id, unit: 'a', background: true });
    await user.standInGone();
    return { user, file, goOn: user.goingOn.pop() };
  }

  async function timesProvedAtCloseout(user) {
    return (await user.ask('history')).filter(({ event }) => event === 'reproved').length;
  }

  it('does not repeat the proofs that its runner is just running', async () => {
    const { user, file, goOn } = await accepted();
    fs.writeFileSync(file('hold'), '');
    const runner = user.runner();
    await until(() => user.state.units.get('a').resolution === 'done' && fs.statSync(file('proofs')).size > 1);
    await goOn();
    fs.rmSync(file('hold'));
    await runner;
    assert.deepEqual([user.state.phase, await timesProvedAtCloseout(user)], ['completed', 1]);
  });

  it('does not repeat a closeout that found a problem a moment ago', async () => {
    const { user, goOn } = await accepted({ requirements: [{ id: 'R1', text: 'No unit serves it' }] });
    user.engine.approver.offerToSave = () => user.runner();
    await goOn();
    await user.standInGone();
    await user.runner();
    assert.deepEqual([user.state.phase, await timesProvedAtCloseout(user)], ['stopped', 1]);
  });

  it('stays stopped if the user has pressed Stop meanwhile', async () => {
    const { user, goOn } = await accepted();
    user.engine.approver.offerToSave = () => actions.stop(user.engine, { id: user.id });
    await goOn();
    assert.equal(user.state.phase, 'paused');
  });
});

describe('Inline work', () => {
  it('runs slow proofs of earlier units again only once nothing is ready', async () => {
    const user = await new User().add(['a', 'b', 'c'].map((id) => writer(id)));
    const finish = async (unit) => {
      await user.ask('claim', { unit });
      user.write({ [`${unit}.txt`]: unit });
      await user.ask('finish');
      return standings(await user.view());
    };
    await finish('a');
    const { proof, fingerprint } = user.state.units.get('a');
    const slow = { ...proof, positive: { ...proof.positive, ms: 60_000 } };
    await user.engine.store.journal(user.id).record({ type: 'reproved', unit: 'a', run: slow, fingerprint });
    assert.deepEqual(await finish('b'), { a: 'done/stale', b: 'done/proved', c: 'ready/pending' });
    assert.deepEqual(await finish('c'), { a: 'done/proved', b: 'done/proved', c: 'done/proved' });
  });

  it('is told what a failed setup printed', async () => {
    const user = await new User().add([writer('a', { setup: 'echo "No $((1 + 1))nd registry"; false' })]);
    await user.ask('claim');
    user.write({ 'a.txt': 'a' });
    assert.match((await user.ask('finish')).problem, /No 2nd registry/);
  });
});

describe('One command', () => {
  useStandInHosts();

  it('asks a host once what it can do, from the request to the terms', async () => {
    const user = new User({ agent: () => ({ confidence: undefined, title: 'Test', units: [writer('a')] }) });
    const { codex } = ADAPTERS;
    let asked = 0;
    ADAPTERS.codex = { ...codex, inspect: (...given) => (asked++, codex.inspect(...given)) };
    const engine = { ...user.engine, hostReports: new Map() };
    const { id } = await actions.request(engine, { repo: user.repo, request: 'Add a' });
    await actions.plan(engine, { id });
    await actions.preview(engine, { id, request: {} });
    assert.deepEqual([user.called, asked], [['plan@codex'], 1]);
  });
});

describe('Progress', () => {
  it("reads the project's secrets once for each step of an agent, and not each time it is drawn", async () => {
    const user = await new User({ files: { '.env': 'API_TOKEN=hunter2-first\n' } }).add([writer('a')]);
    const { store } = user.engine;
    await store
      .journal(user.id)
      .record(
        { type: 'claimed', attempt: 1, task: 'a', route: { host: 'command' }, place: { kind: 'lane' } },
        { type: 'agent_started', attempt: 1 },
      );
    const print = (text) => writeFiles(store.attemptFolder(user.id, 1), { 'stdout.log': `${text}\n` });
    const step = () => latestSteps(user.engine, user.state).get(1);
    print('Using hunter2-first and hunter2-later');
    assert.equal(step(), 'Using [masked] and hunter2-later');
    user.write({ '.env': 'API_TOKEN=hunter2-later\n' });
    assert.equal(step(), 'Using [masked] and hunter2-later');
    print('Still using hunter2-later');
    assert.equal(step(), 'Still using [masked]');
  });
});

describe('What an agent did', () => {
  useStandInHosts();

  it("to ignored files is named, but not what only changed a tool's cache", async () => {
    const ignored = ['.env', '.pytest_cache/v/cache/lastfailed', 'src/__pycache__/a.pyc', 'node_modules/.cache/x'];
    const saying = (text) => Object.fromEntries(ignored.map((file) => [file, text]));
    const user = new User({
      files: { '.gitignore': '.env\n', ...saying('old') },
      agent: ({ work, write }) => (work(), write(saying('new'))),
    });
    await user.add([writer('a')]);
    const { flags } = (await user.do('run')).by.a;
    assert.match(flags.join(), /ignored files.*: \.env\.$/i);
  });
});
