import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { NoUsableAgent } from '../../src/actions/refusals';
import { mayBring, missingIn } from '../../src/runner/commands/missing-program';
import { writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { User, useStandInHosts } from './user';

const proving = (positive, more = {}) => writer('a', { proof: { positive }, ...more });

function install(user, name, script) {
  writeFiles(user.folder, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(path.join(user.folder, 'bin', name), 0o755);
}

describe('What no agent can mend costs no call', () => {
  useStandInHosts();

  it('a missing test runner: named at approval, held, and one call once it is installed', async () => {
    const user = await new User().add([proving('my-runner')]);
    user.env.PATH = [path.join(user.folder, 'bin'), user.env.PATH].join(path.delimiter);
    const { needs, by } = await user.do('run');
    assert.match(user.reviews[0].warnings.join(), /my-runner is missing, and the commands of a need it/);
    assert.deepEqual([needs[0].title, by.a.attempts, user.calls], ['Cannot run', 0, []]);
    assert.equal((await user.do('resume')).needs[0].title, 'Cannot run');
    install(user, 'my-runner', 'test -f a.txt');
    assert.deepEqual([(await user.do('run', { unit: 'a' })).by.a.proof, user.calls.length], ['proved', 1]);

    const { history } = await user.ask('show', { unit: 'a' });
    const log = await user.ask('log', { unit: 'a', attempt: 1 });
    const listed = history.map(({ number, outcome }) => [number, outcome]);
    assert.deepEqual([user.calls[0].attempt, listed, log.commands[0].exitCode], [1, [[1, 'done']], 0]);
  });

  it('a tool that goes missing during the work: the kept work is judged again', async () => {
    const user = new User({
      agent: ({ work }) => (work(), fs.rmSync(path.join(user.folder, 'bin'), { recursive: true })),
    });
    await user.add([proving('my-runner')]);
    user.env.PATH = [path.join(user.folder, 'bin'), user.env.PATH].join(path.delimiter);
    install(user, 'my-runner', 'test -f a.txt');
    assert.equal((await user.do('run')).needs[0].title, 'Cannot run');
    install(user, 'my-runner', 'test -f a.txt');
    assert.deepEqual([(await user.do('retry', { unit: 'a' })).by.a.proof, user.calls.length], ['proved', 1]);
  });

  it('a missing agent command', async () => {
    const user = await new User().add([writer('a')]);
    const refusal = await user.ask('run', { agent_command: 'no-such-agent --print' }).catch((error) => error);
    assert.ok(refusal instanceof NoUsableAgent);
    assert.match(refusal.message, /no-such-agent is missing/);
    assert.deepEqual(user.state.attempts, []);
  });

  it('a proof that never ends is paid for once, and one that watches unless CI is set just works', async () => {
    const user = await new User().add(
      [proving('sleep 30'), writer('b', { proof: { positive: 'test -n "$CI" || sleep 30; test -f b.txt' } })],
      { limits: { proof_s: 1 } },
    );
    delete user.env.CI;
    const { needs, by } = await user.do('run');
    assert.deepEqual([needs[0].title, by.b.proof, user.calls.length], ['Proof never ends', 'proved', 2]);
  });

  it('a command that cannot run in a copy holds its unit only until it is edited', async () => {
    const user = new User();
    await user.add([proving(`cd ${user.repo} && test -f a.txt`)]);
    assert.equal((await user.do('run')).needs[0].title, 'Cannot run in a copy');
    await user.ask('editUnit', { unit: 'a', keys: { 'proof.positive': 'test -f a.txt' } });
    assert.doesNotMatch(JSON.stringify((await user.view()).needs), /in a copy/);
    assert.deepEqual([(await user.do('resume')).status, user.calls.length], ['completed', 1]);
  });

  // The command, what it printed, the unit's scope and setup, and whether the unit may bring what is missing.
  const jest = ['npm test', 'sh: 1: jest: not found\n'];
  const pytest = ['python -m pytest tests/test_a.py', '/usr/bin/python: No module named pytest\n'];
  const CASES = [
    [...jest, { scope: ['src'] }, false],
    [...jest, { scope: ['src', 'package.json'], setup: 'npm install' }, true],
    [...jest, { scope: ['src/a.js'], setup: 'npm install' }, false],
    ['npm run e2e', 'npm error Missing script: "e2e"\n', { scope: ['src'] }, false],
    ['npm run e2e', 'npm error Missing script: "e2e"\n', { scope: ['package.json'] }, true],
    [...pytest, { scope: ['tests'] }, false],
    ['python -m shop.cli', '/usr/bin/python: No module named shop.cli\n', { scope: ['shop'] }, true],
    ['./check.sh', '', { scope: ['check.sh'] }, true],
    ['./check.sh', '', { scope: ['src'] }, false],
    ['make && ./build/app', '', { scope: ['src'] }, true],
    ['my-runner src/a.js', '', { scope: ['.'] }, false],
  ];
  for (const [command, output, spec, expected] of CASES) {
    it(`${JSON.stringify([command, spec])} is ${expected ? '' : 'not '}the unit's to bring`, () => {
      const absent = command.split(' && ').at(-1).split(' ')[0];
      const error = output ? undefined : `could not run (${absent}: not found)`;
      const missing = missingIn({ command, exitCode: 1, error }, output);
      assert.ok(missing);
      assert.equal(mayBring(spec, command, missing), expected);
    });
  }

  it("takes a test's own words for nothing", () => {
    const output = 'test.sh: 3: greet: not found\nModuleNotFoundError: No module named shop\n';
    assert.equal(missingIn({ command: 'sh test.sh', exitCode: 1 }, output), undefined);
  });
});

describe('What was paid for is kept', () => {
  useStandInHosts();

  const appends = ({ cwd }) => (
    fs.appendFileSync(path.join(cwd, 'a.txt'), 'x'),
    { uncertainty: 'One more x, I think' }
  );
  const TWICE = proving('grep xx a.txt || { seq 3000; echo "FAILED wants two"; seq 1000; false; }');

  it('a retry begins with the last patch, its diagnosis and the failing lines', async () => {
    const user = await new User({ agent: appends }).add([TWICE]);
    assert.deepEqual([(await user.do('run')).status, user.read('a.txt')], ['completed', 'xx']);
    assert.match(user.calls[1].brief, /did not succeed.*One more x.*FAILED wants two.*Earlier work.*a\.txt/s);
  });

  it('or starts afresh, if the user says so', async () => {
    const user = await new User({ agent: appends }).add([TWICE], { limits: { max_attempts: 1 } });
    await user.do('run');
    assert.deepEqual((await user.ask('diff', { unit: 'a' })).files, ['a.txt']);
    await user.ask('stop');
    await user.ask('retry', { unit: 'a', afresh: true });
    assert.deepEqual((await user.ask('diff', { unit: 'a' })).files, []);
    assert.equal((await user.do('resume')).by.a.status, 'failed');
    assert.doesNotMatch(user.calls[1].brief, /did not succeed|Earlier work/);
    assert.deepEqual([(await user.do('retry', { unit: 'a' })).status, user.calls.length], ['completed', 3]);
  });

  const proposing =
    (proposed_proof, status) =>
    ({ work }) => (work(), { status, proposed_proof, uncertainty: 'A typo' });
  for (const status of ['done', 'blocked']) {
    it(`a proof that a ${status} agent proposes is approved in one step, and judges the kept work`, async () => {
      const user = await new User({ agent: proposing('test -f a.txt', status) }).add([proving('test -f typo.txt')]);
      assert.match((await user.do('run')).needs[0].text, /proof is wrong \(A typo\).*: test -f a\.txt$/);
      const { by } = await user.do('accept', { unit: 'a' });
      assert.deepEqual([by.a.proof, user.calls.length, user.reviews.length], ['proved', 1, 1]);
    });
  }

  it('a disputed proof that the user corrects in the plan file judges the kept work', async () => {
    const user = await new User({ agent: proposing('test -f a.txt', 'done') }).add([proving('test -f typo.txt')]);
    await user.do('run');
    const text = JSON.stringify({ title: 'Test', review_waiver: 'A test', units: [proving('test -s a.txt')] });
    await user.ask('add', { repo: user.repo, text, resume: true });
    assert.deepEqual([(await user.do('run')).by.a.proof, user.calls.length], ['proved', 1]);
  });

  it('a proposed proof that cannot fail gives no green, and none is run before the user approves it', async () => {
    const user = await new User({ agent: proposing('touch "$HOME/ran"', 'done') }).add([proving('test -f typo.txt')]);
    await user.do('run');
    assert.equal(fs.existsSync(path.join(user.folder, 'ran')), false);
    assert.equal((await user.do('accept', { unit: 'a' })).by.a.proof, 'weak');
  });

  it('stored patches land again after a reset, beside later edits, and not over them', async () => {
    const OLD = 'one\ntwo\nthree\nfour\nfive\n';
    const agent = ({ unit, cwd, write }) =>
      write({
        'f.txt': fs.readFileSync(path.join(cwd, 'f.txt'), 'utf8').replace(unit, unit.toUpperCase()),
        'new.txt': unit,
      });
    const shout = (id, more) =>
      writer(id, { scope: ['f.txt', 'new.txt'], proof: { positive: `grep ${id.toUpperCase()} f.txt` }, ...more });
    const user = await new User({ files: { 'f.txt': OLD }, agent }).add([
      shout('one'),
      shout('five', { depends_on: 'one' }),
    ]);
    await user.do('run');

    user.write({ 'f.txt': OLD.replace('one', 'mine') });
    await assert.rejects(user.ask('apply'), /Nothing was applied.*f\.txt/);
    // As `git reset --hard` leaves it: the new file is still there.
    user.write({ 'f.txt': OLD.replace('three', 'mine') });
    assert.deepEqual((await user.ask('apply')).files, ['f.txt']);
    assert.deepEqual([user.read('f.txt'), user.read('new.txt')], ['ONE\ntwo\nmine\nfour\nFIVE\n', 'five']);
    assert.deepEqual(
      [(await user.view()).by.five.proof, (await user.ask('apply')).files, user.calls.length],
      ['proved', [], 2],
    );
  });
});
