// Follow-ups and notes, at ten times as many on one unit.
import { Project, writer } from '../test/support/project';
import { shellAgent } from './lib/inputs';
import { timeBaton, timed } from './lib/measure';
import { overMcp, timeClaimAndFinish } from './lib/over-mcp';
import { atTenTimes } from './lib/sizes';

const AGENT = ['--agent-command', 'echo more >> a.txt'];

async function finishedProject() {
  const project = new Project();
  await project.add([writer('a')], { limits: { agent_calls: 1000 } });
  timeBaton(project, 'run', project.id, '--yes', ...shellAgent());
  return project;
}

async function timeFollowUps(count) {
  const [byRun, byAgent] = [await finishedProject(), await finishedProject()];
  let commandLine = 0;
  for (let at = 0; at < count; at++) {
    commandLine += timeBaton(byRun, 'follow-up', byRun.id, `Add line ${at}`, '--unit', 'a', '--yes', ...AGENT);
  }
  const { id } = byAgent;
  const mcp = await overMcp(byAgent, async (server) => {
    let total = 0;
    for (let at = 0; at < count; at++) {
      total += await timed(() => server.call('follow_up', { id, unit: 'a', text: `Add line ${at}` }));
      total += await timeClaimAndFinish(server, id, () =>
        byAgent.write({ 'a.txt': `${byAgent.read('a.txt')}${at}\n` }),
      );
    }
    return total;
  });
  return {
    'baton follow-up, all': commandLine,
    'MCP follow_up, claim, finish, all': mcp,
    'baton report': timeBaton(byRun, 'report', byRun.id),
  };
}

async function timeNotes(count) {
  const project = new Project();
  const { id } = await project.add([writer('a')]);
  const mcp = await overMcp(project, (server) =>
    timed(async () => {
      for (let at = 0; at < count; at++) await server.call('note', { id, text: `Remember point ${at}` });
    }),
  );
  return {
    'MCP note, all': mcp,
    'baton note --unit, one more': timeBaton(project, 'note', id, 'Keep it short', '--unit', 'a'),
    'baton run': timeBaton(project, 'run', id, '--yes', ...shellAgent()),
  };
}

export async function followUps() {
  await atTenTimes(3, 'follow-ups', timeFollowUps);
  await atTenTimes(200, 'notes', timeNotes);
}
