// Whole runs: against make, at ten times the units, and in memory.
import fs from 'node:fs';
import path from 'node:path';
import { Project, writer } from '../test/support/project';
import { scratch } from '../test/support/scratch';
import { SHARED_FILES_AGENT, layeredUnits, onSharedFiles, seededRandom, shellAgent } from './lib/inputs';
import { medians, peakMemory, row, timeBaton, timeProgram } from './lib/measure';

export async function make() {
  row('A run of 50 units of 0.5 to 3 s', ...(await againstMake([], 1.1)));
}

export async function checks() {
  row('The same with a project check of 1 s', ...(await againstMake(['sleep 1'], 1.3)));
}

/** Make runs each check once after each unit, with no care for what else has landed. */
async function againstMake(checks, target) {
  const { baton, baseline } = await medians(3, {
    async baton(round) {
      const { units, files } = unevenWork(round + 1, checks);
      const project = new Project({ files });
      await project.add(units, { checks });
      return timeBaton(project, 'run', project.id, '--yes', ...shellAgent('sleep "$(cat "times/$BATON_UNIT")"'));
    },
    baseline: (round) =>
      timeProgram('make', ['-j4'], { cwd: scratch({ Makefile: unevenWork(round + 1, checks).makefile }) }),
  });
  return [baton, { baseline, against: 'make -j4', target }];
}

function unevenWork(seed, checks) {
  const random = seededRandom(seed);
  const units = layeredUnits(50, seed);
  const seconds = Object.fromEntries(units.map(({ unit }) => [unit, (0.5 + 2.5 * random()).toFixed(2)]));
  const rules = units.map(({ unit, depends_on }) => {
    const recipe = [`sleep ${seconds[unit]}`, `echo ${unit} > ${unit}`, ...checks].join('; ');
    return `${unit}: ${depends_on.join(' ')}\n\t@${recipe}\n`;
  });
  return {
    units,
    files: Object.fromEntries(Object.entries(seconds).map(([unit, time]) => [`times/${unit}`, time])),
    makefile: `all: ${Object.keys(seconds).join(' ')}\n${rules.join('')}`,
  };
}

export async function perUnit() {
  // Both projects start with all 1,000 files, so that the units alone differ.
  const files = Object.fromEntries(layeredUnits(1000).map(({ unit }) => [`${unit}.txt`, '']));
  const timeOfEach = async (count) => {
    const project = new Project({ files });
    await project.add(
      layeredUnits(count).map((unit) => ({ ...unit, proof: { positive: `test -s ${unit.unit}.txt` } })),
    );
    return timeBaton(project, 'run', project.id, '--yes', ...shellAgent()) / count;
  };
  const small = await timeOfEach(100);
  const large = await timeOfEach(1000);
  row('Time for each of 1,000 units, instant agent', large, { baseline: small, against: 'of 100', target: 1.5 });
}

export async function memory() {
  const flooded = new Project();
  await flooded.add([writer('a')]);
  const flood = 'yes "a line of the log, and a {" | head -c 450000000; head -c 50000000 /dev/zero | tr "\\0" x; echo';
  row('Runner memory, 500 MB log', peakMemory(flooded, 'run', flooded.id, '--yes', ...shellAgent(flood)), {
    unit: 'MB',
    target: 150,
  });
  row('baton log on it', timeBaton(flooded, 'log', flooded.id, 'a'));
  fs.rmSync(path.join(flooded.home, 'data'), { recursive: true });

  const large = new Project();
  await large.add(onSharedFiles(layeredUnits(5000)));
  row('Runner memory, a run of 5,000 units', peakMemory(large, 'run', large.id, '--yes', ...SHARED_FILES_AGENT), {
    unit: 'MB',
    target: 150,
  });
}
