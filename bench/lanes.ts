// Lanes of large projects, against a plain copy. Times are taken by the agents themselves, so they hold all that
// Baton does in between: the copy, the proofs, the capture and the landing.
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../test/support/project';
import { chainedUnits, fillProject, shellAgent } from './lib/inputs';
import { median, row, timeBaton, timeProgram } from './lib/measure';

export async function lanes() {
  for (const count of [20_000, 200_000]) {
    const project = new Project();
    fillProject(project.repo, count);
    const samples = { copy: [], first: [], between: [] };
    for (let round = 0; round < 3; round++) {
      const copy = path.join(project.folder, `copy-${round}`);
      timeProgram('sync', []);
      samples.copy.push(timeProgram('cp', ['-a', project.repo, copy]));

      const stamps = path.join(project.folder, `stamps-${round}`);
      await project.add(chainedUnits(4));
      timeProgram('sync', []);
      const began = Date.now();
      timeBaton(project, 'run', project.id, '--yes', ...shellAgent(`node -p "Date.now()" >> "${stamps}"`));
      const starts = fs.readFileSync(stamps, 'utf8').trim().split('\n').map(Number);
      samples.first.push(starts[0] - began);
      samples.between.push(...starts.slice(1).map((start, at) => start - starts[at]));
      for (const { unit } of chainedUnits(4)) fs.rmSync(path.join(project.repo, `${unit}.txt`));
    }
    const baseline = median(samples.copy);
    const files = `${count.toLocaleString('en-US')} files`;
    row(`From baton run to the first agent, ${files}`, median(samples.first), {
      baseline,
      against: 'cp -a',
      target: 2,
    });
    row(`From one agent's end to the next one's start, ${files}`, median(samples.between), {
      baseline,
      against: 'cp -a',
      target: 1,
    });
    fs.rmSync(project.folder, { recursive: true });
  }
}
