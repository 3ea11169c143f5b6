// What green is worth: real releases of npm packages, each replayed as one unit in three ways.
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../test/support/project';
import { writeFiles } from '../test/support/scratch';
import { real, withHollowTest, withSlip } from './green/deliveries';
import { passes, Release } from './green/release';
import { RELEASES } from './green/releases';

/** `BENCH_RELEASES=qs,fastq` replays only those packages. */
export async function green() {
  const only = process.env.BENCH_RELEASES?.split(',');
  const rows = [];
  for (const entry of RELEASES.filter(({ name }) => !only || only.includes(name))) {
    const release = new Release(entry);
    requireFailToPass(release);
    const slip = withSlip(release);
    const row = {
      real: await replay(release, real(release)),
      slip: slip && (await replay(release, slip)),
      hollow: await replay(release, withHollowTest(release)),
    };
    rows.push(row);
    console.log(
      `  ${entry.name} ${entry.to} (${entry.runner})`.padEnd(46),
      ...Object.entries(row).map(([name, unit]) => `${name}: ${unit ? summary(unit) : 'none found'}`.padEnd(34)),
    );
  }
  const isGreen = ({ proof }) => proof === 'proved';
  const column = (name) => rows.flatMap((row) => row[name] ?? []);
  share('The real change, with its real tests', column('real'), isGreen, 'green', 'all');
  share('With a slip that only the other tests see', column('slip'), ({ landed }) => landed, 'landed', 'none');
  share('The real code, with a test that checks none of it', column('hollow'), isGreen, 'green', 'none');
}

/** A release whose tests do not tell it from the one before could not be green, and would measure nothing. */
function requireFailToPass(release) {
  const [old, now] = [release.withOldCode, release.after].map((files) => release.folderWith(files));
  const isFit = !passes(release.proof, old) && passes(release.suite, now);
  if (!isFit) throw new Error(`The tests of ${release.name} no longer fail before ${release.to} and pass with it.`);
  for (const folder of [old, now]) fs.rmSync(folder, { recursive: true });
}

async function replay(release, { files, proof }) {
  const project = new Project({ files: release.before });
  release.install(project.repo);
  const changed = Object.keys(files).filter((file) => !release.before[file]?.equals(Buffer.from(files[file])));
  const removed = Object.keys(release.before).filter((file) => !files[file]);
  const delivery = writeFiles(
    path.join(project.folder, 'delivery'),
    Object.fromEntries(changed.map((file) => [file, files[file]])),
  );

  const unit = {
    unit: 'release',
    goal: `Release ${release.to}`,
    acceptance: 'Its tests pass',
    proof: { positive: proof },
  };
  await project.add([{ ...unit, scope: [...changed, ...removed] }], { checks: [release.suite] });
  const agent = `cp -R "${delivery}/." . && rm -f ${removed.map((file) => `"${file}"`).join(' ')}`;
  const { by } = await project.do('run', '--yes', '--agent-command', agent);

  const landed = changed.some((file) => project.has(file) && project.read(file) === String(files[file]));
  fs.rmSync(project.folder, { recursive: true });
  return { ...by.release, landed };
}

function summary({ landed, reason, proof, probes }) {
  return landed
    ? `${proof}, ${probes?.caught ?? 0} of ${probes?.tried ?? 0} probes`
    : `not landed: ${String(reason).slice(0, 70)}`;
}

function share(work, units, counts, word, target) {
  const count = units.filter(counts).length;
  const meets = count === (target === 'all' ? units.length : 0);
  console.log(
    `${work.padEnd(58)} ${`${count} of ${units.length} ${word}`.padEnd(52)} ${meets ? 'meets' : 'MISSES'} ${target}`,
  );
}
