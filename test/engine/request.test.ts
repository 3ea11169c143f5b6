import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { actions } from '../../src/actions';
import { Declined, NoUsableAgent, NotApproved } from '../../src/actions/refusals';
import { approvalTerms } from '../../src/view/approval-view';
import { summariseScopes } from '../../src/view/scope-summary';
import { coordinatorDocument } from '../editor/coordinator-document';
import { standings, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { User, useStandInHosts } from './user';

const ABC = ['a', 'b', 'c'].map((id) => writer(id));
const ONE_TRY = { limits: { max_attempts: 1 } };
const SIGNED_OUT = { fault: { kind: 'signed_out', message: 'Not signed in.' } };
const later = () => ({ answer: 'later' });
const yes = (view) => ({ answer: 'yes', view });
const titles = ({ needs }) => needs.map(({ title }) => title);

describe('A dispatch', () => {
  useStandInHosts();

  it('keeps its unit and its host through Retry, and can be taken to another host once it has failed', async () => {
    const user = await new User({ agent: ({ attempt, work }) => (attempt === 3 ? work() : undefined) }).add(
      ABC,
      ONE_TRY,
    );
    await user.do('run', { unit: 'a', host: 'copilot' });
    await user.do('retry', { unit: 'a' });
    const view = await user.do('run', { unit: 'a', host: 'codex' });
    assert.deepEqual(user.called, ['a@copilot', 'a@copilot', 'a@codex']);
    assert.deepEqual([view.status, view.by.a.proof, view.by.b.status], ['paused', 'proved', 'ready']);
  });

  const interruptions = {
    Stop: (user) => user.ask('stop'),
    'a killed runner': (user) => user.runner(({ attempts }) => attempts.length > 0),
    async 'a lost sign-in'(user) {
      const { agent } = user;
      user.agent = () => SIGNED_OUT;
      await user.runner();
      assert.deepEqual(titles(await user.view()), ['Copilot cannot be used']);
      user.agent = agent;
    },
  };
  for (const [name, interrupt] of Object.entries(interruptions)) {
    it(`is what Resume goes on with after ${name}, until the user widens it`, async () => {
      const user = await new User().add(ABC);
      await user.ask('run', { unit: 'b', host: 'copilot' });
      await interrupt(user);
      assert.deepEqual(standings(await user.do('resume')), {
        a: 'ready/pending',
        b: 'done/proved',
        c: 'ready/pending',
      });
      assert.deepEqual([...new Set(user.called)], ['b@copilot']);
      assert.equal((await user.do('run')).status, 'completed');
      assert.deepEqual(user.called.slice(-2).sort(), ['a@codex', 'c@codex']);
    });
  }

  it('waits for approval together with another, and the Approval need leads back to just those', async () => {
    const user = await new User().add(ABC);
    user.reply = later;
    await assert.rejects(user.ask('run', { unit: 'a', host: 'copilot' }), Declined);
    await assert.rejects(user.ask('run', { unit: 'c', host: 'copilot', network: true }), Declined);
    assert.equal((await user.view()).needs[0].text, 'The dispatch of a, c waits for you.');

    await user.ask('editUnit', { unit: 'a', keys: { goal: 'Another goal' } });
    user.reply = yes;
    await user.do('resume', { review: true });
    const terms = Object.fromEntries(approvalTerms(user.reviews.at(-1)));
    assert.match(terms.Runs, /^Only a, c\. 1 other unit waits/);
    assert.match(terms.Hosts, /^Copilot[^;]*$/);
    assert.match(terms.Cost, /^About 2 agent calls/);
    assert.equal(user.state.approval.request.options.network, true);
    assert.deepEqual(user.called.sort(), ['a@copilot', 'c@copilot']);
  });

  it('is forgotten when the user says no to it', async () => {
    const user = await new User().add(ABC);
    user.reply = () => ({ answer: 'no' });
    await assert.rejects(user.ask('run', { unit: 'a', host: 'copilot', network: true }), Declined);
    user.reply = yes;
    await user.do('run', { unit: 'b' });
    assert.deepEqual([user.called, user.state.approval.request.options.network], [['b@codex'], false]);
  });

  it('gives an agent that drives Baton no host for the other units', async () => {
    const user = await new User().add(ABC);
    await user.do('run', { unit: 'a', host: 'copilot' });
    await assert.rejects(actions.run({ ...user.engine, approver: undefined }, { id: user.id }), NotApproved);
    assert.deepEqual(user.called, ['a@copilot']);
  });

  it('is all that Retry starts after Stop, and no other settling starts anything then', async () => {
    const user = await new User().add(ABC);
    await user.ask('block', { unit: 'a' });
    await user.ask('run');
    await user.ask('stop');
    await user.do('editUnit', { unit: 'b', keys: { goal: 'Another goal' } });
    await user.do('retry', { unit: 'a' });
    assert.deepEqual(user.called, ['a@codex']);
  });
});

describe('An approval', () => {
  useStandInHosts();

  it('is refused unless it names the terms as they are now, and those are shown', async () => {
    const user = await new User().add([writer('a')]);
    user.reply = async (view) => {
      user.reply = yes;
      await actions.editUnit(user.engine, {
        id: user.id,
        unit: 'a',
        keys: { agent: 'copilot', scope: ['a.txt', 'src'] },
      });
      return yes(view);
    };
    await user.do('run');
    assert.deepEqual(
      user.reviews.map(({ units: [{ host, scope }] }) => [host, scope]),
      [
        ['Codex', ['a.txt']],
        ['Copilot', ['a.txt', 'src']],
      ],
    );
    assert.deepEqual(user.called, ['a@copilot']);
  });

  it('sums up every scope of a large plan in a few lines', () => {
    const parts = Array.from({ length: 299 }, (_, at) => `src/part${at}/index.js`);
    assert.deepEqual(summariseScopes([...parts, '.github/workflows/ci.yml']), [
      '.github/workflows/ci.yml',
      'src/ (299 paths)',
    ]);
    assert.deepEqual(summariseScopes(['src/b.js', 'src/a.js']), ['src/a.js', 'src/b.js']);
  });

  it('keeps the agent that planning was given', async () => {
    const plan = { title: 'T', units: [writer('a')] };
    const user = new User({
      agent: ({ role, work }) => (role === 'planner' ? { ...plan, confidence: undefined } : work()),
    });
    user.id = (await actions.request(user.engine, { repo: user.repo, request: 'Add a' })).id;
    await user.do('plan', { agent: 'copilot' });
    assert.equal((await user.do('run')).status, 'completed');
    assert.deepEqual(user.called, ['plan@copilot', 'a@copilot']);
  });

  it('continues an Agent Coordinator document as it is at that moment', async () => {
    const user = new User();
    const save = (status) =>
      writeFiles(user.engine.store.coordinatorFolder, { 'wf-1.json': coordinatorDocument(user.repo, status) });
    save('ready');
    user.id = (await actions.continueWorkflow(user.engine, { id: 'wf-1' })).id;
    assert.equal((await actions.previewContinuation(user.engine, { id: 'wf-1' })).continued_as, undefined);
    user.reply = (view) => (save('done'), yes(view));
    await user.ask('approve');
    const [before, after] = user.reviews.map(({ units }) => units.length);
    assert.deepEqual([user.reviews.length, after], [2, before - 1]);
    assert.equal((await actions.previewContinuation(user.engine, { id: 'wf-1' })).continued_as, user.id);
  });
});

describe('There is a way on', () => {
  useStandInHosts();

  async function requested(agent) {
    const user = new User({ agent });
    user.id = (await actions.request(user.engine, { repo: user.repo, request: 'Add a' })).id;
    return user;
  }
  const planning = () => ({ title: 'T', units: [writer('a')], confidence: undefined });

  it('after signing in, by Plan Again', async () => {
    const user = await requested(() => SIGNED_OUT);
    assert.deepEqual(titles(await user.do('plan', { agent: 'codex' })), ['No plan']);
    user.agent = planning;
    assert.deepEqual(titles(await user.do('plan')), ['Approval']);
  });

  it("after a planner's runner is killed, with no approval of an empty plan and no second call", async () => {
    const user = await requested(planning);
    await user.ask('plan');
    await user.runner(() => user.calls.length > 0);
    assert.deepEqual(titles(await user.view()), ['Interrupted']);
    assert.deepEqual([titles(await user.do('resume')), user.reviews, user.calls.length], [['Approval'], [], 1]);
  });

  it('when the approved host is gone and another can be used', async () => {
    const user = await new User().add(ABC);
    user.problems.copilot = 'Copilot was not found.';
    await user.do('run', { unit: 'a' });
    Object.assign(user.problems, { codex: 'Codex was not found.', copilot: undefined });
    await user.do('run', { unit: 'b' });
    assert.deepEqual([user.called, user.reviews.at(-1).hosts[0].host], [['a@codex', 'b@copilot'], 'copilot']);

    const refusal = await user.ask('run', { agent: 'codex' }).catch((error) => error);
    assert.deepEqual([refusal instanceof NoUsableAgent, refusal.view.other_hosts], [true, ['copilot']]);
  });

  it('when a host goes missing after the approval', async () => {
    const user = await new User().add([writer('a')]);
    await user.ask('run', { agent: 'codex' });
    user.problems.codex = 'Codex was not found.';
    await user.runner();
    const { status, needs } = await user.view();
    assert.deepEqual([status, needs[0].text, needs[0].offers], ['stopped', 'Codex was not found.', ['resume']]);
    user.problems.codex = undefined;
    assert.equal((await user.do('resume')).status, 'completed');
  });

  it('when the only proof is edited, with no agent at all', async () => {
    const user = await new User().add([writer('a')]);
    Object.assign(user.problems, { codex: 'Not found.', copilot: 'Not found.' });
    await user.ask('approve', { inline: true });
    await user.ask('editUnit', { unit: 'a', keys: { 'proof.positive': 'test -s a.txt' } });
    assert.deepEqual((await user.view()).needs[0].offers, ['approve']);
    assert.deepEqual((await user.do('resume', { review: true })).ready, ['a']);
  });

  it("when a failed unit's proof is edited: its kept work is judged by the new one", async () => {
    const user = await new User().add([writer('a', { proof: { positive: 'test -f typo.txt' } })], ONE_TRY);
    assert.equal((await user.do('run')).by.a.status, 'failed');
    const view = await user.do('editUnit', { unit: 'a', keys: { 'proof.positive': 'test -f a.txt' } });
    assert.deepEqual([view.status, view.by.a.proof, user.called], ['completed', 'proved', ['a@codex']]);
  });

  it('and no more "needs you" once the need is settled', async () => {
    const user = await new User({ agent: () => {} }).add([writer('a')], ONE_TRY);
    assert.equal((await user.do('run')).status, 'stopped');
    await actions.retry({ ...user.engine, goOn: undefined }, { id: user.id });
    const [listed] = await actions.list(user.engine, {});
    assert.deepEqual([(await user.view()).status, listed.status], ['paused', 'paused']);
  });

  it('when a host loses its sign-in, and the user is told who took over', async () => {
    const agent = ({ host, unit, work }) => (host === 'codex' ? SIGNED_OUT : unit === 'a' ? work() : undefined);
    const user = await new User({ agent }).add([writer('a'), writer('b')], ONE_TRY);
    const view = await user.do('run');
    assert.match(view.by.a.flags[0], /^Copilot took over from Codex: .*Not signed in/);
    assert.ok(titles(view).includes('Codex cannot be used'));
  });
});

describe('A run', () => {
  useStandInHosts();

  it('lands each patch once, though its journal is replaced by a copy at every step', async () => {
    const user = await new User({
      agent: ({ unit, cwd }) => fs.appendFileSync(path.join(cwd, `${unit}.txt`), 'x'),
    }).add(ABC);
    await user.ask('run');
    const file = user.engine.store.journalFile(user.id);
    await user.runner(() => {
      fs.copyFileSync(file, `${file}.copy`);
      fs.renameSync(`${file}.copy`, file);
      return false;
    });
    const landings = [...user.state.units.values()].map(({ landed }) => landed.length);
    assert.deepEqual(
      [user.state.phase, landings, user.read('a.txt'), user.calls.length],
      ['completed', [1, 1, 1], 'x', 3],
    );
  });

  const sound = {
    'its one defect is a file that was never created': {
      findings: [{ kind: 'defect', path: 'docs/missing.md', text: 'It was never written' }],
    },
    'its evidence starts with a host and port': { evidence: ['api.example.com:443 is called without a timeout'] },
  };
  for (const [name, result] of Object.entries(sound)) {
    it(`takes a review although ${name}`, async () => {
      const review = { unit: 'r', role: 'reviewer', goal: 'Review', acceptance: 'Read' };
      const user = await new User({ agent: () => result }).add([review]);
      const { by } = await user.do('run');
      assert.deepEqual([by.r.status, by.r.flags, user.calls.length], ['done', [], 1]);
    });
  }
});
