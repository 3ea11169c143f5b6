// `npm run screenshots`: runs the example in real VS Code on the scripted agent, and photographs it for the README.
import assert from 'node:assert/strict';
import os from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { Workbench } from '../test/editor/workbench';
import { root } from '../test/support/editor';
import { useTheme } from '../test/support/panel';
import { Project } from '../test/support/project';
import { writeFiles } from '../test/support/scratch';

const SIDEBAR_WIDTH = 430;
const UNIT_PAGE_HEIGHT = 600;
const SETTINGS = {
  'window.commandCenter': false,
  'workbench.layoutControl.enabled': false,
  'workbench.hover.delay': 60_000,
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.fontSize': 12,
  'chat.disableAIFeatures': true,
  'baton.notifications': false,
};

const namesMachine = (text) => [os.tmpdir(), os.homedir(), root, 'baton-test-'].some((part) => text.includes(part));

/** Opens a fresh copy of the example, lets `prepare` change its plan, starts it, and hands the window to `watch`. */
async function withExample(prepare, watch) {
  const project = new Project({ env: { BATON_EXAMPLE_PACE: '3' } });
  const shop = path.join(project.folder, 'shop');
  const { id } = await project.json('example', shop);
  await prepare(async (action, input) => {
    const { code, stderr } = await project.start(['act', action], { input: JSON.stringify({ id, ...input }) });
    assert.equal(code, 0, stderr);
  });
  const code = new Workbench();
  try {
    await code.open({ workspace: shop, env: project.env, settings: SETTINGS });
    await code.page.setViewportSize({ width: 1360, height: 940 });
    await code.row(/^Saved searches/).waitFor({ timeout: 60_000 });
    await widenSidebar(code);
    await code.command('Baton: Run Workflow');
    await code.approve();
    await watch(code, shop);
  } finally {
    await code.end();
  }
}

async function widenSidebar(code) {
  const { x, width } = await code.sidebar.boundingBox();
  await drag(code, [x + width, 500], [x + SIDEBAR_WIDTH, 500]);
}

async function drag({ page: { mouse } }, from, to) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 4 });
  await mouse.up();
  await mouse.move(20, 700);
}

async function photograph(code, name) {
  const shown = `${await code.page.locator('body').innerText()}\n${await code.panel.locator('main').innerText()}`;
  assert.ok(!namesMachine(shown), `${name} would show a path of this machine.`);
  assert.match(shown, /Scripted agent/);
  const file = path.join('media', 'screenshots', name);
  // The pictures go into the VSIX, whose size is limited. A palette more than halves each.
  await sharp(await code.page.screenshot())
    .png({ palette: true, dither: 0, effort: 10 })
    .toFile(path.join(root, file));
  console.log(file);
}

async function runAndGreen(code) {
  const card = (unit) => code.panel.locator(`[data-unit="${unit}"]`);
  await code.page.mouse.move(200, 700);
  await card('commands').getByText('Writing src/cli.js').waitFor({ timeout: 180_000 });
  await photograph(code, 'run.png');

  await code.row(/^Saved searches, completed/).waitFor({ timeout: 180_000 });
  await useTheme(code.page, 'Light Modern', 'light');
  await card('store').dblclick();
  await code.panel.getByRole('list', { name: 'Untested lines' }).waitFor();
  await code.command('View: New Editor Group Below');
  await code.openFile('store.js');
  await code.page.keyboard.press('ControlOrMeta+b');
  await code.sidebar.waitFor({ state: 'hidden' });
  const { y } = await code.page.locator('.editor-group-container').last().boundingBox();
  await drag(code, [700, y], [700, UNIT_PAGE_HEIGHT]);
  await photograph(code, 'green.png');
}

/** A question that only the user can answer, and a scope that is too narrow for its unit. */
async function addTrouble(act) {
  await act('editUnit', { unit: 'store', keys: { scope: ['src/searches/store.js'] } });
  await act('editUnit', { unit: 'commands', keys: { open_questions: ['Should rerun list sold-out products too?'] } });
}

async function needs(code, shop) {
  await code.row(/^new-matches, running.*Writing/).waitFor({ timeout: 180_000 });
  writeFiles(shop, { 'src/searches/matches.js': '// Written by the user meanwhile\n' });
  await code.row(/^Saved searches, needs you/).waitFor({ timeout: 180_000 });
  await code.row(/^Needs you, 3/).waitFor();
  await code.panel.getByRole('button', { name: 'Fit to View' }).click();
  await code.row(/^Conflict/).hover();
  await photograph(code, 'needs.png');
}

void withExample(() => {}, runAndGreen).then(() => withExample(addTrouble, needs));
