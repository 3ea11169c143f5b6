// The packaged extension in real VS Code. Memory and CPU are read from /proc, so this needs Linux.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../src/store/store';
import { Workbench } from '../test/editor/workbench';
import { runOn } from '../test/support/panel';
import { Project, writer } from '../test/support/project';
import { layeredUnits, shellAgent } from './lib/inputs';
import { firstPaint, layoutAlone, panningRate, sightings } from './lib/in-page';
import { median, medians, row, timeBaton } from './lib/measure';
import { copyWorkflow } from './lib/stores';

async function inEditor(project, measure, options = {}) {
  const code = new Workbench();
  await code.open({ workspace: project.repo, env: project.env, ...options });
  try {
    await measure(code);
  } finally {
    await code.end();
  }
}

/** The extension host is the process of that type whose environment names this project's store. */
function extensionHost(project) {
  const read = (pid, name) => {
    try {
      return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  const isHost = (pid) => read(pid, 'cmdline').includes('extensionHost') && read(pid, 'environ').includes(project.home);
  const pid = fs.readdirSync('/proc').findLast(isHost);
  return {
    megabytes: () => Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))[1]) / 1024,
    cpuMs: () => Number(read(pid, 'schedstat').split(' ')[0]) / 1e6,
  };
}

const SETTLE_MS = 15_000;

/** V8 tidies its heap for a while after any work, so one stretch of ten seconds says little. */
async function idleCpuMs(project) {
  await sleep(SETTLE_MS);
  const host = extensionHost(project);
  const { used } = await medians(5, {
    async used() {
      const before = host.cpuMs();
      await sleep(10_000);
      return host.cpuMs() - before;
    },
  });
  return used;
}

export async function activation() {
  const project = new Project();
  await project.add(layeredUnits(12));
  timeBaton(project, 'run', project.id, '--yes', ...shellAgent());
  copyWorkflow(project, 199);

  let bare;
  await inEditor(
    project,
    async () => (bare = { cpuMs: await idleCpuMs(project), megabytes: extensionHost(project).megabytes() }),
    { vsix: [] },
  );
  await inEditor(project, async (code) => {
    await code.row(/^Test, completed/).waitFor({ timeout: 60_000 });
    const cpuMs = await idleCpuMs(project);
    row('Extension host CPU in 10 idle seconds', cpuMs, { baseline: bare.cpuMs, against: 'without Baton' });

    await project.add(layeredUnits(5000), { title: 'Large' });
    await runOn(code.page, 'Show Graph', 'Large');
    await sleep(SETTLE_MS + 10_000);
    const megabytes = extensionHost(project).megabytes();
    row('Extension host memory, 5,000 units shown', megabytes, { unit: 'MB', target: 150 });
    row('The same', megabytes, { unit: 'MB', baseline: bare.megabytes, against: 'without Baton' });
    await project.do('delete', '--yes');

    const { activated } = await medians(5, {
      async activated() {
        await Promise.all([code.page.waitForEvent('load'), code.command('Developer: Reload Window')]);
        await code.row(/^Test, completed/).waitFor({ timeout: 60_000 });
        await code.command('Developer: Show Running Extensions');
        const text = await code.page.locator('.runtime-extensions-editor .extension', { hasText: 'Baton' }).innerText();
        await code.command('View: Close All Editors');
        return Number(/Activation: (\d+)ms/.exec(text)[1]);
      },
    });
    row('Activation, 200 stored workflows', activated, { target: 100 });
  });
}

const frameOf = async (code) => (await code.panel.locator('body').elementHandle()).ownerFrame();

export async function graph() {
  const project = new Project();
  await project.add([writer('tiny')], { title: 'Tiny' });
  for (const count of [128, 1000, 5000]) await project.add(layeredUnits(count), { title: `Of ${count}` });

  await inEditor(project, async (code) => {
    for (const count of [128, 1000, 5000]) {
      async function paint() {
        await code.command('View: Close All Editors');
        await runOn(code.page, 'Show Graph', 'Tiny');
        await code.panel.locator('[data-unit=tiny]').waitFor();
        return firstPaint(await frameOf(code), () => runOn(code.page, 'Show Graph', `Of ${count}`));
      }
      const units = `${count.toLocaleString('en-US')} units`;
      if (count < 5000) {
        const figures = await medians(5, {
          paint,
          alone: async () => layoutAlone(await frameOf(code), layeredUnits(count)),
        });
        row(`Graph, first paint, ${units}`, figures.paint, { baseline: figures.alone, against: 'd3-dag alone' });
        row('The difference', figures.paint - figures.alone, { target: 200 });
      } else {
        row(`Graph, first paint, ${units}, folded`, (await medians(3, { paint })).paint);
      }
      const { frame } = await medians(3, { frame: async () => 1000 / (await panningRate(await frameOf(code))) });
      row('A frame while panning', frame, { target: 20 });
    }
  });
}

export async function lag() {
  const project = new Project();
  await project.add([writer('other')], { title: 'Other' });
  await project.add(layeredUnits(1000), { title: 'Mark 0' });
  const journal = new Store(project.env).journal(project.id);

  await inEditor(project, async (code) => {
    await runOn(code.page, 'Show Graph', 'Mark 0');
    const card = await code.panel.locator('[data-unit]').first().getAttribute('data-unit');
    const { spec } = journal.read().units.get(card);
    const places = {
      'tree row': await sightings(code.page, '.part.sidebar'),
      'graph card': await sightings(await frameOf(code), `[data-unit="${String(card)}"]`),
    };
    let mark = 0;
    for (const { pace, writes, gapMs, summarise, target } of [
      { pace: 'when quiet, median', writes: 15, gapMs: 600, summarise: median, target: 100 },
      { pace: 'in a burst, worst', writes: 200, gapMs: 20, summarise: (lags) => Math.max(...lags), target: 500 },
    ]) {
      const written = [];
      for (let count = 0; count < writes; count++) {
        const text = `Mark ${++mark}`;
        await journal.record(
          { type: 'plan_changed', changes: { title: text } },
          { type: 'units_put', units: [{ ...spec, goal: text }], reason: text },
        );
        written.push({ mark, at: Date.now() });
        await sleep(gapMs);
      }
      await sleep(2000);
      for (const [place, seen] of Object.entries(places)) {
        const shown = await seen();
        const lags = written.map(
          (write) => (shown.find((sight) => sight.mark >= write.mark)?.at ?? Infinity) - write.at,
        );
        row(`Journal write to ${place}, ${pace}`, summarise(lags), { target });
      }
    }
  });
}
