// The project's checks, at ten times their output and at ten times the units.
import assert from 'node:assert/strict';
import { Project, writer } from '../test/support/project';
import { layeredUnits, linesOf, shellAgent } from './lib/inputs';
import { timeBaton, timed } from './lib/measure';
import { overMcp, timeClaimAndFinish } from './lib/over-mcp';
import { atTenTimes } from './lib/sizes';

/** Both checks fail before the work too, so Baton must compare them test by test and line by line. */
const CHECKS = ['cat tests.tap; exit 1', 'cat lint.log; exit 1'];

/** What the checks print: one test in ten fails, and has a lint error to go with it. */
function outputsOf(tests) {
  const results = linesOf(tests, (at) => `${at % 10 === 0 ? 'not ok' : 'ok'} ${at + 1} - case ${at} works`);
  return {
    'tests.tap': `TAP version 13\n${results}1..${tests}\n`,
    'lint.log': linesOf(tests / 10, (at) => `src/f${at % 50}.js:${at + 1}:1: error: 'v${at}' is not defined`),
  };
}

async function checkedProject(units, tests) {
  const project = new Project({ files: outputsOf(tests) });
  await project.add(units, { checks: CHECKS });
  return project;
}

async function requireCompared(project) {
  const { checks } = await project.do('status');
  assert.deepEqual(new Set(checks.map(({ verdict }) => verdict)), new Set(['no_worse']));
}

async function timeChecks(units, tests) {
  const [byRun, byAgent] = [await checkedProject(units, tests), await checkedProject(units, tests)];
  const commandLine = {
    'baton run': timeBaton(byRun, 'run', byRun.id, '--yes', ...shellAgent()),
    'baton prove': timeBaton(byRun, 'prove', byRun.id),
    'baton report': timeBaton(byRun, 'report', byRun.id),
  };
  const { id } = byAgent;
  timeBaton(byAgent, 'approve', id, '--inline', '--yes');
  const mcp = await overMcp(byAgent, async (server) => {
    let working = 0;
    for (let left = units.length; left > 0; left--) {
      const { unit } = await server.call('next', { id });
      working += await timeClaimAndFinish(server, id, () => byAgent.write({ [`${unit}.txt`]: unit }));
    }
    return { 'MCP claim and finish': working, 'MCP prove': await timed(() => server.call('prove', { id })) };
  });
  await requireCompared(byRun);
  await requireCompared(byAgent);
  return { ...commandLine, ...mcp };
}

export async function checkSizes() {
  await atTenTimes(5000, 'tests in a check', (tests) => timeChecks([writer('a')], tests));
  await atTenTimes(4, 'units with checks', (units) => timeChecks(layeredUnits(units), 100));
}
