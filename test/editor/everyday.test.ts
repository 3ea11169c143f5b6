import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, reader, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { coordinatorDocument } from './coordinator-document';
import { shareWindow } from './workbench';

const LINES = 'one\ntwo\nthree\n';
const HOSTILE = '$(bug) <b>b</b> [x](command:workbench.action.terminal.new)';

/** Each unit's name says what its agent does. */
async function agent({ unit, attempt, brief, work, write, gate, data }) {
  const prepared = data[unit.replace(/-\d+$/, '')];
  if (prepared) return prepared;
  if (unit === 'asks' && !brief.includes('8080')) return { status: 'blocked', uncertainty: 'Which port?' };
  if (unit.startsWith('slow')) {
    console.log(`step one of attempt ${attempt}`);
    await gate(`${unit}-1`);
    console.log('step two');
    await gate(`${unit}-2`);
  }
  if (['clash', 'merged', 'under'].includes(unit)) {
    await gate(unit);
    write(`${unit}.md`, 'one\nagent\nthree\n');
  }
  if (unit === 'fee') {
    write('fee.js', 'exports.fee = (total) => {\n  if (total > 50) {\n    return 0;\n  }\n  return 5;\n};\n');
  }
  if (unit === 'wide') write('README.md', 'Wider\n');
  if (unit !== 'merged') work();
}

const handOff = { handoff: { to: 'test_writer', reason: 'It should be tried by hand' } };
const PREPARED = {
  refine: { units: [writer('hazy')] },
  split: { units: [writer('left', { acceptance: 'big is written' }), writer('right')] },
  wanted: handOff,
  unwanted: handOff,
  'wanted-checklist': { evidence: ['Open the page, and see the list'] },
};

describe('The extension, running a scripted agent', function () {
  this.timeout(120_000);
  const project = new Project({ agent, data: PREPARED, files: { 'clash.md': LINES, 'under.md': LINES } });
  const code = shareWindow(project);
  const home = (name) => path.join(project.folder, name);
  const editing = (id) => writer(id, { scope: [`${id}.txt`, `${id}.md`] });

  /** A workflow that is approved for the scripted agent, as it would be from a terminal. */
  async function approved(title, units, plan = {}) {
    await project.add(units, { title, ...plan });
    await project.do('approve', '--yes', ...project.agentFlags);
    await code.row(new RegExp(`^${title}, paused`)).waitFor();
  }
  const run = (title) => code.press(new RegExp(`^${title},`), 'Run Workflow');
  const completed = (title) => code.row(new RegExp(`^${title}, completed`)).waitFor();

  it('shows an Agent Coordinator document that appears in a new folder, follows it, and continues it', async () => {
    const file = '.agent-coordinator/workflows/wf-1.json';
    writeFiles(project.folder, { [file]: coordinatorDocument(project.repo, 'pending') });
    await code.row(/^lend, ready/).waitFor();
    const written = coordinatorDocument(project.repo, 'done');
    writeFiles(project.folder, { [file]: written, '.agent-coordinator/workflows/bad.json': '{' });
    await code.row(/^lend, done/).waitFor();
    await code.expand(/^Cannot be read/);
    await code.row(/^bad\.json/).waitFor();

    await code.press(/^give-back, ready/, 'Dispatch Unit');
    await code.answer('Continue');
    await code.dialog.getByText('No agent program can be used.').waitFor();
    await code.picture('no agent');
    await code.answer('Cancel');
    assert.equal((await project.json('list')).find(({ source }) => source === 'baton').continues, 'wf-1');
    assert.equal(fs.readFileSync(home(file), 'utf8'), written);
    fs.rmSync(home('.agent-coordinator'), { recursive: true });
    await code.row(/^Cannot be read/).waitFor({ state: 'detached' });
  });

  it('follows a log as it grows, stops, and resumes after its runner is killed', async () => {
    await approved('Slow', [writer('slow')]);
    await run('Slow');
    await code.row(/^slow, running.*step one/).waitFor();
    await code.press(/^slow, running/, 'Show Log', { midRun: true });
    await code.text('step one of attempt 1').waitFor();
    await code.command('Baton: Stop');
    await code.row(/^Slow, paused/).waitFor();

    await code.command('Baton: Resume Workflow');
    await code.text('step one of attempt 2').waitFor();
    project.open('slow-1');
    await code.text('step two').waitFor();
    const [holder] = fs.readdirSync(path.join(project.home, 'data', project.id, 'runner.lock'));
    process.kill(parseInt(holder), 'SIGKILL');
    await code.row(/^slow, reconciling/).waitFor();
    await code.press(/^Interrupted/, 'Resume Workflow');
    project.open('slow-2');
    await completed('Slow');
    assert.deepEqual(project.called, ['slow', 'slow']);
  });

  it('lists needs first with a badge, and goes on running as each is settled', async () => {
    const units = [writer('asks'), writer('wide'), writer('vague', { open_questions: 'Which colour?' })];
    await approved('Needy', [...units, writer('last', { depends_on: ['asks', 'wide', 'vague'] })], {
      limits: { agent_calls: 4 },
    });
    await run('Needy');
    await code.row(/^Needy, needs you/).waitFor();
    await code.row(/^Needs you, 3/).waitFor();
    await code.page
      .locator('.activitybar')
      .getByRole('tab', { name: /Baton.*3 things need you/ })
      .waitFor();
    await code.status.getByText('3 need you').waitFor();
    await code.row(/^Scope request: wide/).hover();
    await code.picture('needs');

    await code.press(/^Scope request: wide/, 'Show Changes');
    await code.text('Wider').waitFor();
    await code.toast('Outside the scope of wide: README.md').getByRole('button', { name: 'Accept' }).click();
    await code.picker.getByRole('button', { name: 'OK' }).click();
    await code.row(/^wide, done · proved/).waitFor();
    await code.press(/^Question: asks/, 'Answer Question');
    await code.type('about asks', '8080');
    await code.row(/^asks, done/).waitFor();
    await code.press(/^Question: vague/, 'Answer Question');
    await code.type('Question 1 of 1', 'Blue');
    await code.row(/^Cap reached/).click();
    await code.answer('Raise the Cap');
    await code.type('Raise the Cap', '9');
    await completed('Needy');
    assert.match(project.briefOf('vague'), /Blue/);
    assert.equal(project.read('README.md'), 'Wider\n');
  });

  it('has the analyst refine one unit and split another, and takes a new unit, a waiver and a note', async () => {
    const both = { scope: ['left.txt', 'right.txt'], proof: { positive: 'test -f left.txt && test -f right.txt' } };
    const units = [
      writer('hazy', { ambiguity: { inputs: 3 } }),
      writer('big', { ...both, complexity: { breadth: 4 } }),
    ];
    await approved('Reshaped', units, { review: true });
    await code.press(/^Needs refinement: hazy/, 'Refine Unit');
    await code.type('Refine hazy', 'Keep it short');
    await code.row(/^hazy, ready/).waitFor();
    assert.match(project.calls.at(-1).brief, /Keep it short/);
    await code.press(/^Too big: big/, 'Split Unit');
    await code.pick('Split big', 'Have the analyst split it');
    await code.type('Split big', '');
    await code.row(/^big, replaced · implementer$/).waitFor();

    await code.command('Baton: Add Unit');
    await code.text('A new unit').waitFor();
    await code.rewrite(JSON.stringify(writer('added')), '"added"');
    await code.row(/^added, waiting/).waitFor();
    await code.command('Baton: Waive Review...');
    await code.type('Waive Review', 'Read it myself');
    // The palette would dismiss a box whose text is still being checked.
    await code.picker.waitFor({ state: 'hidden' });
    await code.command('Baton: Add Note...');
    await code.type('Add Note', 'For the release');
    await code.expand(/^Notes/);
    await code.row(/^For the release/).waitFor();
    await run('Reshaped');
    await code.approve();
    await code.row(/^Reshaped, completed · 4\/4/).waitFor();
  });

  it('agrees to one proposed unit and goes on without another, automates checks, and aborts', async () => {
    await approved('Decided', [reader('wanted'), reader('unwanted')]);
    await run('Decided');
    await code.row(/^Decided, needs you/).waitFor();
    await code.press(/^Decision: unwanted/, 'Go On Without');
    await code.row(/^Decision: unwanted/).waitFor({ state: 'detached' });
    await code.row(/^Decision: wanted/).click();
    await code.picture('decision');
    await code.answer('Add the Proposed Units');
    await code.row(/^Decided, completed · 3\/3/).waitFor();

    // Its report opens by itself and takes the focus once it is drawn, which would close a menu.
    await code.page.locator('.tab.active').getByText('report.md').waitFor();
    await code.panel.getByRole('heading', { name: 'Evidence' }).waitFor();
    await code.menu(/^wanted-checklist, done/, 'Automate Checks');
    await code.row(/^Needs refinement: wanted-checklist-tests/).waitFor();
    await code.command('Baton: Abort Workflow');
    await code.answer('Abort');
    await code.row(/^Decided, aborted/).waitFor();
    await code.picture('aborted');
  });

  it('has a conflict merged in a copy with markers, lands that, and undoes it', async () => {
    await approved('Clash', [editing('clash')]);
    await run('Clash');
    await project.reached('clash');
    project.write({ 'clash.md': 'one\nmine\nthree\n' });
    project.open('clash');
    await code.press(/^Conflict: clash/, 'Open Conflicts');
    await code.text('<<<<<<< Yours').waitFor();
    const both = code.page.locator('.codelens-decoration').getByText('Accept Both Changes');
    await both.waitFor();
    await code.picture('conflict');
    await both.click();
    await code.text('<<<<<<< Yours').waitFor({ state: 'detached' });
    assert.equal(project.read('clash.md'), 'one\nmine\nthree\n');
    await code.toast('Merge the marked lines').getByRole('button', { name: 'Settle Conflict' }).waitFor();
    await code.page.locator('.editor-actions').getByRole('button', { name: 'Settle Conflict' }).click();
    await completed('Clash');
    assert.equal(project.read('clash.md'), 'one\nmine\nagent\nthree\n');

    const undo = async () => {
      await code.command('Baton: Undo Unit');
      await code.pick('Choose a unit to undo', 'clash');
      await code.answer('Undo');
    };
    project.write({ 'clash.md': 'one\nmine\nmine too\nthree\n' });
    await undo();
    // A notification that is not expanded ends before the lines are named.
    await code
      .toast(/Nothing was undone.*clash\.md.*3/)
      .locator('.expanded')
      .waitFor();
    await code.picture('undo refused');
    project.write({ 'clash.md': 'one\nmine\nagent\nthree\n' });
    await undo();
    await code.row(/^Undone: clash/).waitFor();
    assert.deepEqual([project.read('clash.md'), project.has('clash.txt')], ['one\nmine\nthree\n', false]);
  });

  it('takes a merge by hand as the work, with no new agent call', async () => {
    project.write({ 'merged.md': LINES });
    await approved('Merged', [
      writer('merged', { scope: ['merged.md'], proof: { positive: 'grep -q agent merged.md' } }),
    ]);
    await run('Merged');
    await project.reached('merged');
    project.write({ 'merged.md': 'one\nmine\nthree\n' });
    project.open('merged');
    await code.press(/^Conflict: merged/, 'Accept Work');
    project.write({ 'merged.md': 'one\nmine and agent\nthree\n' });
    await code.pick('Conflict in merged.md', 'Keep my lines');
    await completed('Merged');
    await code.row(/^merged, done · proved/).waitFor();
    assert.equal(project.called.filter((unit) => unit === 'merged').length, 1);
    assert.equal(project.read('merged.md'), 'one\nmine and agent\nthree\n');
  });

  it('offers to save, leaves an unsaved editor as it is, and sees a proof go stale', async () => {
    await approved('Under', [editing('under')]);
    await code.openFile('under.md');
    await code.page.keyboard.type('typed');
    await run('Under');
    await code.answer('Go On Without Saving');
    project.open('under');
    await code.toast('A change has landed in under.md').waitFor();
    await code.text('typedone').waitFor();
    await completed('Under');
    await code.command('File: Revert File');

    await code.text('agent').click();
    await code.page.keyboard.type('!');
    await code.command('File: Save');
    await code.row(/^under, done · stale proof/).waitFor();
    await code.command('Baton: Run Proofs');
    await code.row(/^under, done · proved/).waitFor();

    project.write({ 'under.md': 'one\nagent\nthree\n' });
    await code.text('agent!').waitFor({ state: 'detached' });
    await code.text('three').click();
    await code.page.keyboard.type('?');
    await project.do('undo', 'under');
    await code.toast('A change was undone in under.md').waitFor();
    await code.command('File: Revert File');
  });

  it('keeps a completed run in the status bar, though an older draft is open', async () => {
    await project.add([writer('x'), writer('y'), writer('z')], { title: 'Old draft' });
    await approved('Quick', [writer('quick')]);
    await run('Quick');
    await completed('Quick');
    await code.status.getByText('Baton 1/1').waitFor();
    await code.toast('is completed').waitFor();
    assert.match(await code.status.innerText(), /Baton 1\/1/);
  });

  it('says so when Undo finds the work gone already', async () => {
    await project.addAndRun([writer('gone')]);
    fs.rmSync(path.join(project.repo, 'gone.txt'));
    await code.row(/^Test, completed/).waitFor();
    await code.command('Baton: Undo Unit');
    await code.pick('Choose a unit to undo', 'gone');
    await code.answer('Undo');
    await code.toast('Your folder no longer had that work').waitFor();
  });

  it('keeps hostile text as text in the tree, its tooltips, pickers and notifications', async () => {
    await project.add([writer('a', { goal: HOSTILE })], { title: HOSTILE });
    await code.expand(/^a, ready/);
    await code
      .row(/^a, ready/)
      .locator('.label-name')
      .hover();
    const hover = code.page.locator('.monaco-hover').filter({ hasText: '<b>b</b>' });
    await hover.waitFor();
    const markup = '.codicon-bug, b, a[href^="command"], a[data-href]';
    assert.equal(await hover.locator(markup).count(), 0);

    await project.run();
    await code.toast('is completed').getByText('(command:workbench.action.terminal.new)').waitFor();
    await code.command('Baton: Show Unit');
    await code.picker.getByText('(bug) <b>b</b>').waitFor();
    await code.picture('hostile');
    for (const part of [code.sidebar, code.picker, code.toast('is completed')])
      assert.equal(await part.locator(markup).count(), 0);
  });

  it('marks an untested line in the diff and in its file, until the line is rewritten', async () => {
    const proof = { positive: `node -e "assert.equal(require('./fee').fee(10), 5)"` };
    await approved('Fees', [writer('fee', { scope: ['fee.js', 'fee.txt'], proof })]);
    await project.run();
    // A mark is the generated content of a span at the end of its line.
    const marked = code.page.locator('.part.editor .view-line:has([class*="TextEditorDecorationType"])');
    await code.expand(/^Fees, completed/);
    await code.expand(/^fee, /);
    await code.expand(/^2 of 3 probes caught/);
    await code.press(/^Fees, completed/, 'Show Changes');
    await marked.getByText('return').waitFor();
    await code.picture('untested in the diff');
    await code.command('View: Close All Editors');

    await code.row(/^Write fee/).click();
    await code.panel.getByRole('list', { name: 'Untested lines' }).getByText('dropped the statement').waitFor();
    await code.picture('untested on the unit page');
    await code.command('View: Close All Editors');

    await code.row(/^fee\.js:3, untested: dropped the statement/).click();
    await marked.waitFor();
    assert.match(await marked.innerText(), /^\s*return\s0;\s*$/);
    await code.picture('untested in the file');
    await code.rewrite(project.read('fee.js').replace('return 0', 'return FREE'), 'FREE');
    await marked.waitFor({ state: 'detached' });
    await code.command('View: Close All Editors');
  });

  it('tells of a need that arises while the view is hidden', async () => {
    await approved('Hidden', [writer('asks')]);
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.command('Baton: Run Workflow');
    await code.toast('Baton needs you: Question (asks)').getByRole('button', { name: 'Show' }).click();
    await code.row(/^Needs you, 1/).waitFor();
  });
});
