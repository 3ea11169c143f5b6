// Every other feature at two sizes. Ten times the job may take ten times as long, and no more.
import { COMMIT, must } from '../test/lanes/fixture';
import { connect } from '../test/mcp/client';
import { Project } from '../test/support/project';
import { SHARED_FILES_AGENT, chainedUnits, layeredUnits, onSharedFiles, shellAgent, wideUnits } from './lib/inputs';
import { medians, row, timeBaton, timed } from './lib/measure';

async function compare(sizes, measure) {
  const [small, large] = [await measure(sizes[0]), await measure(sizes[1])];
  for (const work of Object.keys(large)) {
    row(`${work}, ${sizes[1].toLocaleString('en-US')} units`, large[work], {
      baseline: small[work],
      against: 'a tenth',
      target: 10,
    });
  }
}

const tasksOf = (count, task) => Array.from({ length: count }, (_, at) => task(at));

export async function imports() {
  await compare([2000, 20_000], (count) => {
    const files = {
      'plan.baton.json': JSON.stringify({ title: 'Plan', units: layeredUnits(count) }),
      'tasks.md': tasksOf(
        count,
        (at) => `${at % 20 === 0 ? `## Phase ${at / 20 + 1}\n` : ''}- [ ] T${at + 1} [P] Change src/f${at}.js`,
      ).join('\n'),
      'tasks.json': JSON.stringify({
        tasks: tasksOf(count, (at) => ({
          id: at + 1,
          title: `Task ${at}`,
          status: 'pending',
          dependencies: at ? [at] : [],
        })),
      }),
    };
    const project = new Project({ files });
    return medians(
      3,
      Object.fromEntries(
        Object.keys(files).map((file) => [`baton add ${file}`, () => timeBaton(project, 'add', file)]),
      ),
    );
  });
}

export async function drafts() {
  await compare([2000, 20_000], async (count) => {
    const project = new Project();
    const { id } = await project.add(layeredUnits(count));
    timeBaton(project, 'approve', id, '--inline', '--yes');
    const server = await connect(project);
    const figures = await medians(3, {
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
    });
    await server.client.close();
    return figures;
  });
}

export async function shapes() {
  await compare([100, 1000], async (count) => {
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
  await compare([30, 300], async (count) => {
    const plan = { title: 'Plan', review_waiver: 'A benchmark', units: layeredUnits(count) };
    const project = new Project({ files: { 'plan.baton.json': JSON.stringify(plan) } });
    must(project.repo, `${COMMIT}; git config user.name Bench; git config user.email bench@example.com`);
    const runFile = () => timeBaton(project, 'run', 'plan.baton.json', '--yes', ...shellAgent());
    runFile();
    const [{ id }] = await project.json('list');
    const server = await connect(project);
    const repeated = await medians(3, {
      'baton run of a finished file': runFile,
      'baton report --pr': () => timeBaton(project, 'report', id, '--pr'),
      'MCP report': () => timed(() => server.text('report', { id })),
      'baton apply after git clean'() {
        must(project.repo, 'git clean -fq');
        return timeBaton(project, 'apply', id);
      },
    });
    await server.client.close();
    const followUp = ['follow-up', id, 'Add a line', '--unit', 'u0', '--yes', '--agent-command', 'echo more >> u0.txt'];
    return {
      ...repeated,
      'baton commit --each': timeBaton(project, 'commit', id, '--each'),
      'baton follow-up on one unit': timeBaton(project, ...followUp),
    };
  });
}
