// Plan files at ten times the tasks: importing one, reading it again after an edit, and ticking its tasks off.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { decodeLine, encodeLine } from '../src/store/journal-line';
import { Project } from '../test/support/project';
import { layeredUnits, listOf, shellAgent, specKitTasks } from './lib/inputs';
import { medians, timeBaton, timed } from './lib/measure';
import { overMcp } from './lib/over-mcp';
import { atTenTimes } from './lib/sizes';

function taskMasterTasks(count) {
  const task = (at) => ({ id: at + 1, title: `Task ${at}`, status: 'pending', dependencies: at > 0 ? [at] : [] });
  return JSON.stringify({ tasks: listOf(count, task) });
}

export async function imports() {
  await atTenTimes(2000, 'units', (count) => {
    const files = {
      'plan.baton.json': JSON.stringify({ title: 'Plan', units: layeredUnits(count) }),
      'tasks.md': specKitTasks(count),
      'tasks.json': taskMasterTasks(count),
    };
    const project = new Project({ files });
    return overMcp(project, (server) => {
      const ways = Object.keys(files).flatMap((file) => [
        [`baton add ${file}`, () => timeBaton(project, 'add', file)],
        [`MCP add_plan ${file}`, () => timed(() => server.call('add_plan', { file }))],
      ]);
      return medians(3, Object.fromEntries(ways));
    });
  });
}

/** Does for all these units what `baton done` does for one. Running thousands would take the benchmark minutes. */
function markDone(project, units) {
  const last = decodeLine(fs.readFileSync(project.journal, 'utf8').trimEnd().split('\n').at(-1));
  const events = units.map(({ unit }) => ({ type: 'unit_marked_done', unit }));
  fs.appendFileSync(project.journal, encodeLine({ revision: last.revision + 1, at: Date.now(), events }));
}

/** No MCP tool reads a file again or ticks one. */
export async function planFiles() {
  await atTenTimes(2000, 'tasks', async (count) => {
    const project = new Project({ files: { 'tasks.md': specKitTasks(count) } });
    const { id, units } = await project.json('add', 'tasks.md');
    project.id = id;
    markDone(project, units);
    const runFile = (...flags) => timeBaton(project, 'run', 'tasks.md', '--yes', ...shellAgent(), ...flags);
    runFile();

    const unchanged = runFile();
    project.write({ 'tasks.md': specKitTasks(count, { firstId: 2 }) });
    const renumbered = runFile();
    const ticking = runFile('--tick');
    assert.equal(project.read('tasks.md').match(/\[x\]/g).length, count);
    assert.equal((await project.json('list')).length, 1);
    return {
      'baton run of a finished file': unchanged,
      'The same, with every task renumbered': renumbered,
      'baton run --tick, of every task': ticking,
    };
  });
}
