// Commands on a workflow at ten times the units: as a draft, as it runs, and once it is finished.
import { COMMIT, must } from '../test/lanes/fixture';
import { Project } from '../test/support/project';
import { SHARED_FILES_AGENT, chainedUnits, layeredUnits, onSharedFiles, shellAgent, wideUnits } from './lib/inputs';
import { medians, timeBaton, timed } from './lib/measure';
import { overMcp } from './lib/over-mcp';
import { atTenTimes } from './lib/sizes';

export async function drafts() {
  await atTenTimes(2000, 'units', async (count) => {
    const project = new Project();
    const { id } = await project.add(layeredUnits(count));
    timeBaton(project, 'approve', id, '--inline', '--yes');
    return overMcp(project, (server) =>
      medians(3, {
        'baton edit': (round) => timeBaton(project, 'edit', id, 'u5', `goal=Goal ${round}`),
        'baton next': () => timeBaton(project, 'next', id),
        'MCP status': () => timed(() => server.call('status', { id })),
        'MCP note': () => timed(() => server.call('note', { id, text: 'A note' })),
        'MCP claim and finish': () =>
          timed(async () => {
            const { unit } = await server.call('next', { id });
            await server.text('claim', { id, unit });
            project.write({ [`${unit}.txt`]: unit });
            await server.call('finish', { id });
          }),
      }),
    );
  });
}

export async function shapes() {
  await atTenTimes(100, 'units', async (count) => {
    const project = new Project();
    const run = async (units) => {
      project.write(Object.fromEntries(onSharedFiles(units).map(({ scope }) => [scope, ''])));
      await project.add(onSharedFiles(units));
      return timeBaton(project, 'run', project.id, '--yes', ...SHARED_FILES_AGENT);
    };
    const runs = {
      'baton run, a wide graph': await run(wideUnits(count)),
      'baton run, a chain': await run(chainedUnits(count)),
    };
    const commands = ['history', 'report', 'diff', 'prove'].map((name) => [
      `baton ${name}`,
      () => timeBaton(project, name, project.id),
    ]);
    const reads = await medians(3, Object.fromEntries(commands));
    project.write({ '0.txt': `Edited\n${project.read('0.txt')}` });
    const stale = await medians(3, { 'baton status, some stale': () => timeBaton(project, 'status', project.id) });
    project.write({ '0.txt': project.read('0.txt').replace('Edited\n', '') });
    return {
      ...runs,
      ...reads,
      ...stale,
      'baton undo of the whole chain': timeBaton(project, 'undo', project.id, 'u0'),
    };
  });
}

/** What follows a finished run, in a Git repository. */
export async function handOver() {
  await atTenTimes(30, 'units', async (count) => {
    const plan = { title: 'Plan', review_waiver: 'A benchmark', units: layeredUnits(count) };
    const project = new Project({ files: { 'plan.baton.json': JSON.stringify(plan) } });
    must(project.repo, `${COMMIT}; git config user.name Bench; git config user.email bench@example.com`);
    const runFile = () => timeBaton(project, 'run', 'plan.baton.json', '--yes', ...shellAgent());
    runFile();
    const [{ id }] = await project.json('list');
    const repeated = await overMcp(project, (server) =>
      medians(3, {
        'baton run of a finished file': runFile,
        'baton report --pr': () => timeBaton(project, 'report', id, '--pr'),
        'MCP report': () => timed(() => server.text('report', { id })),
        'MCP report with pr': () => timed(() => server.text('report', { id, pr: true })),
        'baton apply after git clean'() {
          must(project.repo, 'git clean -fq');
          return timeBaton(project, 'apply', id);
        },
      }),
    );
    const inOne = timeBaton(project, 'commit', id);
    must(project.repo, 'git reset -q HEAD~');
    const followUp = ['follow-up', id, 'Add a line', '--unit', 'u0', '--yes', '--agent-command', 'echo more >> u0.txt'];
    return {
      ...repeated,
      'baton commit': inOne,
      'baton commit --each': timeBaton(project, 'commit', id, '--each'),
      'baton follow-up on one unit': timeBaton(project, ...followUp),
    };
  });
}
