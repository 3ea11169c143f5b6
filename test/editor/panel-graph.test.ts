import assert from 'node:assert/strict';
import { eventfulWorkflow, HOSTILE, runOn } from '../support/panel';
import { Project, reader, writer } from '../support/project';
import { writeFiles } from '../support/scratch';
import { until } from '../support/until';
import { coordinatorDocument } from './coordinator-document';
import { Workbench } from './workbench';

/** `lend` was judged and failed, and `lend-2` is its second iteration. */
function loopDocument(repo) {
  const document = JSON.parse(coordinatorDocument(repo, 'done'));
  const { lend } = document.nodes;
  document.nodes = {
    ...document.nodes,
    judge: {
      ...lend,
      id: 'judge',
      role: 'reviewer',
      write_scopes: [],
      assessment: { dimensions: {}, ambiguity_factors: {} },
    },
    'lend-2': { ...lend, id: 'lend-2' },
  };
  document.runtime_graph = {
    node_metadata: {
      lend: { loop_id: 'lending' },
      judge: { judge_for: 'lend' },
      'lend-2': { loop_id: 'lending', iteration: 2 },
    },
    gates: { lend: { verdicts: { judge: 'fail' } } },
    loops: { lending: { max_iterations: 3, gate_targets: ['lend', 'lend-2'] } },
  };
  return JSON.stringify(document);
}

describe('The graph', function () {
  this.timeout(120_000);
  const code = new Workbench();
  const project = new Project();
  const card = (unit) => code.panel.locator(`[data-unit="${unit}"]`);
  const button = (name) => code.panel.getByRole('button', { name });
  const wire = (from, to) => code.panel.locator(`.wire[data-from="${from}"][data-to="${to}"]`);
  const focused = (item) => code.panel.locator(`[data-item="${item}"]:focus`).waitFor();
  const marked = (selector) =>
    code.panel.locator(selector).evaluateAll((all) => all.map((each) => each.dataset.item).sort());
  const transform = () => code.panel.locator('.world').evaluate((world) => world.style.transform);
  const places = () =>
    code.panel.locator('[data-unit]').evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const show = async (title) => {
    await runOn(code.page, 'Show Graph', title);
    await code.panel.locator('.canvas[aria-busy="false"] [data-item]').first().waitFor();
  };

  before(async () => {
    await eventfulWorkflow(project);
    const chain = Array.from({ length: 5000 }, (_, n) => reader(`u${n}`, { depends_on: n > 0 ? [`u${n - 1}`] : [] }));
    await project.add(chain, { title: 'Huge' });
    await project.add(
      [writer('slow'), writer('next', { depends_on: ['slow'] }), writer('asker', { depends_on: ['next'] })],
      { title: 'Live' },
    );
    writeFiles(project.folder, { '.agent-coordinator/workflows/wf-1.json': loopDocument(project.repo) });
    await code.open({ workspace: project.repo, env: project.env });
    await show('Eventful');
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await code.picture(`failed ${this.currentTest.title}`);
  });
  after(() => code.end());

  it('tells each card in words, and draws only what is proved in green', async () => {
    await code.panel
      .getByRole('group', { name: 'index, done, proved, implementer, Agent command, Write index' })
      .waitFor();
    assert.match(await card('weak').innerText(), /weak proof[^]*done · implementer · Agent command\s+[\d.]+ s/);
    const goalSize = (goal) => parseFloat(getComputedStyle(goal).fontSize);
    assert.ok((await card('weak').locator('.goal').evaluate(goalSize)) >= 13);
    const green = await code.panel.locator('[data-unit]').evaluateAll((cards) =>
      cards.flatMap((each) => {
        const [red, green, blue] = getComputedStyle(each.querySelector('.look-icon'))
          .color.match(/[\d.]+/g)
          .map(Number);
        return green > 1.2 * Math.max(red, blue) ? each.dataset.unit : [];
      }),
    );
    // The review's fix came without a failing test, so it is weak.
    assert.deepEqual(new Set(green), new Set(['store', 'index']));
    assert.ok((await card('survey').innerText()).includes(HOSTILE.replace('\u202E', '\\u202e')));
    assert.equal(await code.panel.locator('img, a').count(), 0);
  });

  it('labels hand-offs, marks the critical path, and hides implied edges until asked', async () => {
    const handOff = code.panel.locator('.wire-label[data-kind="handoff"]', { hasText: 'reviewer → implementer' });
    assert.equal(await handOff.getAttribute('title'), 'The review found 1 defect in store.');
    assert.deepEqual(await marked('.card[data-critical]'), ['cheat', 'later']);
    assert.equal(await wire('cheat', 'later').getAttribute('data-critical'), 'true');
    assert.equal(await wire('survey', 'round:review').count(), 0);
    await button(/Implied Edge/).click();
    await wire('survey', 'round:review').waitFor({ state: 'attached' });
    await button(/Implied Edge/).click();
    await wire('survey', 'round:review').waitFor({ state: 'detached' });
  });

  it('lights what a unit comes after and what follows it, and shares its selection with the tree', async () => {
    await card('index').click();
    await code.sidebar.getByRole('treeitem', { name: /^index/, selected: true }).waitFor();
    assert.deepEqual(await marked('[data-light="before"]'), ['store', 'survey']);
    assert.deepEqual(await marked('[data-light="after"]'), ['checks', 'review', 'review-2', 'store-fix']);
    await code.row(/^later/).click();
    await card('later').and(code.panel.locator('[aria-current="true"]')).waitFor();
  });

  it("follows an edge into and out of a group, and does not dim a found unit's dependencies", async () => {
    await card('store').click();
    await code.page.keyboard.press('ArrowUp');
    await focused('survey');
    await card('index').click();
    await code.page.keyboard.press('ArrowDown');
    await focused('review');
    await code.panel.getByRole('searchbox').fill('resume');
    await code.page.keyboard.press('Enter');
    await card('later').getByText('It waits for cheat.').waitFor();
    const dimmed = await marked('.card[data-matches="false"]');
    assert.deepEqual([dimmed.includes('weak'), dimmed.includes('cheat')], [true, false]);
    await code.picture('found');
    await code.page.keyboard.press('Escape');
  });

  it('folds a group and a review round, and opens them again to show a match', async () => {
    await button(/^Storage/).click();
    await card('store').waitFor({ state: 'detached' });
    assert.match(await button(/^Storage/).innerText(), /2 proved/);
    await button('Fold All').click();
    await card('store-fix').waitFor({ state: 'detached' });
    await code.panel.getByRole('searchbox').fill('1 DEFECT');
    await code.page.keyboard.press('Enter');
    await card('store-fix').and(code.panel.locator('[aria-current="true"]')).waitFor();
    await code.panel.getByText('1 of 1').waitFor();
    await code.page.keyboard.press('Escape');
    await focused('store-fix');
    await button('Group Units').click();
    await card('store').waitFor();
    assert.equal(await code.panel.locator('.frame').count(), 0);
  });

  it('filters by status', async () => {
    await code.panel.getByLabel('Filter by status').selectOption({ label: 'Needs you (2)' });
    assert.deepEqual(await marked('[data-matches="true"]'), ['asker', 'cheat']);
    await code.panel.getByLabel('Filter by status').selectOption('');
    assert.deepEqual(await marked('[data-matches]'), []);
  });

  it('is worked with the keyboard alone', async () => {
    const { keyboard } = code.page;
    await button('Fit to View').focus();
    await keyboard.press('Tab');
    await keyboard.press('Home');
    await focused('survey');
    await keyboard.press('/');
    await keyboard.type('resume');
    await keyboard.press('Enter');
    await keyboard.press('Escape');
    await focused('later');
    await keyboard.press('ArrowUp');
    await focused('cheat');
    const before = await transform();
    await keyboard.press('+');
    assert.notEqual(await transform(), before);
    await keyboard.press('Tab');
    await card('cheat').locator('[aria-label="Retry"]:focus').waitFor();
    await keyboard.press('Shift+Tab');
    await keyboard.press('Enter');
    await code.panel.getByRole('region', { name: 'Unit cheat' }).and(code.panel.locator(':focus')).waitFor();
    await keyboard.press('Escape');
    await focused('cheat');
  });

  it('pans and zooms, and keeps that and the selection across a reload', async () => {
    const { mouse } = code.page;
    const { x, y } = await code.panel.locator('.canvas').boundingBox();
    const before = await card('cheat').boundingBox();
    await mouse.move(x + 10, y + 10);
    await mouse.down();
    await mouse.move(x + 70, y + 50, { steps: 3 });
    await mouse.up();
    const after = await card('cheat').boundingBox();
    assert.deepEqual([Math.round(after.x - before.x), Math.round(after.y - before.y)], [60, 40]);
    await button('Zoom Out').click();
    const left = await transform();
    await code.panel.locator('.world:not([style*="will-change"])').waitFor({ state: 'attached' });
    await code.reload();
    await card('cheat').and(code.panel.locator('[aria-current="true"]')).waitFor({ timeout: 60_000 });
    assert.equal(await transform(), left);
  });

  it("shows a running agent's step and time, and moves nothing as statuses change and needs appear", async () => {
    await show('Live');
    assert.match(await transform(), /scale\(1\)/, 'It does not inherit the zoom of the workflow before it.');
    const before = await places();
    const run = project.startRun();
    await card('slow').getByText('Reading the brief of slow').waitFor();
    assert.equal(await card('slow').getAttribute('data-status'), 'running');
    const elapsed = await card('slow').locator('.elapsed').innerText();
    project.open('slow');
    await card('slow').getByText('Writing slow.txt').waitFor();
    await until(async () => (await card('slow').locator('.elapsed').innerText()) !== elapsed);
    // The test profile asks for reduced motion.
    assert.equal(
      await card('slow')
        .locator('.spin')
        .evaluate((icon) => icon.getAnimations().length),
      0,
    );
    project.open('slower');
    await run;
    await code.panel.getByRole('complementary').getByText('Which currency?').waitFor();
    assert.equal(await card('slow').getAttribute('data-proof'), 'proved');
    assert.deepEqual(await places(), before);
  });

  it('acts from a card and from a need', async () => {
    await card('slow').hover();
    await card('slow').getByRole('button', { name: 'Show Changes' }).click();
    await code.page.locator('.tab.active').getByText(/^slow/).waitFor();
    await code.command('View: Close Editor');
    project.behave(({ work }) => void work());
    await code.panel.getByRole('complementary').getByRole('button', { name: 'Answer' }).click();
    await code.type(/asker/, 'Euros');
    await code.panel.locator('[data-unit="asker"][data-proof="proved"]').waitFor();
  });

  it("draws an Agent Coordinator workflow's judges and loops", async () => {
    await show('Lend books');
    await button(/^Loop lending/).waitFor();
    await code.panel.getByText('judge: fail').waitFor();
    await code.panel.getByText('iteration 2 of 3').waitFor();
    assert.equal(await wire('lend', 'judge').getAttribute('data-kind'), 'judge');
    await card('judge').dblclick();
    await code.panel.getByRole('region', { name: 'Definition' }).getByRole('button', { name: 'lend' }).waitFor();
  });

  it('tells statuses apart by shape where cards are too small to read', async () => {
    const units = Array.from({ length: 400 }, (_, n) => reader(`b${n}`, { depends_on: n < 20 ? [] : [`b${n - 20}`] }));
    for (const unit of units.slice(-2)) unit.open_questions = 'Why?';
    units.forEach((unit, n) => (unit.group = `Stage ${Math.floor(n / 100) + 1}`));
    const title = 'Afar, with a title that is too long for its row';
    await project.add(units, { title });
    await code.row(/^Afar/).waitFor();
    // The side bar cuts off the end, as far as its width demands.
    assert.equal(await code.row(/^Afar/).locator('.label-name').innerText(), `draft · 0/400 · ${title}`);
    await show('Afar');
    await button('Fit to View').click();
    await code.picture('afar');
    await until(async () => (await button(/^Stage 3/).boundingBox()).height >= 12);
    const outline = (unit) => code.panel.locator(`.block[data-item="${unit}"]`).getAttribute('points');
    assert.equal(new Set([await outline('b5'), await outline('b205'), await outline('b399')]).size, 3);
    await code.panel.locator('.block[data-item="b205"]').click();
    await card('b205').and(code.panel.locator('[aria-current="true"]')).waitFor();
  });

  it('folds 5,000 units that have no groups, finds one, and draws only what is near it', async () => {
    await show('Huge');
    assert.equal(await code.panel.locator('[data-unit]').count(), 0);
    await code.panel.getByRole('searchbox').fill('u4321');
    await code.page.keyboard.press('Enter');
    await card('u4321').click();
    await button('Fold All').click();
    await button('Unfold All').click();
    await card('u4322').waitFor();
    assert.ok((await code.panel.locator('[data-unit]').count()) < 50);
  });
});
