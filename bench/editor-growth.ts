// What a user does before and after a run, in real VS Code at two sizes: from their last click or key to what they see.
import { Workbench } from '../test/editor/workbench';
import { COMMIT, must } from '../test/lanes/fixture';
import { Project } from '../test/support/project';
import { until } from '../test/support/until';
import { layeredUnits, specKitTasks } from './lib/inputs';
import { medians, timeBaton } from './lib/measure';
import { atTenTimes } from './lib/sizes';

const ROUNDS = 3;
const NOTE_GESTURES = `for (const type of ['pointerdown', 'keydown'])
  addEventListener(type, () => (window.actedAt = Date.now()), true)`;

/** Each unit writes a function of which its proof sees only a part. A follow-up adds a line, and replies. */
const AGENT = `case $BATON_UNIT in
  *follow-up*) echo "// $BATON_UNIT" >> \${BATON_UNIT%%-*}.js; echo '{"confidence":1,"replies":[{"comment":1,"text":"Added a line."}]}';;
  *) printf 'exports.fee = (total) => {\\n  if (total > 50) {\\n    return 0;\\n  }\\n  return 5;\\n};\\n' > $BATON_UNIT.js;;
esac`;

/** Playwright's own waits look only twice a second, which is too coarse for a measurement. */
async function msUntil(code, locator) {
  await until(() => locator.first().isVisible());
  return Date.now() - (await code.page.evaluate('actedAt'));
}

async function beforeARun(code, project, count) {
  project.write({ 'tasks.md': specKitTasks(count) });
  const discardDraft = async () => {
    await code.command('View: Close All Editors');
    const [{ id }] = await project.json('list');
    await project.json('delete', id, '--yes');
  };
  return medians(ROUNDS, {
    async "Add Plan, to a task list's graph"() {
      await code.command('Baton: Add Plan...');
      await code.pick('Add Plan', 'tasks.md');
      const ms = await msUntil(code, code.panel.locator('[data-item]'));
      await discardDraft();
      return ms;
    },
    async 'Plan Review'() {
      await project.add(layeredUnits(count), { title: 'Draft' });
      // Only a terminal can name an agent command.
      await project.do('approve', '--yes', '--agent-command', AGENT);
      await project.do('edit', 'u0', 'proof.positive=test -s u0.txt');
      await code.row(/^Draft/).waitFor();
      await code.command('Baton: Review and Approve');
      const ms = await msUntil(code, code.panel.locator('.verdict .primary:enabled'));
      await discardDraft();
      return ms;
    },
  });
}

/** Measured once: the multi-file diff keeps hidden copies of its editors, which a second round would find too. */
async function inTheDiff(code, count) {
  const markedLine = code.page.locator('.part.editor .view-line:has([class*="TextEditorDecorationType"])');
  await code.command('Baton: Show Changes');
  const marked = await msUntil(code, markedLine);
  await code.text('total > 50').hover();
  await code.page.locator('.comment-range-glyph.line-hover:visible').last().click();
  await code.page.locator('.review-widget .monaco-editor.focused').waitFor();
  await code.page.keyboard.type('Explain it');
  const thread = code.page.locator('.review-widget:visible', { hasText: 'Explain it' });
  await thread.getByRole('button', { name: 'Add Comment' }).click();
  await thread.getByText('not sent').first().waitFor();
  await code.command('Baton: Send Comments');
  const replied = await msUntil(code, thread.getByText('Added a line'));
  await code.row(new RegExp(`^Finished, completed · ${count + 1}/`)).waitFor();
  return { 'Show Changes, to an untested line': marked, 'Send Comments, to an instant reply': replied };
}

async function afterARun(code, project, count) {
  const units = layeredUnits(count).map((unit) => ({
    ...unit,
    scope: [`${unit.unit}.js`],
    proof: { positive: `grep -q 'return 5' ${unit.unit}.js` },
  }));
  await project.add(units, { title: 'Finished' });
  timeBaton(project, 'run', project.id, '--yes', '--agent-command', AGENT);
  await code.row(/^Finished, completed/).waitFor();
  const opening = (command, locator) => async () => {
    await code.command('View: Revert and Close Editor');
    await code.command(command);
    return msUntil(code, locator);
  };

  const once = await inTheDiff(code, count);
  const repeated = await medians(ROUNDS, {
    'Show Report': opening('Baton: Show Report', code.panel.locator('h2')),
    'Describe Pull Request': opening('Baton: Describe Pull Request', code.text('Finished')),
    async 'Commit, one for each unit'() {
      await code.command('Notifications: Clear All Notifications');
      await code.command('Baton: Commit...');
      await code.pick('Commit', /one for each unit, on (?!a new)/);
      const ms = await msUntil(code, code.toast(/Made \d+ commits/));
      must(project.repo, 'git reset -q "$(git rev-list --max-parents=0 HEAD)"');
      return ms;
    },
  });
  return { ...once, ...repeated };
}

/** Gives a measurement a window of its own, on a new Git repository. */
const inNewWindow = (measure) => async (count) => {
  const project = new Project();
  must(project.repo, `${COMMIT}; git config user.name Bench; git config user.email bench@example.com`);
  const code = new Workbench();
  await code.open({ workspace: project.repo, env: project.env });
  try {
    await code.page.evaluate(NOTE_GESTURES);
    return await measure(code, project, count);
  } finally {
    await code.end();
  }
};

export async function editorGrowth() {
  await atTenTimes(500, 'units', inNewWindow(beforeARun));
  await atTenTimes(10, 'units', inNewWindow(afterARun));
}
