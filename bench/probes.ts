// Probes and the untested lines that they mark, at ten times the patch and at ten times the units.
import assert from 'node:assert/strict';
import path from 'node:path';
import { Project } from '../test/support/project';
import { writeFiles } from '../test/support/scratch';
import { linesOf, listOf } from './lib/inputs';
import { timeBaton, timed } from './lib/measure';
import { overMcp, timeClaimAndFinish } from './lib/over-mcp';
import { atTenTimes } from './lib/sizes';

/** New code, and a test that tries only every second function, and never the `throw`. */
function workOf(unit, functions) {
  const fee = (at) =>
    `exports.fee${at} = function (total) {\n  if (total < 0) {\n    throw new RangeError('negative');\n  }\n  return total + ${at};\n};`;
  const test = `Object.values(require('./fees.js')).forEach((fee, at) => at % 2 || require('assert').equal(fee(1), 1 + at));\n`;
  return { [`${unit}/fees.js`]: linesOf(functions, fee), [`${unit}/fees.test.js`]: test };
}

/** The work lies ready beside the project, where the agent copies it from. */
async function probedProject(units, functions) {
  const project = new Project();
  const ids = listOf(units, (at) => `u${at}`);
  for (const unit of ids) writeFiles(path.join(project.folder, 'work'), workOf(unit, functions));
  await project.add(
    ids.map((unit) => ({
      unit,
      goal: `Add the fees of ${unit}`,
      acceptance: 'They add up',
      scope: [unit],
      proof: { positive: `node ${unit}/fees.test.js` },
    })),
  );
  return project;
}

async function requireProbed(project) {
  const { units } = await project.do('status');
  for (const { proof, untested } of units) assert.deepEqual([proof, untested.length > 0], ['proved', true]);
}

async function timeProbes(units, functions) {
  const [byRun, byAgent] = [await probedProject(units, functions), await probedProject(units, functions)];
  const agent = `cp -R "${byRun.folder}/work/$BATON_UNIT" .; echo '{"confidence":1}'`;
  const commandLine = {
    'baton run': timeBaton(byRun, 'run', byRun.id, '--yes', '--agent-command', agent),
    'baton diff': timeBaton(byRun, 'diff', byRun.id),
    'baton show': timeBaton(byRun, 'show', byRun.id, 'u0'),
    'baton report --pr': timeBaton(byRun, 'report', byRun.id, '--pr'),
  };
  const { id } = byAgent;
  timeBaton(byAgent, 'approve', id, '--inline', '--yes');
  const mcp = await overMcp(byAgent, async (server) => {
    let working = 0;
    for (let left = units; left > 0; left--) {
      const { unit } = await server.call('next', { id });
      working += await timeClaimAndFinish(server, id, () => byAgent.write(workOf(unit, functions)));
    }
    return { 'MCP claim and finish': working, 'MCP show': await timed(() => server.call('show', { id, unit: 'u0' })) };
  });
  await requireProbed(byRun);
  await requireProbed(byAgent);
  return { ...commandLine, ...mcp };
}

export async function probeSizes() {
  await atTenTimes(500, 'functions in a patch', (functions) => timeProbes(1, functions));
  await atTenTimes(2, 'probed units', (units) => timeProbes(units, 1));
}
