import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { duration } from '../../src/view/labels';
import { eventfulWorkflow, HOSTILE, runOn, seriousViolations, useTheme } from '../support/panel';
import { Project, writer } from '../support/project';
import { until } from '../support/until';
import { Workbench } from './workbench';

const SPELLED_OUT = HOSTILE.replace('\u202E', '\\u202e');
const SLY_COMMAND = 'true # \u001b[8m<b>hidden</b>\nfal\u200bse';

describe("The panel's pages", function () {
  this.timeout(120_000);
  const code = new Workbench();
  const project = new Project();
  const button = (name) => code.panel.getByRole('button', { name, exact: true });
  const section = (name) => code.panel.getByRole('region', { name, exact: true });
  const textOf = async (name) => (await section(name).innerText()).replace(/\s+/g, ' ');
  const openUnit = async (unit) => {
    await button('Graph').click();
    await code.panel.getByRole('searchbox').fill(unit);
    await code.page.keyboard.press('Enter');
    await button(`Unit: ${unit}`).click();
    await section(`Unit ${unit}`).waitFor();
  };
  const addUnit = async (unit) => {
    const file = path.join(project.folder, 'unit.json');
    fs.writeFileSync(file, JSON.stringify(unit));
    assert.equal((await project.do('add-unit', file)).code, 0);
  };
  const approvals = () => fs.readFileSync(project.journal, 'utf8').match(/"type":"approved"/g).length;

  before(async () => {
    await project.add([writer('other')], { title: 'Other' });
    await eventfulWorkflow(project);
    const settings = { 'security.workspace.trust.startupPrompt': 'never' };
    await code.open({ workspace: project.repo, env: project.env, trusted: false, settings });
    await runOn(code.page, 'Show Graph', 'Eventful');
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await code.picture(`failed ${this.currentTest.title}`);
  });
  after(() => code.end());

  it('offers only viewing until the workspace is trusted', async () => {
    await openUnit('cheat');
    await code.panel.getByText('In Restricted Mode').waitFor();
    await button('Show Changes').first().waitFor();
    assert.equal(await button('Retry').count(), 0);
    await code.trust();
    await code.page.keyboard.press('Escape');
    await runOn(code.page, 'Show Graph', 'Eventful');
    await openUnit('cheat');
    await section('Unit cheat').getByRole('button', { name: 'Retry' }).waitFor();
  });

  it('sets what an agent claimed beside what Baton saw, with the proof, the route and the brief', async () => {
    assert.match(await textOf('Proof'), /must exit 0 Before: exit 1 .* After: exit 3 .* read wrong 2/);
    const claims = await textOf('Claimed and seen');
    assert.match(claims, /Outcome done, 90% sure failed differs/);
    assert.match(claims, /cheat.txt not mentioned changed differs imagined.txt changed not changed differs/);
    assert.ok(claims.includes(SPELLED_OUT));
    assert.match(
      await textOf('Attempts'),
      /2 calls .* Attempt 2 failed .* Why this route The plan gives it to the implementer/,
    );
    const brief = () => code.panel.getByRole('group', { name: 'Brief as sent' }).textContent();
    const sent = project.calls
      .filter(({ unit }) => unit === 'cheat')
      .map((call) => call.brief.replaceAll('\u202E', '\\u202e').trimEnd());
    assert.equal(await brief(), sent[1]);
    await code.panel.getByLabel('Attempt shown').selectOption('1');
    await section('Proof').getByText('read wrong 1').waitFor();
    assert.equal(await brief(), sent[0]);
    await section('Unit cheat').getByRole('button', { name: 'Show Log' }).click();
    await code.text('read wrong 1').waitFor();
    await code.command('View: Close Editor');
  });

  it('shows both sets of scores against their thresholds', async () => {
    await openUnit('store');
    assert.match(
      await textOf('Scores'),
      /coupling 3 split at 4 .* total 7 split at 10 .* inputs 1 refine at 2 .* total 1 refine at 4/,
    );
    assert.match(await textOf('Proof'), /Before the work: fails · After it: passes/);
  });

  it('keeps evidence as text, marks a citation of nothing, and opens a good one', async () => {
    await openUnit('survey');
    assert.equal(
      await textOf('Evidence'),
      `Evidence README.md:1 ${SPELLED_OUT} gone.js:7 points at nothing is not there`,
    );
    assert.equal(await code.panel.locator('img, a').count(), 0);
    await button('README.md:1').click();
    await code.text('A project').waitFor();
    await code.command('View: Close Editor');
  });

  it('records a ticked check', async () => {
    await openUnit('checks');
    await code.panel.getByRole('checkbox', { name: /^Save a search/ }).check();
    await code.panel.getByText('1 of 2 ticked').waitFor();
    const { checklist } = await project.do('show', 'checks');
    assert.deepEqual(
      checklist.map(({ ticked }) => ticked),
      [true, false],
    );
  });

  it('draws each attempt in its slot, sums the calls, and follows the history', async () => {
    await runOn(code.page, 'Show Timeline', 'Eventful');
    await code.panel
      .getByRole('group', { name: 'Slot 1' })
      .getByRole('button', { name: /^survey, attempt 1, done/ })
      .waitFor();
    assert.equal(await code.panel.locator('.bar').count(), project.calls.length);
    assert.match(
      await textOf('Where time and calls went'),
      /Time Agent Baton Waiting .* implementer ([\d.]+ s ){3}7 unknown/,
    );
    const { cost, by } = await project.do('status');
    await code.panel.locator('.summary').getByText(duration(cost.ms)).waitFor();
    await section('Where time and calls went').getByRole('combobox').selectOption({ label: 'By unit' });
    assert.ok((await textOf('Where time and calls went')).includes(` cheat ${duration(by.cheat.cost.ms)} `));
    await section('Where time and calls went').getByRole('combobox').selectOption({ label: 'By role' });
    const { revision } = await project.do('note', HOSTILE);
    await section('History').getByText(`Note: ${SPELLED_OUT}`).waitFor();
    await code.panel.getByLabel('Filter the history').fill('note:');
    assert.match(await textOf('History'), new RegExp(`Change ${revision} \\S+ \\S+ Note: [^:]*:[^:]*$`));
    await code.panel.getByRole('button', { name: /^cheat, attempt 1, failed/ }).click();
    await section('Proof').getByText('read wrong 1').waitFor();
  });

  it('comes back to a page as it was scrolled, from a unit and after a reload', async () => {
    const scrolled = () => section('Timeline').evaluate((page) => page.scrollTop);
    await button('Timeline').click();
    await code.panel.getByLabel('Filter the history').fill('');
    const link = section('History').getByRole('button', { name: 'survey' }).last();
    await link.hover();
    const left = await scrolled();
    assert.ok(left > 0);
    await link.click();
    await section('Unit survey').waitFor();
    await button('Timeline').click();
    assert.equal(await scrolled(), left);
    await code.reload();
    assert.equal(await scrolled(), left);
  });

  it('breaks no word and loses no figure in a panel of 400 px', async () => {
    const usual = code.page.viewportSize();
    const { width } = await code.page.locator('.part.editor').boundingBox();
    await code.page.setViewportSize({ ...usual, width: usual.width - width + 400 });
    try {
      await until(() => code.panel.locator('body').evaluate((body) => body.clientWidth < 520));
      await section('Timeline').evaluate((page) => page.scrollTo(0, 0));
      await code.picture('narrow');
      const lines = await code.panel.locator('.spending td', { hasText: /^implementer$/ }).evaluate((cell) => {
        const text = document.createRange();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
      });
      const isCut = (each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 1;
      assert.deepEqual([lines, await code.panel.locator('.summary').evaluate(isCut)], [1, false]);
    } finally {
      await code.page.setViewportSize(usual);
    }
  });

  it('shows a command for approval exactly, and records nothing on Cancel', async () => {
    await addUnit(writer('slow', { setup: 'true', proof: { positive: 'test -f slow.txt', negative: SLY_COMMAND } }));
    await button('Review and Approve').click();
    await section('Commands that Baton will run').getByText('true # \\u001b[8m<b>hidden</b> ⏎ fal\\u200bse').waitFor();
    assert.match(await textOf('Commands that Baton will run'), /proof of slow test -f .* negative proof of slow true/);
    assert.match(await textOf('Commands that Baton will run'), /setup of slow true/);
    await button('Cancel').click();
    await code.panel.getByRole('application').waitFor();
    assert.equal(approvals(), 1);
  });

  it('has nothing serious for axe on any page, in light, dark and high contrast', async () => {
    await button('Review and Approve').click();
    await section('Terms').waitFor();
    await openUnit('cheat');
    const pages = { 'Plan Review': 'Terms', 'Unit: cheat': 'Proof', Timeline: 'History', Graph: undefined };
    const themes = { 'Light Modern': 'light', 'Dark High Contrast': 'high-contrast', 'Dark Modern': 'dark' };
    for (const [theme, kind] of Object.entries(themes)) {
      await useTheme(code.page, theme, kind);
      for (const [tab, part] of Object.entries(pages)) {
        await button(tab).click();
        await (part ? section(part) : code.panel.locator('[data-unit="cheat"]')).waitFor();
        await code.picture(`${kind} ${tab}`);
        assert.deepEqual(await seriousViolations(code.page), [], `${tab} in ${theme}`);
      }
    }
  });

  it('renews the terms after an edit or a change of options, then runs what was approved', async () => {
    await addUnit(writer('extra'));
    await code.panel.locator('[data-unit="extra"]').waitFor({ state: 'attached' });
    await button('Plan Review').click();
    await code.panel.getByText('test -f extra.txt').waitFor();
    await code.panel.getByRole('checkbox', { name: 'Work in place' }).check();
    await section('Terms').getByText('changed in place').waitFor();
    await code.panel.getByRole('checkbox', { name: 'Work in place' }).uncheck();
    await section('Terms').getByText('Private copies').waitFor();
    await code.approve();
    await code.panel.locator('[data-unit="slow"][data-status="running"]').waitFor({ state: 'attached' });
    assert.equal(approvals(), 2);
  });

  it("follows a running agent's activity, and stops it", async () => {
    await openUnit('slow');
    await section('Activity').getByText('Reading the brief of slow').waitFor();
    project.open('slow');
    await section('Activity').getByText('Writing slow.txt').waitFor();
    await button('Stop').click();
    await section('Attempts').getByText('interrupted').first().waitFor();
  });

  it('moves on from an earlier attempt to the one that Retry starts', async () => {
    await openUnit('cheat');
    await code.panel.getByLabel('Attempt shown').selectOption('1');
    await section('Proof').getByText('read wrong 1').waitFor();
    await project.do('retry', 'cheat', '--note', 'Once more');
    await project.run('--unit', 'cheat');
    await section('Proof').getByText('read wrong 4').waitFor();
    assert.equal(await code.panel.getByRole('complementary').count(), 1);
  });

  it('shows that a plan is being made, and says so when the workflow is deleted', async () => {
    const planning = project.start(['plan', 'Add a wish list', ...project.agentFlags]);
    await code.row(/^Add a wish list/).waitFor();
    await runOn(code.page, 'Show Graph', 'Add a wish list');
    await code.panel.getByRole('heading', { name: 'The plan is being made' }).waitFor();
    await code.panel.getByText(/Reading the brief/).waitFor();
    await code.picture('planning');
    const { id } = (await project.json('list')).find(({ title }) => title === 'Add a wish list');
    await project.baton('stop', id);
    await planning;
    assert.equal((await project.baton('delete', id, '--yes')).code, 0);
    await code.panel.getByText('has been deleted').waitFor();
  });
});
