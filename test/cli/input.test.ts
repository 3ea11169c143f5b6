import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, reader, writer } from '../support/project';

const planText = (...units) => JSON.stringify({ title: 'T', units }, undefined, 1);

describe('Bad input on the command line', () => {
  const plans = {
    'a cycle': [planText(writer('a', { depends_on: ['b'] }), writer('b', { depends_on: ['a'] })), /cycle: a → b → a/],
    'an unknown id': [
      planText(writer('store'), writer('b', { depends_on: ['stor'] })),
      /unknown unit "stor"\. Did you mean "store"/,
    ],
    'a repeated id': [planText(writer('a'), writer('a')), /"a" is repeated/],
    'a mistyped key': [planText(writer('a', { depend_on: [] })), /Did you mean "depends_on"/],
    'a scope above the project': [planText(writer('a', { scope: ['../x'] })), /above the project/],
    'a coordinator as a role': [planText(reader('a', { role: 'orchestrator' })), /cannot be a role/],
    'a cut-off file': [planText(writer('a')).slice(0, -12), /cut off/],
    'too many units': [planText(...Array.from({ length: 20_001 }, (_, at) => ({ unit: at }))), /at most 20,000 units/],
    'deep nesting': [`{"title":${'['.repeat(100_000)}`, /nested more than/],
  };
  for (const [fault, [text, cause]] of Object.entries(plans)) {
    it(`exits 2 for ${fault}, with file, line and cause, and stores nothing`, async () => {
      const project = new Project({ files: { 'p.baton.json': text } });
      const { code, stdout, stderr } = await project.baton('run', 'p.baton.json', '--yes', ...project.agentFlags);
      assert.match(stderr, /^(p\.baton\.json:\d+:\d+: .*\n)+$/);
      assert.match(stderr, cause);
      assert.deepEqual([code, stdout, fs.existsSync(project.home)], [2, '', false]);
    });
  }

  it('exits 2 for a file that is missing, huge or not UTF-8, an unknown id, and a wrong option', async () => {
    const project = new Project({
      files: { 'huge.json': '', 'wide.json': Buffer.from(`\uFEFF${planText(writer('a'))}`, 'utf16le') },
    });
    fs.truncateSync(path.join(project.repo, 'huge.json'), 65 << 20);
    const { id } = await project.add([writer('store')]);
    const cases = [
      [['add', 'none.json'], /no such file/],
      [['add', 'huge.json'], /limit of 64 MB/],
      [['add', 'wide.json'], /Save it as UTF-8/],
      [['add', 'wide.json', '--repo', 'nowhere'], /nowhere does not exist/],
      [['status', '../../x'], /no workflow/],
      [['log', id, 'stor'], /Did you mean "store"/],
      [['run', id, '--agent', 'other'], /codex, copilot/],
      [['plan', 'x', '--budget', 'huge'], /small, medium, large/],
    ];
    for (const [args, cause] of cases) {
      const { code, error } = await project.json(...args);
      assert.match(error, cause);
      assert.equal(code, 2, args.join(' '));
    }
  });

  it('reads a plan as people save it the same as a clean one', async () => {
    const messy =
      '\uFEFF// mine\r\n{"title": "T", "units": [\r\n{"unit": 1, "goal": "g", "acceptance": "a", "scope": [".\\\\src\\\\x"],},\r\n{"unit": 2, "goal": "g", "acceptance": "a", "depends_on": [1]},]}';
    const clean = planText(
      { unit: '1', goal: 'g', acceptance: ['a'], scope: ['src/x'] },
      { unit: '2', goal: 'g', acceptance: ['a'], depends_on: ['1'] },
    );
    const project = new Project({ files: { 'messy.baton.json': messy, 'clean.baton.json': clean } });
    assert.deepEqual(
      (await project.json('add', 'messy.baton.json')).units,
      (await project.json('add', 'clean.baton.json')).units,
    );
  });
});

describe('Text from users and agents', () => {
  it('stays text in the terminal, in reports and in commands', async () => {
    const hostile =
      '\u001b]0;title\u0007\u001b[2J\u009b1A <img src=x onerror=1> [click](command:quit) $(touch pwned) | @someone';
    const project = new Project({
      data: { hostile },
      agent: ({ data, work }) => (console.error(data.hostile), work(), { evidence: [data.hostile] }),
    });
    await project.add(
      [writer('a', { goal: hostile, proof: { positive: 'printf "\\033[2J"; test -f a.txt # \u001b[8m' } })],
      { title: hostile },
    );
    await project.do('note', hostile);
    const outputs = [await project.startRun(), await project.baton('list')];
    for (const args of [['status'], ['history'], ['show', 'a'], ['log', 'a'], ['status', '--json'], ['report']])
      outputs.push(await project.baton(args[0], project.id, ...args.slice(1)));

    for (const { stdout, stderr } of outputs) assert.doesNotMatch(stdout + stderr, /(?![\n\t])\p{Cc}/u);
    assert.match(outputs[0].stderr, /# \\u001b\[8m/);
    assert.equal(JSON.parse(outputs.at(-2).stdout).title, hostile);
    assert.doesNotMatch(outputs.at(-1).stdout, /<img|[^\\]\]\(command:|@someone/);
    assert.deepEqual(fs.readdirSync(project.repo), ['README.md', 'a.txt']);
  });

  it("hides no character of a unit's commands", async () => {
    const project = new Project();
    await project.add([writer('a', { setup: 'true\nfalse', proof: { positive: 'fal\u200bse' } })]);
    const { stdout } = await project.baton('show', project.id, 'a');
    assert.match(stdout, /^Setup: +true ⏎ false\nProof: +fal\\u200bse$/m);
  });
});
