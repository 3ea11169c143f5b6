import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { commitSentences } from '../../src/view/commits';
import { User, useStandInHosts } from '../engine/user';
import { Project, reader, standings, writer } from '../support/project';

describe('Handing a workflow over', () => {
  let project;
  const git = (...args) => execFileSync('git', args, { cwd: project.repo, env: project.env, encoding: 'utf8' });

  before(async () => {
    project = new Project({
      files: { 'list.txt': 'one\ntwo\nthree\nfour\nfive\n' },
      agent: ({ unit, fs, write }) => {
        if (unit === 'review') return { findings: [{ kind: 'test_gap', path: 'list.txt', line: 1, text: 'No `a_b`' }] };
        if (unit === 'checklist') return { findings: [{ kind: 'manual_check', text: 'Read it <b>aloud</b>' }] };
        const word = unit === 'first' ? 'one' : 'five';
        write('list.txt', fs.readFileSync('list.txt', 'utf8').replace(word, unit));
        return { evidence: ['list.txt:1 It is perfect'] };
      },
    });
    git('init', '-qb', 'main');
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.com');
    git('add', '-A');
    git('commit', '-qm', 'chore: start');
    const renaming = (id, more) =>
      writer(id, { goal: `Name the ${id}`, scope: 'list.txt', proof: { positive: `grep ${id} list.txt` }, ...more });
    await project.add([renaming('first', { requirements: 'R1' }), renaming('last', { requirements: 'R2' })], {
      title: 'Name the ends',
      goal: 'The list names its ends',
      review: true,
      checks: ['grep two list.txt'],
      requirements: [
        { id: 'R1', text: 'It starts with `first`' },
        { id: 'R2', text: 'It ends with `last`' },
      ],
    });
    await project.run('--unit', 'first');
    project.write({ 'list.txt': project.read('list.txt').replace('three', 'MINE') });
    assert.equal((await project.baton('commit', project.id, '--each', '-m', 'Both')).code, 2);
    await project.do('commit');
    assert.equal((await project.run()).status, 'completed');
  });

  it("shows its changes without the user's edit between two landings", async () => {
    const { diff } = await project.do('diff');
    assert.deepEqual(diff.match(/^[-+]\w+/gm), ['-one', '+first', '-five', '+last']);
    assert.doesNotMatch(project.briefOf('review'), /MINE/);
  });

  it('describes the change for a reviewer', async () => {
    const { stdout } = await project.baton('report', project.id, '--pr');
    assert.match(stdout, /^# Name the ends\n\nThe list names its ends\n\n## What changed\n\n- Name the first \(`list/);
    assert.match(stdout, /- It ends with `last`\n {2}- `grep last list\.txt`: \*\*\w+.*See `list\.txt:1`/);
    assert.match(stdout, /## Not tested\n[^#]*- `list\.txt:1` No `a_b`\n.*## Manual checks\n\n- \[ \] Read it &lt;b>/s);
    assert.match(stdout, /## Checks\n\n- `grep two list\.txt`: passes\n/);
    assert.doesNotMatch(stdout, /perfect|agent call|mermaid/);
  });

  it("commits what is left in the log's style, once, and not from inside a run", async () => {
    const inside = await project.start(['commit', project.id], { env: { BATON_WORKFLOW: project.id } });
    assert.match(inside.stderr, /inside a run/);
    const { stdout } = await project.baton('commit', project.id, '--branch', 'ends');
    assert.match(stdout, /^\w{7} {2}feat: name the last \(1 file\)\nMade 1 commit on ends/);
    assert.equal(git('log', '--format=%s'), 'feat: name the last\nfeat: name the ends\nchore: start\n');
    assert.equal(git('show', 'HEAD:list.txt'), 'first\ntwo\nthree\nfour\nlast\n');
    assert.match((await project.do('commit')).error, /already committed/);
  });
});

describe('A commit hook that reformats files', () => {
  useStandInHosts();

  async function landedWith(hook, units = [writer('a'), writer('b')]) {
    const user = new User();
    const git = (...args) => execFileSync('git', args, { cwd: user.repo, env: user.env, encoding: 'utf8' });
    git('init', '-qb', 'main');
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.com');
    fs.writeFileSync(path.join(user.repo, '.git/hooks/pre-commit'), `#!/bin/sh\n${hook}\n`, { mode: 0o755 });
    await user.add(units);
    await user.do('run');
    return user;
  }

  it('leaves the work green, committed and ready to undo', async () => {
    const user = await landedWith('echo A > a.txt; git add a.txt');
    assert.deepEqual((await user.ask('commit')).changed_by_hooks, ['a.txt']);
    assert.deepEqual(standings(await user.view()), { a: 'done/proved', b: 'done/proved' });
    await assert.rejects(user.ask('commit'), /already committed/);
    assert.deepEqual((await user.ask('undo', { unit: 'a' })).files, ['a.txt']);
    await assert.rejects(user.ask('commit'), /commits no Undo: if you had committed a, commit its removal/);
  });

  it('is named if it breaks a proof, and what it did not commit stays out of the patch', async () => {
    const user = await landedWith('echo MINE > a.txt', [writer('a', { proof: { positive: 'grep a a.txt' } })]);
    assert.match(commitSentences(await user.ask('commit')).join(' '), /hook changed a\.txt.* fails for a\./);
    assert.doesNotMatch((await user.ask('diff')).diff, /MINE/);
    assert.equal((await user.view()).status, 'stopped');
  });

  it('is named if it then refuses the commit', async () => {
    const user = await landedWith('echo A > a.txt; exit 1', [writer('a')]);
    await assert.rejects(user.ask('commit'), /Nothing was committed.*hook changed a\.txt/s);
  });
});

describe('An answer', () => {
  it('is shown as its author wrote it, in a terminal and in the report', async () => {
    const answer = 'README.md:1 Use `a_b` if x >= 1:\n\n```js\nif (a < b) go();\n```';
    const project = new Project({ data: { answer }, agent: ({ data }) => ({ evidence: [data.answer, '\u001b[2J'] }) });
    await project.add([reader('look')]);
    const listed = `- ${answer.replace(/\n(?=.)/g, '\n  ')}\n- \\u001b[2J`;
    assert.ok((await project.startRun()).stdout.includes(listed));
    assert.ok((await project.baton('report', project.id)).stdout.includes(listed.split('\n- ')[0]));
  });
});
