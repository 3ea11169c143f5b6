// A workflow with a little of everything, and ways to drive the panel that shows it.
import fs from 'node:fs';
import { runCommand, webview } from './editor';
import { reader, writer } from './project';

export const HOSTILE = '<img src=x onerror="document.title=1"> [Quit](command:workbench.action.quit) \u202Eevil';

/** Leaves a proved, a weak, a failed and a blocked unit,  a review round with its fix, and a checklist. */
export async function eventfulWorkflow(project) {
  project.behave(async ({ unit, role, attempt, write, work, gate, data }) => {
    console.error(`Reading the brief of ${unit}`);
    if (unit === 'slow') await gate('slow');
    if (unit === 'slow') console.error('Writing slow.txt');
    if (unit === 'slow') await gate('slower');
    if (role === 'planner') await gate('planner');
    if (unit === 'survey') return { evidence: [`README.md:1 ${data.hostile}`, 'gone.js:7 is not there'] };
    if (unit === 'cheat') write('cheat.txt', `wrong ${attempt}\n`);
    if (unit === 'cheat')
      return { files_changed: ['imagined.txt'], tests_run: ['npm test'], uncertainty: data.hostile };
    if (unit === 'asker') return { status: 'blocked', uncertainty: `Which currency? ${data.hostile}` };
    if (unit === 'review') return { findings: [{ kind: 'defect', path: 'store.txt', line: 1, text: 'Off by one' }] };
    if (unit === 'store-fix') write('store.txt', 'fixed\n');
    else work();
    if (role === 'test_writer') return { evidence: ['Save a search, restart, and find it again', data.hostile] };
    return { files_changed: role === 'implementer' ? [`${unit.replace('-fix', '')}.txt`] : [] };
  });
  fs.writeFileSync(`${project.folder}/data.json`, JSON.stringify({ hostile: HOSTILE }));
  const scores = { breadth: 1, change_surface: 1, coupling: 3, novelty: 0, verification: 2 };
  const check = `node -e "console.log('read', fs.readFileSync('cheat.txt', 'utf8')); process.exit(3)"`;
  await project.add(
    [
      reader('survey', { goal: `Map the shop ${HOSTILE}` }),
      writer('store', { group: 'Storage', depends_on: ['survey'], complexity: scores, ambiguity: { inputs: 1 } }),
      writer('index', { group: 'Storage', depends_on: ['store'] }),
      writer('weak', { depends_on: ['survey'], proof: { positive: 'test -f README.md' } }),
      writer('cheat', { depends_on: ['survey'], proof: { positive: check, negative: 'test -f nothing' } }),
      writer('asker', { depends_on: ['survey'] }),
      reader('review', { role: 'code_reviewer', depends_on: ['survey', 'index', 'weak'] }),
      reader('checks', { role: 'test_writer', depends_on: ['review'] }),
      writer('later', { depends_on: ['cheat'], goal: 'Publish the résumé' }),
    ],
    { title: 'Eventful' },
  );
  await project.run();
  return project.id;
}

/** Runs a command that takes a workflow, and picks the one with this title. */
export async function runOn(page, command, title) {
  await runCommand(page, `Baton: ${command}`);
  const picker = page.locator('.quick-input-widget');
  await picker.getByText(/^Choose a workflow/).waitFor();
  await picker.locator('.monaco-list-row .label-name').getByText(title).first().click();
  await webview(page).getByRole('heading', { level: 1, name: title }).waitFor();
}

export async function useTheme(page, theme, kind) {
  await runCommand(page, 'Preferences: Color Theme');
  const picker = page.locator('.quick-input-widget');
  await picker.getByPlaceholder(/^Select Color Theme/).fill(theme);
  await picker.locator('.monaco-list-row .label-name').getByText(theme, { exact: true }).first().click();
  await webview(page).locator(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
}

const axeSource = fs.readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

/** What axe finds serious or critical on the page that the panel shows. */
export async function seriousViolations(page) {
  const frame = await (await webview(page).locator('body').elementHandle()).ownerFrame();
  if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(axeSource);
  const { violations } = await frame.evaluate('axe.run(document, { preload: false, resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
    );
}
