// The commands that only read, against the start of Node itself.
import { Project } from '../test/support/project';
import { layeredUnits, shellAgent } from './lib/inputs';
import { medians, peakMemory, row, timeBaton, timeProgram } from './lib/measure';
import { copyWorkflow } from './lib/stores';

async function againstNode(work, project, ...args) {
  const { baton, baseline } = await medians(15, {
    baton: () => timeBaton(project, ...args),
    baseline: () => timeProgram(process.execPath, ['-e', '0'], { env: project.env }),
  });
  row(work, baton, { baseline, against: 'node -e 0', target: 4 });
}

export async function status() {
  const project = new Project();
  await project.add(layeredUnits(1000));
  await againstNode('baton status, 1,000 units, a draft', project, 'status', project.id);
  timeBaton(project, 'run', project.id, '--yes', ...shellAgent());
  await againstNode('baton status, 1,000 units, all proved', project, 'status', project.id);
  row('Its memory', peakMemory(project, 'status', project.id), { unit: 'MB', target: 80 });
}

export async function list() {
  const project = new Project();
  await project.add(layeredUnits(12));
  timeBaton(project, 'run', project.id, '--yes', ...shellAgent());
  copyWorkflow(project, 199);
  await againstNode('baton list, 200 completed workflows of 12 units', project, 'list');
}
