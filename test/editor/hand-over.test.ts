import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Project } from '../support/project';
import { startScriptedModel, unitIn } from '../support/scripted-model';
import { until } from '../support/until';
import { Workbench } from './workbench';

const done = (more = {}) => ({ say: { confidence: 0.9, ...more } });

const MY_LINE = '// Mine, and not ready\n';
const HELLO = "exports.hello = (name) => 'Hello, ' + name;\n";
const words = (farewell, top = '') => `${top}${HELLO}\nexports.bye = function (name) {\n  return ${farewell};\n};\n`;
const testOf = (name) => `require('node:assert').equal(require('../words.js').bye('${name}'), 'Bye, Al');\n`;

describe('From a typed request to commits, in the editor, on real hosts', function () {
  this.timeout(180_000);
  const code = new Workbench();
  let model, project, script;
  const git = (...args) => execFileSync('git', args, { cwd: project.repo, env: project.env, encoding: 'utf8' });
  const thread = (text) => code.page.locator('.review-widget:visible').filter({ hasText: text });

  before(async () => {
    model = await startScriptedModel((call) => script(call));
    project = new Project({ env: model.env, files: { 'words.js': HELLO } });
    git('init', '-qb', 'main');
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.com');
    git('add', '-A');
    git('commit', '-qm', 'feat: say hello');
    project.write({ 'README.md': 'Staged\n', 'words.js': MY_LINE + HELLO, 'notes.txt': 'Mine\n' });
    git('add', 'README.md');
    await code.open({ workspace: project.repo, env: project.env, settings: { 'baton.defaultHost': 'codex' } });
    await code.sidebar.getByRole('button', { name: 'Plan Task' }).last().waitFor({ timeout: 60_000 });
  });
  afterEach(function () {
    return code.tidy(this.currentTest);
  });
  after(async () => {
    await code.end();
    await model.close();
  });

  it('answers a question in one call, with no approval', async () => {
    const answer = 'It is `hello` (words.js:2):\n\n```js\nhello(name) // <b>\n```';
    script = () => [{ say: { title: 'Greeting', answer, units: [] } }];
    await code.command('Baton: Plan Task...');
    await code.type('Plan Task', 'What greets?');
    await code.pick('Budget', 'Medium');
    await code.panel.locator('pre').getByText('// <b>').waitFor({ timeout: 60_000 });
    await code.panel.getByText('Baton checked 1 citation: each line exists.').waitFor();
    await code.picture('answer');
    assert.equal(model.calls.length, 1);
    await code.command('View: Close All Editors');
  });

  it('takes a request through a line comment and its fix to commits on a dirty tree', async () => {
    const bye = {
      unit: 'bye',
      goal: 'Add a farewell',
      acceptance: 'It says goodbye',
      scope: ['words.js', 'test/bye.test.js', 'words.d.ts'],
      proof: { positive: 'node test/bye.test.js' },
    };
    const files = (farewell, name) => ({
      write: {
        'words.js': words(farewell, MY_LINE),
        'test/bye.test.js': testOf(name),
        'words.d.ts': 'export {};\n',
      },
    });
    const findings = [
      { kind: 'note', path: 'words.d.ts', line: 1, text: 'The types are empty' },
      { kind: 'note', path: 'test/bye.test.js', line: 1, text: 'The test is terse' },
    ];
    const steps = {
      bye: [files("'Bye,' + name", ' Al'), done()],
      review: [done({ findings })],
      'bye-follow-up': [
        files("'Bye, ' + name.trim()", 'Al '),
        done({ replies: [{ comment: 1, text: 'It now calls `trim`.' }] }),
      ],
      'bye-follow-up-2': [
        { write: { 'words.d.ts': 'export function bye(name: string): string;\n' } },
        done({ replies: [{ comment: 1, text: 'Declared it.' }] }),
      ],
    };
    script = ({ prompt }) => steps[unitIn(prompt)] ?? [{ say: { title: 'Say goodbye', units: [bye] } }];
    model.calls.length = 0;
    await code.command('Baton: Plan Task...');
    await code.type('Plan Task', 'Say goodbye too.');
    await code.pick('Budget', 'Medium');
    await code.panel.getByText('node test/bye.test.js').first().waitFor({ timeout: 60_000 });
    await code.approve();
    await code.row(/^Say goodbye, completed · 2\/2/).waitFor({ timeout: 120_000 });

    await code.press(/^Say goodbye/, 'Show Changes');
    await thread('The test is terse').getByRole('button', { name: 'Dismiss' }).waitFor();
    await code.picture('findings in the diff');
    await thread('The test is terse').getByRole('button', { name: 'Dismiss' }).click();
    await thread('The test is terse').waitFor({ state: 'detached' });

    await code.text("'Bye,' + name").hover();
    await code.page.locator('.comment-range-glyph.line-hover:visible').last().click();
    await code.page.locator('.review-widget .monaco-editor.focused').waitFor();
    await code.page.keyboard.type('Trim the name');
    await thread('Trim the name').getByRole('button', { name: 'Add Comment' }).click();
    await thread('not sent').waitFor();
    await code.picture('comment not sent');
    assert.equal(model.calls.length, 3);
    await code.command('Baton: Send Comments');
    await thread('Trim the name').getByText('It now calls').waitFor({ timeout: 60_000 });
    await code.picture('comment answered');
    // One call, in the conversation that wrote the code.
    assert.deepEqual([model.calls.length, model.calls[3].earlier.map(unitIn)], [4, ['bye']]);
    assert.match(model.calls[3].prompt, /words\.js:5\n.*'Bye,' \+ name.*The user says: Trim the name/s);

    await thread('The types are empty').getByRole('button', { name: 'Fix' }).click();
    await thread('The types are empty').getByText('Declared it.').waitFor({ timeout: 60_000 });
    await code.row(/^Say goodbye, completed · 4\/4/).waitFor({ timeout: 60_000 });

    await code.page.locator('.comments-panel').getByText('Trim the name').waitFor();
    await thread('The types are empty').getByRole('button', { name: 'Show Change' }).click();
    await code.text('export function bye').waitFor();

    await code.command('Baton: Commit...');
    await code.picker.getByText('3 commits, one for each unit, on main').waitFor();
    await code.picture('commit');
    await code.pick('Commit', '3 commits, one for each unit, on a new branch');
    await code.type('New Branch', 'goodbye');
    await code.toast('Made 3 commits on goodbye').getByRole('button', { name: 'Describe Pull Request' }).click();
    await code.text('Say goodbye too.').waitFor();
    await code.picture('pull request');

    assert.match(git('log', '--format=%s', 'main..goodbye'), /^\w+: .*\n\w+: trim the name\nfeat: add a farewell\n$/);
    assert.equal(git('show', 'HEAD:words.js'), words("'Bye, ' + name.trim()"));
    assert.equal(git('status', '--porcelain'), 'M  README.md\n M words.js\n?? notes.txt\n');
    assert.equal(project.read('words.js'), words("'Bye, ' + name.trim()", MY_LINE));
  });

  it('has the planner add to the completed workflow, and shows its terms first', async () => {
    const docs = { unit: 'docs', goal: 'Explain it', acceptance: 'It is explained', scope: ['BYE.md'] };
    script = ({ prompt }) => {
      if (!unitIn(prompt)) return [{ say: { title: 'Explain', units: [docs] } }];
      return unitIn(prompt) === 'docs' ? [{ write: { 'BYE.md': 'Bye\n' } }, done()] : [done()];
    };
    await code.command('Baton: Follow Up...');
    await code.pick('Choose a workflow to follow up on', 'Say goodbye');
    await code.pick('On What?', 'The whole workflow');
    await code.type('Follow Up', 'Explain it too');
    await code.panel.getByText('BYE.md').first().waitFor({ timeout: 60_000 });
    await code.picture('follow-up terms');
    await code.approve();
    await until(() => project.has('BYE.md'));
    await code.row(/^Say goodbye, completed/).waitFor({ timeout: 60_000 });
  });
});
