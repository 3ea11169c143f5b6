import assert from 'node:assert/strict';
import { actions } from '../../src/actions';
import { citationText, citationsIn } from '../../src/playbook/findings';
import { openFindings, threadsOf } from '../../src/playbook/threads';
import { createEngine } from '../../src/runner/engine';
import { movedLine } from '../../src/view/moved-line';
import { Project, dist, standings, writer } from '../support/project';

/** Each task gives its answers in turn. `write` has the files that it writes first. */
function scripted(answers, files = {}) {
  return new Project({
    files,
    data: answers,
    agent: ({ unit, attempt, data, work, write }) => {
      if (!data[unit]) return void work();
      const { write: written = {}, ...answer } = [data[unit]].flat()[attempt - 1] ?? data[unit];
      for (const [file, content] of Object.entries(written)) write(file, content);
      return answer;
    },
  });
}

const testOf = (name, expected) =>
  `require('node:assert').deepEqual(require('../src/${name}.js').${name}(2), ${JSON.stringify(expected)});\n`;
const codeOf = (name, body) => `exports.${name} = function (n) {\n  return ${body};\n};\n`;
const feature = (name, more = {}) => ({
  unit: name,
  goal: `Add ${name}`,
  acceptance: `${name} works`,
  scope: [`src/${name}.js`, `test/${name}.test.js`, `types/${name}.d.ts`],
  proof: { positive: `node test/${name}.test.js` },
  ...more,
});
const workOn = (name, body, expected, more = {}) => ({
  write: {
    [`src/${name}.js`]: codeOf(name, body),
    [`test/${name}.test.js`]: testOf(name, expected),
    [`types/${name}.d.ts`]: `export function ${name}(n: number): number;\n`,
    ...more,
  },
});

describe('The calls that a task takes, planning included', () => {
  it('a question: 1, with checked citations and no approval', async () => {
    const answer = 'It is `a_b` >= 1 (README.md:1), not `src/gone.js:4`.\n\n```js\nat x.js:9\n```';
    const project = scripted({ plan: { title: 'What it is', answer, requirements: [], units: [] } });
    const { code, stdout } = await project.baton('plan', 'What is it?', ...project.agentFlags);
    assert.ok(
      stdout.includes(`${answer}\n\nBaton checked 2 citations. These point at nothing: src/gone.js:4.`),
      stdout,
    );
    [{ id: project.id }] = await project.json('list');
    const { status, needs } = await project.do('status');
    assert.deepEqual([code, status, needs, project.called], [0, 'completed', [], ['plan']]);
    assert.ok((await project.do('report')).markdown.includes(answer));
  });

  it('two sentences of documentation: 2', async () => {
    const scope = ['README.md', 'docs/use.md'];
    const project = scripted({
      plan: { title: 'Explain', units: [writer('docs', { role: 'tech-writer', scope, proof: null })] },
      docs: { write: { 'README.md': 'A project. It is small.\n', 'docs/use.md': 'Run it.\n' } },
    });
    await project.plan('Say that it is small, and how to use it');
    assert.deepEqual([(await project.run()).status, project.called], ['completed', ['plan', 'docs']]);
  });

  it('a feature of 11 files that adds an export, with one defect: 8 at most; then a follow-up on one unit: 1', async () => {
    const exported = { 'src/index.js': "exports.half = require('./half.js').half;\n", 'README.md': 'Has half\n' };
    const half = feature('half', { complexity: { breadth: 4 } });
    half.scope.push(...Object.keys(exported));
    const project = scripted({
      plan: { title: 'Add sums', units: [feature('twice'), feature('next'), half] },
      'split-2': { units: [], indivisible: 'It is one export line.' },
      twice: workOn('twice', 'n * 2', 4),
      next: workOn('next', 'n + 2', 4),
      half: workOn('half', 'n / 2', 1, exported),
      review: { findings: [{ kind: 'defect', path: 'src/next.js', line: 2, text: 'It skips a number' }] },
      'next-fix': workOn('next', 'n + 1', 3),
      'twice-follow-up': {
        write: {
          'src/twice.js': codeOf('twice', 'n * 2').concat('exports.thrice = (n) => n * 3;\n'),
          'test/twice.test.js': testOf('twice', 4).concat(testOf('thrice', 6).replace('thrice.js', 'twice.js')),
        },
        replies: [{ comment: null, text: 'Added `thrice`.' }],
      },
    });
    const planned = await project.plan('Add three sums');
    assert.deepEqual([planned.by.half.status, planned.by.half.flags], ['ready', ['Not split: It is one export line.']]);
    assert.doesNotMatch(project.briefOf('split-2'), /project's files/);
    assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 8]);
    assert.equal((await project.do('diff')).files.length, 11);
    assert.match(project.briefOf('review-2'), /last review found.*\n- src\/next\.js:2 It skips a number/);

    const followed = await project.baton('follow-up', project.id, 'Add "thrice" too', '--unit', 'twice', '--yes');
    assert.match(followed.stdout, /completed.*- Added `thrice`\./s);
    assert.deepEqual([followed.code, project.called.slice(8)], [0, ['twice-follow-up']]);
    assert.match(project.briefOf('twice-follow-up'), /Add three sums.*## From the user\n\nAdd "thrice" too/s);
    assert.equal((await project.do('status')).by['twice-follow-up'].proof, 'proved');
  });
});

describe('A follow-up', () => {
  it('goes to the planner with the request, the results and what has landed, and runs only when asked', async () => {
    const requirements = [{ id: 'R1', text: 'There is an a' }];
    const second = (id) => ({
      title: 'Other',
      requirements: [{ id, text: 'A b' }],
      units: [writer('b', { requirements: id })],
    });
    const project = scripted({
      plan: { title: 'Add a', requirements, units: [writer('a', { requirements: 'R1' })] },
      a: { write: { 'a.txt': 'first line\n' }, evidence: ['a.txt:1 It is short'] },
      'plan-2': [second('R1'), second('R2')],
      'plan-3': [
        { answer: 'See nowhere.js:1', units: [] },
        { answer: 'See b.txt:1', units: [] },
      ],
    });
    await project.plan('Add a');
    await project.run();
    const added = await project.do('follow-up', 'Now add b');
    assert.deepEqual([added.code, added.title, added.by.b.status], [0, 'Add a', 'waiting']);
    assert.match(project.briefOf('plan-2'), /Now add b.*Add a.*R1: There is an a.*It is short.*\+first line/s);
    assert.match(project.briefOf('plan-2'), /"R1" is already in use/);

    assert.equal((await project.run()).status, 'completed');
    assert.match(project.briefOf('b'), /followed up with this.*Now add b/s);
    const asked = await project.do('follow-up', 'Where is b?', '--yes');
    assert.deepEqual([asked.status, asked.answers.map(({ text }) => text)], ['completed', ['See b.txt:1']]);
    assert.match((await project.do('report', '--pr')).markdown, /> Add a\n\n> Now add b\n\n## /);
  });

  it('may be answered with no change, but not ignored', async () => {
    const project = scripted({ 'a-follow-up': [{}, { replies: [{ text: 'Because.' }] }] });
    await project.addAndRun([writer('a')]);
    const { status, by } = await project.do('follow-up', 'Why?', '--unit', 'a', '--yes');
    const { attempts, proof, files_changed } = by['a-follow-up'];
    assert.deepEqual([status, attempts, proof, files_changed], ['completed', 2, 'none', []]);
  });

  it('does not start what the user has not asked to run', async () => {
    const project = scripted({ 'a-follow-up': { write: { 'a.txt': 'more' } } });
    await project.add([writer('a'), writer('b')]);
    await project.run('--unit', 'a');
    await project.do('follow-up', 'More', '--unit', 'a', '--yes');
    assert.deepEqual([project.called, project.read('a.txt')], [['a', 'a-follow-up'], 'more']);
  });
});

describe('Threads', () => {
  it("sends comments to their files' units, answers each, and settles a review whose defects are dealt with", async () => {
    const defect = (path) => ({ kind: 'defect', path, line: 1, text: `${path} is wrong` });
    const replies = [2, 1].map((comment) => ({ comment, text: `Reply ${comment}` }));
    const project = scripted({
      review: { findings: [defect('a.txt'), defect('README.md')] },
      'a-follow-up': { write: { 'a.txt': 'mended' }, replies },
      'b-follow-up': { write: { 'b.txt': 'mended' } },
    });
    const { needs } = await project.addAndRun([writer('a'), writer('b')], { review: true });
    assert.equal(needs[0].title, 'Decision');
    const { id } = project;
    const engine = createEngine({ env: project.env, dist });
    await actions.closeThread(engine, { id, thread: 'review finding 2' });
    assert.equal(engine.catalog.workflow(id).decisions.size, 1);

    const comment = (path, text, thread) => ({ path, line: 1, text, thread });
    const comments = [comment('a.txt', 'Fix', 'review finding 1'), comment('b.txt', 'B?'), comment('a.txt', 'A?')];
    assert.deepEqual((await actions.followUp(engine, { id, comments })).units, ['a-follow-up', 'b-follow-up']);
    assert.deepEqual([(await project.run()).status, project.calls.length], ['completed', 5]);
    assert.match(
      project.briefOf('a-follow-up'),
      /1\. a\.txt:1\n +review said: a\.txt is wrong\n +The user says: Fix\n2\./,
    );

    const workflow = engine.catalog.workflow(id);
    const said = Array.from(threadsOf(workflow).values(), ({ messages }) =>
      messages.map(({ text }) => text).join(' | '),
    );
    assert.deepEqual(said, [
      'a.txt is wrong | Fix | Reply 1',
      'README.md is wrong',
      'A? | Reply 2',
      'B? | The agent gave no reply. It changed b.txt.',
    ]);
    assert.deepEqual(openFindings(workflow), []);
  });
});

describe('Talking to a unit', () => {
  it("lands nothing before a running agent has read the user's note, which costs no attempt", async () => {
    const project = new Project({
      agent: async ({ unit, attempt, gate, write, fs }) => {
        if (unit === 'review') return;
        if (attempt === 1) await gate('working');
        write('a.txt', attempt === 1 ? 'red' : `${fs.readFileSync('a.txt', 'utf8')} and blue`);
      },
    });
    await project.add([writer('a')], { review: true, limits: { max_attempts: 1 } });
    const running = project.run();
    await project.reached('working');
    const fromInside = await project.start(['note', project.id, 'Green', '--unit', 'a'], {
      env: { BATON_WORKFLOW: 'x' },
    });
    assert.match(fromInside.stderr, /inside a run/);
    await project.do('note', 'Make it blue too', '--unit', 'a');
    project.open('working');
    assert.deepEqual([(await running).status, project.read('a.txt')], ['completed', 'red and blue']);
    assert.match(project.briefOf('a'), /## From the user\n\nMake it blue too/);
    assert.match(project.briefOf('review'), /- a: Make it blue too/);
  });

  it("answers an agent's question, and runs a unit as it is", async () => {
    const project = scripted({ a: [{ status: 'blocked', uncertainty: 'Which port?' }, { write: { 'a.txt': '' } }] });
    const { needs } = await project.addAndRun([writer('a'), writer('big', { complexity: { breadth: 4 } })]);
    assert.deepEqual(
      needs.map(({ offers }) => offers.slice(0, 2).join()),
      ['answer,retry', 'split,run_as_it_is'],
    );
    await project.do('answer', 'a', '8080');
    await project.do('as-is', 'big');
    assert.deepEqual(standings(await project.run()), { a: 'done/proved', big: 'done/proved' });
    assert.match(project.briefOf('a'), /Which port\?\nThe user's answer: 8080/);
  });
});

describe('A place in the code', () => {
  it("is found wherever an answer's prose cites it", () => {
    const text = 'See (a.js:1), `b/c.ts:2-9`, **app/(x)/[id]/d.tsx:3**; not 10:30, x.com:443 or http://a.js:80/b.';
    assert.deepEqual(citationsIn(text).map(citationText), ['a.js:1', 'b/c.ts:2', 'app/(x)/[id]/d.tsx:3']);
  });

  it('is found again after its file has changed', () => {
    const moved = (line, from, to) => movedLine(line, from.split('').join('\n'), to.split('').join('\r\n'));
    const lines = [moved(2, 'abc', 'xyabc'), moved(2, 'abc', 'xaYZc'), moved(2, 'abc', 'ac'), moved(3, 'abc', 'a')];
    assert.deepEqual(lines, [4, 3, 2, 1]);
  });
});
