import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Declined, NoUsableAgent } from '../../src/actions/refusals';
import { Refusal } from '../../src/workflow/errors';
import { reader, writer } from '../support/project';
import { User, useStandInHosts } from './user';

const UNITS = [
  writer('a'),
  writer('b'),
  writer('c', { depends_on: 'a' }),
  writer('d', { open_questions: 'Which name?' }),
  reader('e'),
];
const unit = fc.constantFrom(...UNITS.map((each) => each.unit));
const host = fc.constantFrom('codex', 'copilot');
const weighted = (weight, shape) => ({ weight, arbitrary: fc.record(shape) });
const is = fc.constant;

/** What the agent does in each call, in turn. */
const DEEDS = {
  works: ({ work }) => work(),
  nothing: () => {},
  strays: ({ work, write }) => (work(), write({ 'README.md': `${Math.random()}` })),
  asks: () => ({ status: 'blocked', uncertainty: 'Which way?' }),
  collides: ({ work, unit }, user) => (work(), user.write({ [`${unit}.txt`]: 'mine\n' })),
  signedOut: () => ({ fault: { kind: 'signed_out', message: 'Not signed in.' } }),
};

const step = fc.record({
  action: fc.oneof(
    weighted(2, { kind: is('run'), agent: fc.option(host, { nil: undefined, freq: 2 }) }),
    weighted(5, { kind: is('dispatch'), unit, host: fc.option(host, { nil: undefined }) }),
    weighted(2, { kind: is('resume') }),
    weighted(2, { kind: is('stop') }),
    weighted(8, { kind: is('press'), need: fc.nat(), offer: fc.nat(5) }),
    weighted(1, { kind: is('edit'), unit }),
    weighted(1, { kind: is('toggleHost'), host }),
  ),
  answer: fc.constantFrom('yes', 'yes', 'yes', 'yes', 'later', 'no'),
  /** The runner is killed, or the next action is taken beside it, after this many changes. */
  runner: fc.oneof(
    weighted(3, { fate: is('finishes') }),
    weighted(1, { fate: fc.constantFrom('killed', 'overlapped'), after: fc.nat(8) }),
  ),
});

/** What the user has asked for, kept by the test from their actions alone. */
class Asked {
  units = new Set();
  dispatched = new Map();
  /** Asks that the user has neither approved nor turned down. */
  waiting = [];
  isStopped = true;

  constructor(user) {
    this.user = user;
  }

  /** Allows for an ask while it is made, and then keeps of it what the user's answer leaves. */
  async during(ask, perform) {
    const asks = [...this.waiting, ask];
    const wasUnderWay = this.user.state.phase === 'running';
    const outcome = await perform().then(
      () => 'yes',
      (error) => (error instanceof Declined ? error.answer : Promise.reject(error)),
    );
    this.waiting = outcome === 'later' ? asks : [];
    if (outcome !== 'yes') return;
    this.isStopped = false;
    if (asks.some((each) => each.unit && !each.joins) && !wasUnderWay && !ask.joins) this.units.clear();
    for (const each of asks) {
      if (each.agent) this.dispatched.clear();
      if (each.host) this.dispatched.set(each.unit, each.host);
      this.agent = each.agent ?? this.agent;
      this.units.add(each.all ? '*' : each.unit);
    }
  }

  check({ task, route }) {
    assert.ok(!this.isStopped, `${task} ran after Stop`);
    assert.ok(this.units.has('*') || this.units.has(task), `${task} ran unasked`);
    const named = this.dispatched.get(task) ?? this.agent;
    if (named) assert.equal(route.host, named, `${task} ran on an unnamed host`);
    const shown = this.user.reviews.flatMap(({ hosts }) => hosts.map((each) => each.host));
    assert.ok(shown.includes(route.host), `${task} ran on a host that the user never saw`);
  }
}

/** On a draft, it goes on with the analyst if that was at work, and otherwise asks for the first approval. */
function resume(user, asked) {
  const { approval, jobs } = user.state;
  if (!approval && [...jobs.values()].some((job) => !job.end)) return user.ask('resume');
  const all = !approval && !asked.waiting.some((each) => each.unit);
  return asked.during({ joins: true, all }, () => user.ask('resume'));
}

/** The action behind each button, as the editor's commands have it. */
function press(user, asked, offer, { unit, decision }) {
  const act = (name, input) => user.ask(name, { unit, ...input });
  const isMet = [...user.state.units.values()].every((each) => each.resolution || !asked.units.has(each.spec.unit));
  // Settling lets the run go on, which may put what is waiting to the user again.
  const settle = (name, input) => act(name, input).catch((error) => error instanceof Declined || Promise.reject(error));
  const buttons = {
    run: () => asked.during({ all: true }, () => user.ask('run')),
    resume: () => resume(user, asked),
    approve: () =>
      asked.during({ joins: true, all: isMet && !asked.waiting.some((each) => each.unit) }, () =>
        user.ask('resume', { review: true }),
      ),
    dispatch: () => asked.during({ unit }, () => act('run')),
    retry: () => asked.during({ unit, joins: true }, () => act('retry')),
    accept: () => settle('accept', { keep: 'agents' }),
    answer: () => settle('answer', { answer: 'That one' }),
    note: () => act('note', { text: 'Mind the name' }),
    run_as_it_is: () => settle('runAsItIs'),
    mark_done: () => settle('markDone'),
    unpause: () => settle('unpause'),
    edit: () => settle('editUnit', { keys: { goal: 'Another goal' } }),
    cancel: () => settle('cancel'),
    block: () => act('block'),
    agree: () => settle('decide', { decision, accept: true }),
    dismiss: () => settle('decide', { decision, accept: false }),
    raise_cap: () => settle('setLimits', { limits: { agent_calls: 1000 } }),
    refine: () => settle('refine', { units: [unit] }),
    split: () => settle('split'),
    conflicts: () => act('changes'),
  };
  return (buttons[offer] ?? (() => act(offer)))();
}

describe('Over random actions, faults and kills', () => {
  useStandInHosts();

  it('nothing runs unasked or on an unnamed host, a stop has a need, and every button is accepted', async function () {
    this.timeout(300_000);
    const tally = { claims: 0, presses: 0, stops: 0, kills: 0 };
    const deeds = fc.array(fc.constantFrom('works', ...Object.keys(DEEDS)), { minLength: 7, maxLength: 7 });

    const holds = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), deeds, async (steps, script) => {
      const user = new User({ agent: (call) => DEEDS[script[user.calls.length % script.length]](call, user) });
      await user.add(UNITS, { limits: { max_attempts: 1, agent_calls: 8 } });
      const asked = new Asked(user);
      // Claims are checked when the action beside which they were made is over, and its answer known.
      const claims = [];
      user.engine.store.journal(user.id).listen(({ events }) => {
        claims.push(...events.filter(({ type, job }) => type === 'claimed' && !job));
      });
      const checkClaims = () => {
        // Reading the journal is what brings its new claims in.
        user.engine.store.journal(user.id).read();
        tally.claims += claims.length;
        for (const claim of claims.splice(0)) asked.check(claim);
      };

      let letGo = () => {};
      let overlapping;
      const endOverlap = async () => (letGo(), await overlapping, (overlapping = undefined), checkClaims());
      for (const { action, answer, runner } of steps) {
        user.reply = (view) => ({ answer, view });
        if (action.kind === 'press' || action.kind === 'stop') await endOverlap();
        const { needs } = await user.view();
        const need = needs[action.need % needs.length];
        const perform = {
          run: () => asked.during({ all: true, agent: action.agent }, () => user.ask('run', { agent: action.agent })),
          dispatch: () => asked.during(action, () => user.ask('run', action)),
          resume: () => resume(user, asked),
          stop: () => user.ask('stop').then(() => (asked.isStopped = true)),
          press: async () =>
            need && (tally.presses++, press(user, asked, need.offers[action.offer % need.offers.length], need)),
          edit: () =>
            user.ask('editUnit', { unit: action.unit, keys: { 'proof.positive': `test -s ${action.unit}.txt` } }),
          toggleHost: async () => (user.problems[action.host] = user.problems[action.host] ? undefined : 'Not found.'),
        };
        // Whatever goes on after settling something is approved like any other ask.
        const reviews = user.reviews.length;
        await perform[action.kind]().catch((error) => {
          const isButton =
            action.kind === 'press' && !(error instanceof NoUsableAgent) && !/Not found/.test(error.message);
          if (isButton || !(error instanceof Refusal)) throw error;
        });
        if (asked.waiting.length > 0 && user.reviews.length > reviews && answer !== 'later')
          await asked.during({ joins: true }, async () =>
            assert.ok(answer === 'yes' || (await Promise.reject(new Declined('no')))),
          );
        await endOverlap();

        const { revision, phase } = user.state;
        const isDue = (workflow) => workflow.revision >= revision + runner.after;
        if (runner.fate === 'overlapped') {
          await new Promise((paused) => {
            const held = new Promise((resolve) => (letGo = resolve));
            const waitAt = async (workflow) => {
              if (!isDue(workflow)) return;
              paused();
              await held;
            };
            overlapping = user.runner(undefined, waitAt).finally(paused);
          });
        } else await user.runner(runner.fate === 'killed' ? isDue : undefined);
        checkClaims();

        if (overlapping || phase !== 'running') continue;
        const view = await user.view();
        if (user.state.phase === 'running') tally.kills++;
        if (view.status === 'completed' || user.state.approval.request.units !== 'all') continue;
        assert.notDeepEqual(view.needs, [], `A whole run ended ${view.status}, with no need`);
        tally.stops++;
      }
      await endOverlap();
    });
    await fc.assert(holds, {
      seed: 11,
      numRuns: 20,
      endOnFailure: true,
    });
    for (const [what, times] of Object.entries(tally)) assert.ok(times > 0, `The sequences had no ${what}`);
  });
});
