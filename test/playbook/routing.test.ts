import assert from 'node:assert/strict';
import { routeUnit } from '../../src/playbook/routing';
import { settingsSchema } from '../../src/playbook/settings';
import { Project, reader, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { TOKENS_PER_REQUEST, startScriptedModel, unitIn } from '../support/scripted-model';

function route(
  unit,
  { settings = {}, hosts = ['codex', 'copilot'], named = false, down = [], models = ['big', 'gpt-9'], ...more } = {},
) {
  const condition = (host) => ({ models, problem: down.includes(host) ? `${host} is down.` : undefined });
  const routing = routeUnit(
    { role: 'implementer', ...unit },
    { settings: settingsSchema.parse(settings), allowed: { hosts, named }, condition, ...more },
  );
  return routing.route ?? routing;
}

describe('Routing', () => {
  it('gives analysis and review the deep tier, documentation the light one, and the rest the standard one', () => {
    const tiers = ['architect', 'code_reviewer', 'tech-writer', 'explorer', 'implementer'].map(
      (role) => route({ role }).tier,
    );
    assert.deepEqual(tiers, ['deep', 'deep', 'light', 'standard', 'standard']);
  });

  it("picks a profile's model among those that the host offers, and otherwise inherits model and effort", () => {
    const pick = (profile, more) => {
      const { model, effort } = route(
        {},
        { settings: { profiles: profile ? { sonnet: { effort: 'high', ...profile } } : {} }, ...more },
      );
      return [model, effort];
    };
    assert.deepEqual(pick({ codex_model: 'big', default_model: 'gpt-9' }), ['big', 'high']);
    assert.deepEqual(pick({ codex_model: 'retired', default_model: 'GPT-9 (copilot)' }), ['gpt-9', 'high']);
    assert.deepEqual(pick({ codex_model: 'Org/Big-2' }, { models: [] }), ['Org/Big-2', 'high']);
    assert.deepEqual(pick({ codex_model: 'GPT-9 (copilot)' }, { models: [] }), ['gpt-9', 'high']);
    for (const inherited of [pick(), pick({ codex_model: 'retired' })])
      assert.deepEqual(inherited, [undefined, undefined]);
  });

  it('sends a review to the host that did not implement, unless the user says otherwise', () => {
    const review = (more) => route({ role: 'reviewer' }, { authors: ['copilot'], ...more }).host;
    assert.deepEqual(
      [review(), review({ authors: ['codex'] }), review({ hosts: ['copilot'] })],
      ['codex', 'copilot', 'copilot'],
    );
    assert.equal(review({ settings: { roles: { code_reviewer: 'copilot' } } }), 'copilot');
  });

  it('lets another host take over only if it is approved and the first was not named', () => {
    const down = ['codex'];
    assert.deepEqual(route({}, { down }).replaces, { host: 'codex', problem: 'codex is down.' });
    const refused = [
      route({}, { down, hosts: ['codex'] }),
      route({}, { down, named: true }),
      route({}, { down, requested: 'codex' }),
      route({ agent: 'codex' }, { down }),
    ];
    const reason = { kind: 'hosts_unusable', hosts: ['codex'], problems: 'codex is down.' };
    for (const routing of refused) assert.deepEqual(routing, { reason });
  });
});

describe('Routing on the real hosts', () => {
  let model;
  afterEach(() => model.close());

  const works = ({ prompt }) => {
    const [, unit] = /^Unit: (.*)/m.exec(prompt);
    return [...(/^Scope:/m.test(prompt) ? [{ write: { [`${unit}.txt`]: 'x\n' } }] : []), { say: { confidence: 1 } }];
  };

  it("has Codex implement with its profile's model and Copilot review, and adds up what they report", async () => {
    model = await startScriptedModel(works);
    const project = new Project({ env: model.env });
    const profiles = { standard: { codex_model: 'gpt-5.5', effort: 'low' }, deep: { copilot_multiplier: 3 } };
    writeFiles(project.home, { 'config.json': JSON.stringify({ profiles }) });
    await project.add([writer('a')], { review: true });
    const run = await project.do('run', '--yes');
    assert.match(run.stderr, /About 2 agent calls, 3 premium requests/);
    assert.deepEqual(
      [run.status, model.calls.map(({ host }) => host), model.calls[0].effort],
      ['completed', ['codex', 'copilot'], 'low'],
    );
    assert.deepEqual([run.by.a.cost.credits, run.by.review.cost.credits], [null, TOKENS_PER_REQUEST.credits]);
  });

  it('pauses a host that is at capacity, at no attempt, and records that the other took over', async () => {
    model = await startScriptedModel((call) =>
      call.host === 'codex' ? [{ status: 503, error: { code: 'server_is_overloaded' } }] : works(call),
    );
    const project = new Project({ env: model.env });
    await project.add([writer('a')], { limits: { max_attempts: 1 } });
    const run = await project.do('run', '--yes');
    assert.deepEqual([run.status, run.by.a.attempts, run.paused_hosts[0].host], ['completed', 1, 'Codex']);
    for (const said of [run.stderr, run.by.a.flags[0], (await project.do('show', 'a')).history[1].why[0]])
      assert.match(said, /Copilot took over from Codex/);
  });

  it('stops for a named host that loses its sign-in, and goes on once it is back', async () => {
    let signedIn = false;
    model = await startScriptedModel((call) => (signedIn ? works(call) : [{ status: 401 }]));
    const project = new Project({ env: model.env });
    await project.add([writer('a')], { limits: { max_attempts: 1 } });
    const run = await project.do('run', '--yes', '--agent', 'codex');
    assert.deepEqual(
      [run.status, run.by.a.status, run.by.a.attempts, run.needs[0].title],
      ['stopped', 'ready', 0, 'Codex cannot be used'],
    );
    signedIn = true;
    assert.deepEqual(
      [(await project.do('run')).status, model.calls.map(({ host }) => host)],
      ['completed', ['codex', 'codex']],
    );
  });

  it("falls back to the host's own model at no attempt, and pauses a host that rejects that too", async () => {
    const rejection = [{ status: 400, error: { message: 'The requested model is not supported.' } }];
    model = await startScriptedModel((call) =>
      call.model === 'retired' || unitIn(call.prompt) === 'c' ? rejection : works(call),
    );
    const project = new Project({ env: model.env });
    writeFiles(project.home, {
      'config.json': JSON.stringify({ profiles: { standard: { copilot_model: 'retired' } } }),
    });
    await project.add([writer('a'), writer('b', { depends_on: 'a' }), writer('c', { depends_on: 'b' })], {
      limits: { max_attempts: 1 },
    });
    const run = await project.do('run', '--yes', '--agent', 'copilot');
    assert.deepEqual(
      model.calls.map((call) => `${unitIn(call.prompt)} ${call.model}`),
      ['a retired', 'a gpt-5.4', 'b gpt-5.4', 'c gpt-5.4'],
    );
    assert.deepEqual(
      [run.by.a.status, run.by.c.status, run.needs[0].text],
      ['done', 'ready', '400 The requested model is not supported.'],
    );
  });

  it('starts no new call once the cap on credits is reached', async () => {
    model = await startScriptedModel(works);
    const project = new Project({ env: model.env });
    await project.add([reader('a'), reader('b', { depends_on: 'a' })], { limits: { ai_credits: 0.2 } });
    const run = await project.do('run', '--yes', '--agent', 'copilot');
    assert.deepEqual([run.reason, model.calls.length], ['The cap of 0.2 AI credits (ai_credits) is reached.', 1]);
    assert.match((await project.baton('status', project.id)).stdout, /80 tokens · 40 cached tokens · 0.25 AI credits/);
  });

  it('starts no new call once the cap on tokens is reached', async () => {
    model = await startScriptedModel(works);
    const project = new Project({ env: model.env });
    await project.add([reader('a'), reader('b', { depends_on: 'a' })], { limits: { tokens: 80 } });
    const run = await project.do('run', '--yes', '--agent', 'codex');
    assert.deepEqual([run.reason, model.calls.length], ['The cap of 80 tokens (tokens) is reached.', 1]);
  });
});
