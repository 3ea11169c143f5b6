import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { actions } from '../../src/actions';
import { Refusal } from '../../src/workflow/errors';
import { writer } from '../support/project';
import { User, useStandInHosts } from './user';

/** Runs `a`, whose first attempt does `first`. Later ones do the work. */
async function run(first, { unit = {}, files, before = async () => {} } = {}) {
  const user = new User({ files, agent: (call) => (call.attempt === 1 ? first(call, user) : call.work()) });
  await user.add([writer('a', unit)]);
  await before(user);
  await user.do('run');
  return user;
}

const works = ({ work }) => work();
const marker = (name) => `"$HOME/${name}"`;

/** How each hold comes about. */
const HOLDS = {
  out_of_scope: () => run(({ work, write }) => (work(), write({ 'README.md': 'Changed\n' }))),
  only_new_files_outside: () => run(({ write }) => write({ 'other.txt': '' })),
  proof_may_need_files: () =>
    run(({ work, write }) => (work(), write({ 'helper.txt': '' })), {
      unit: { proof: { positive: 'test -f a.txt -a -f helper.txt' } },
    }),
  conflict: () => run(({ work }, user) => (work(), user.write({ 'a.txt': 'mine\n' }))),
  given_back: () => run(({ work }) => (work(), { status: 'blocked', uncertainty: 'Which name?' })),
  patch_review: () => run(works, { before: (user) => (user.options = { reviewPatches: true }) }),
  async accepted_work_failed() {
    const user = await HOLDS.only_new_files_outside();
    await user.do('accept', { unit: 'a' });
    return user;
  },
  blocked_by_user: () => run(works, { before: (user) => user.ask('block', { unit: 'a' }) }),
  async undone() {
    const user = await run(works);
    await user.do('undo', { unit: 'a' });
    return user;
  },
  missing_skills: () => run(works, { unit: { skills_required: ['absent'] } }),
  cannot_land: () =>
    run(
      ({ write }, user) => {
        write({ 'out/a.txt': '' });
        fs.renameSync(path.join(user.repo, 'out'), path.join(user.folder, 'elsewhere'));
        fs.symlinkSync(path.join(user.folder, 'elsewhere'), path.join(user.repo, 'out'));
      },
      { files: { 'out/keep': '' }, unit: { scope: 'out', proof: { positive: 'test -f out/a.txt' } } },
    ),
  // It fails once, in the real folder.
  setup_failed_after_landing: () =>
    run(works, {
      unit: { setup: `test "$PWD" != "$HOME/project" -o -f ${marker('tried')} || ! touch ${marker('tried')}` },
    }),
};

const ACTIONS = {
  accept: (user) => user.do('accept', { unit: 'a' }),
  retry: (user) => user.do('retry', { unit: 'a' }),
  resume: (user) => user.do('resume'),
  edit: (user) => user.do('editUnit', { unit: 'a', keys: { goal: 'Another goal' } }),
  dispatch: (user) => user.do('run', { unit: 'a', host: 'copilot' }),
  claim: (user) => user.do('claim', { unit: 'a' }),
  undo: (user) => user.do('undo', { unit: 'a' }),
  cancel: (user) => user.do('cancel', { unit: 'a' }),
};

// What the unit is afterwards, with the calls that the action cost. `held`: as before. `no`: refused.
// prettier-ignore
const TABLE = {
  //                           accept                  retry       resume  edit    dispatch claim undo      cancel
  out_of_scope:               ['done',                 'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  only_new_files_outside:     ['accepted_work_failed', 'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  proof_may_need_files:       ['done',                 'failed+2', 'held', 'held', 'no',    'no', 'no',     'cancelled'],
  conflict:                   ['held',                 'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  given_back:                 ['done',                 'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  patch_review:               ['done',                 'held+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  accepted_work_failed:       ['held',                 'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  blocked_by_user:            ['no',                   'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  undone:                     ['no',                   'done+1',   'held', 'held', 'no',    'no', 'no',     'cancelled'],
  missing_skills:             ['no',                   'held',     'held', 'held', 'held',  'no', 'no',     'cancelled'],
  cannot_land:                ['held',                 'held',     'held', 'held', 'no',    'no', 'no',     'cancelled'],
  setup_failed_after_landing: ['done',                 'done',     'held', 'done', 'no',    'no', 'undone', 'no'],
};

/** The offer that stands for each action, where one does. */
const OFFERS = { accept: 'accept', retry: 'retry', edit: 'edit', undo: 'undo', cancel: 'cancel' };

describe('Each hold against each action', () => {
  useStandInHosts();

  for (const [hold, expected] of Object.entries(TABLE)) {
    it(hold, async () => {
      const seen = [];
      let user;
      for (const [name, perform] of Object.entries(ACTIONS)) {
        // An action that changed nothing leaves the hold for the next one.
        if (!['held', 'no'].includes(seen.at(-1))) user = await HOLDS[hold]();
        assert.equal(user.state.units.get('a').hold?.kind, hold);
        const [{ offers }] = (await user.view()).needs;
        const calls = user.calls.length;
        const view = await perform(user).catch((error) =>
          error instanceof Refusal ? undefined : Promise.reject(error),
        );
        if (OFFERS[name])
          assert.equal(offers.includes(OFFERS[name]), view !== undefined, `${name} is offered if it is taken`);
        const now = user.state.units.get('a').hold?.kind ?? view?.by.a.status;
        const cost = user.calls.length > calls ? `+${user.calls.length - calls}` : '';
        seen.push(view ? `${now === hold ? 'held' : now}${cost}` : 'no');
      }
      assert.deepEqual(seen, expected);
    });
  }
});

describe('Accept', () => {
  useStandInHosts();

  it('waives one hold, and leaves the next to the user', async () => {
    const user = await run(({ work, write }) => (work(), write({ 'README.md': 'Changed\n' })), {
      before: (each) => (each.options = { reviewPatches: true }),
    });
    assert.equal((await user.do('accept', { unit: 'a' })).needs[0].title, 'Patch to look at');
    assert.equal(user.read('README.md'), 'A project\n');
    assert.deepEqual([(await user.do('accept', { unit: 'a' })).status, user.calls.length], ['completed', 1]);
  });

  const LINES = ['one', 'two', 'three', 'four', 'five', 'six', 'seven'];
  const text = (changes = {}) => LINES.map((line) => `${changes[line] ?? line}\n`).join('');
  const MINE = text({ one: 'my one', four: 'my four' });
  const conflicted = (positive) =>
    run(
      ({ write }, user) => {
        write({ 'f.txt': text({ one: 'ONE', seven: 'SEVEN' }) });
        user.write({ 'f.txt': MINE });
      },
      { files: { 'f.txt': text() }, unit: { scope: 'f.txt', proof: { positive } } },
    );

  for (const [keep, one] of Object.entries({ yours: 'my one', agents: 'ONE' })) {
    it(`gives the side "${keep}" the conflicting lines only`, async () => {
      const user = await conflicted('grep -q SEVEN f.txt');
      assert.equal((await user.do('accept', { unit: 'a', keep })).by.a.proof, 'proved');
      assert.equal(user.read('f.txt'), text({ one, four: 'my four', seven: 'SEVEN' }));
      await user.do('undo', { unit: 'a' });
      assert.equal(user.read('f.txt'), MINE);
    });
  }

  it('calls no agent when the proof fails with the lines that the user keeps', async () => {
    const user = await conflicted('grep -q ONE f.txt');
    const { needs } = await user.do('accept', { unit: 'a', keep: 'yours' });
    assert.deepEqual([needs[0].title, user.read('f.txt'), user.calls.length], ['Accepted work failed', MINE, 1]);
  });

  it("makes a merge by hand part of the unit's patch, diff and undo", async () => {
    const user = await conflicted('grep -q ONE f.txt');
    user.write({ 'f.txt': MINE.replace('my one', 'my ONE') });
    assert.equal((await user.do('accept', { unit: 'a' })).by.a.proof, 'proved');
    const { diff } = await actions.diff(user.engine, { id: user.id, unit: 'a' });
    assert.deepEqual(diff.match(/^[-+][^-+].*/gm), ['-my one', '+my ONE', '-seven', '+SEVEN']);
    await user.do('undo', { unit: 'a' });
    assert.equal(user.read('f.txt'), MINE);
  });

  it('does not take an edit that was taken back for a merge by hand', async () => {
    const user = await conflicted('grep -q ONE f.txt');
    user.write({ 'f.txt': text({ four: 'my four' }) });
    assert.equal((await user.do('accept', { unit: 'a' })).status, 'completed');
    await user.do('undo', { unit: 'a' });
    assert.equal(user.read('f.txt'), text({ four: 'my four' }));
  });
});
