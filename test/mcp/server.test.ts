import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isRunning, Project, reader, standings, writer } from '../support/project';
import { until } from '../support/until';
import { connect } from './client';

describe('The MCP server', () => {
  let project, server;

  async function start(options = {}, command?) {
    project = new Project(options);
    server = await connect(project, command);
  }

  async function add(units, plan = { review_waiver: 'A test' }) {
    const added = await server.call('add_plan', { text: JSON.stringify({ title: 'Test', units, ...plan }) });
    project.id = added.id;
    return added;
  }

  async function approved(units, plan?) {
    const { id } = await add(units, plan);
    await project.do('approve', '--inline', '--yes');
    return id;
  }

  afterEach(() => server.client.close());

  it("offers, as `baton mcp`, no tool or option that is the user's", async () => {
    await start({}, ['baton.js', 'mcp']);
    const { tools } = await server.client.listTools();
    assert.deepEqual(
      Object.fromEntries(
        tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties).sort().join()]),
      ),
      {
        add_plan: 'document,file,repo,tag,text',
        follow_up: 'id,text,unit',
        list: 'all',
        status: 'id,offset,only,wait_s',
        show: 'id,unit',
        next: 'id',
        claim: 'id,unit',
        finish: 'id,result,summary,unit',
        release: 'id,unit',
        report: 'id,pr',
        prove: 'id,unit',
        note: 'expect_revision,id,mutation_id,text',
        run: 'id,unit',
        stop: 'id',
      },
    );
    const reading = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
    assert.deepEqual(reading, ['list', 'status', 'show', 'report', 'next']);
    assert.match(await server.refusal('run', { id: 'k3f9x', agent_command: 'true' }), /agent_command/);
  });

  it('takes a workflow to completed inline, through a failed proof and the review', async () => {
    await start();
    const proof = { positive: 'grep right a.txt || { echo "it says $(cat a.txt)"; false; }' };
    const id = await approved(
      [reader('look'), writer('a', { proof, depends_on: ['look'] }), writer('b', { depends_on: ['a'] })],
      {},
    );

    assert.equal((await server.call('next', { id })).unit, 'look');
    assert.match(await server.text('claim', { id }), /^Goal: Look into look$/m);
    await server.call('finish', { id, summary: 'README.md:1 It is a project' });
    assert.deepEqual((await server.call('show', { id, unit: 'look' })).evidence, ['README.md:1 It is a project']);

    assert.match(await server.text('claim', { id }), /It is a project/);
    project.write({ 'a.txt': 'wrong\n' });
    const failed = await server.call('finish', { id });
    assert.deepEqual([failed.unit.status, failed.ready], ['running', []]);
    assert.match(failed.problem, /it says wrong/);
    project.write({ 'a.txt': 'right\n' });
    assert.equal((await server.call('finish', { id })).unit.proof, 'proved');

    await server.text('claim', { id });
    await server.call('release', { id });
    await server.text('claim', { id });
    project.write({ 'b.txt': 'b\n' });
    await server.call('finish', { id });
    await server.call('note', { id, text: 'Kept it small' });

    assert.equal((await server.call('next', { id })).role, 'code_reviewer');
    assert.match(await server.text('claim', { id }), /^\+right$/m);
    assert.equal((await server.call('finish', { id, result: '{"confidence":0.9}' })).status, 'completed');
    const status = await server.call('status', { id });
    assert.deepEqual([status.counts, status.latest_notes], [{ done: 4 }, ['Kept it small']]);

    project.write({ 'a.txt': 'broken\n' });
    const { holding, failed: broken, status: now } = await server.call('prove', { id });
    assert.deepEqual([holding, broken, now], [1, ['a'], 'stopped']);
    assert.match((await server.call('show', { id, unit: 'a' })).failed_proof_output, /it says broken/);
  });

  it('has the caller plan from a document, which the brief then holds and which waives no review', async () => {
    await start();
    const document = 'Readers miss their dates.';
    assert.match(await server.refusal('add_plan', { text: document }), /baton plan --from[^]*as document/);
    const { id } = await server.call('add_plan', {
      text: JSON.stringify({ title: 'Due', units: [writer('a')] }),
      document,
    });
    await project.json('approve', id, '--inline', '--yes');
    assert.match(await server.text('claim', { id }), /Readers miss their dates/);
    project.write({ 'a.txt': 'a' });
    assert.deepEqual((await server.call('finish', { id, summary: 'Done' })).ready, ['review']);
  });

  it('runs nothing that is not approved, and says what to ask the user', async () => {
    await start();
    const { id, ask_user } = await add([writer('a', { proof: { positive: 'touch ran' } })]);
    assert.match(ask_user, new RegExp(`approve ${id} --inline`));
    for (const name of ['claim', 'run', 'prove'])
      assert.match(await server.refusal(name, { id }), new RegExp(`not been approved.* Ask them .* approve ${id}`));

    await project.do('approve', '--inline', '--yes');
    assert.match(await server.refusal('run', { id }), /inline work only/);
    await project.do('edit', 'a', 'proof.positive=touch ran too');
    assert.match(await server.refusal('claim', { id, unit: 'a' }), /approv/);
    assert.match((await server.call('next', { id })).ask_user, /Only the user can approve/);
    assert.equal(project.has('ran'), false);
  });

  it("blocks an edit outside the scope, which the caller cannot pass off as the user's", async () => {
    await start();
    const id = await approved([writer('a')]);
    await server.text('claim', { id });
    project.write({ 'a.txt': 'a\n', 'README.md': 'Changed\n' });
    assert.match(await server.refusal('finish', { id, mine: ['README.md'] }), /mine/);
    const { unit, needs_user, ask_user } = await server.call('finish', { id });
    assert.equal(unit.status, 'blocked');
    assert.match(needs_user[0], /README\.md/);
    assert.match(ask_user, new RegExp(`status ${id}`));
  });

  it('starts a run that outlives it, stops it, and resumes it', async () => {
    await start({ agent: async ({ gate, work }) => void (await gate('agent'), work()) });
    const { id } = await add([writer('a')]);
    await project.do('approve', '--yes', ...project.agentFlags);
    assert.match(await server.refusal('run', { id, unit: 'b' }), /no unit "b"/);
    assert.equal((await server.call('run', { id })).busy, true);
    await project.reached('agent');
    await server.client.close();

    server = await connect(project);
    const [{ pid }] = project.calls;
    assert.deepEqual([(await server.call('status', { id })).counts, isRunning(pid)], [{ running: 1 }, true]);
    assert.deepEqual([(await server.call('stop', { id })).status, isRunning(pid)], ['paused', false]);

    project.open('agent');
    await server.call('run', { id });
    const ended = await server.call('status', { id, wait_s: 50 });
    assert.deepEqual([ended.status, standings(ended)], ['completed', { a: 'done/proved' }]);
  });

  for (const how of ['cancelled', 'left by its client']) {
    it(`ends a proof when the call is ${how}, and the work can still be finished`, async () => {
      await start();
      const pidFile = path.join(project.folder, 'pid');
      const positive = `test -f a.txt && { echo $$ > "${pidFile}"; ${project.gateCommand('proof')}; }`;
      const id = await approved([writer('a', { proof: { positive } })]);
      await server.text('claim', { id });
      project.write({ 'a.txt': 'a\n' });
      const cancel = new AbortController();
      const finishing = assert.rejects(server.call('finish', { id }, { signal: cancel.signal }));
      await project.reached('proof');
      await (how === 'cancelled' ? cancel.abort() : server.client.close());
      await finishing;
      await until(() => !isRunning(Number(fs.readFileSync(pidFile, 'utf8'))));

      if (how !== 'cancelled') server = await connect(project);
      await until(async () => (await server.call('status', { id, wait_s: 5 })).counts.ready);
      project.open('proof');
      await server.text('claim', { id });
      const { status, unit } = await server.call('finish', { id });
      assert.deepEqual([status, unit.proof, unit.attempts], ['completed', 'proved', 1]);
    });
  }

  it("adds a file by its path in the project, names a plan's faults, and lists only this project", async () => {
    await start({
      files: { 'specs/tasks.md': '## Phase 1\n\n- [x] T001 Begin\n- [ ] T002 Go on\n', 'other/README.md': '' },
    });
    const { id, counts } = await server.call('add_plan', { file: 'specs/tasks.md' });
    assert.deepEqual(counts, { done: 1, needs_refinement: 1 });
    await server.call('add_plan', { file: '../specs/tasks.md', repo: 'other' });
    const { workflows, in_other_projects } = await server.call('list');
    assert.deepEqual([workflows.map((each) => each.id), in_other_projects], [[id], 1]);
    assert.equal((await server.call('list', { all: true })).workflows.length, 2);
    const text = JSON.stringify({ title: 'Typo', units: [writer('a', { scop: [] })] });
    assert.match(await server.refusal('add_plan', { text }), /Did you mean "scope"/);
  });

  it('keeps its answers short at thousands of units, and pages through them', async () => {
    await start();
    const units = Array.from({ length: 5000 }, (_, at) =>
      writer(`u${at}`, at % 2 ? { open_questions: ['Why? '.repeat(200)] } : {}),
    );
    const id = await approved(units);
    for (const name of ['status', 'next']) assert.ok((await server.text(name, { id })).length < 12_000);
    const page = await server.call('status', { id, only: 'needs_refinement' });
    assert.deepEqual(page.counts, { ready: 2500, needs_refinement: 2500 });
    const following = await server.call('status', { id, only: 'needs_refinement', offset: page.next_offset });
    assert.deepEqual([page.units.at(-1).unit, following.units[0].unit], ['u59', 'u61']);
  });
});
