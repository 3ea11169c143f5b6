// Lanes of large projects, against a plain copy. Times are taken by the agents themselves, so they hold all that
// Baton does in between: the copy, the gates, the capture and the landing.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Project as LaneProject } from '../src/lanes/project';
import { runCommand } from '../src/process/command';
import { COMMIT, KINDS, must, SEAL } from '../test/lanes/fixture';
import { Project } from '../test/support/project';
import { writeFiles } from '../test/support/scratch';
import { chainedUnits, fillProject, shellAgent, wideUnits } from './lib/inputs';
import { median, medians, peakMemory, row, timeBaton, timed, timeProgram } from './lib/measure';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const SIZES = process.env.BENCH_FILES ? [Number(process.env.BENCH_FILES)] : [20_000, 200_000];
const DISK_TARGETS = { sealed: 0.5, copy: 4.2 };

/** Copies must be no slower than they were before there were sealed lanes. */
function timeTargets(kind, files) {
  if (kind === 'sealed') return { first: 0.5, between: 0.25 };
  return files < 200_000 ? { first: 1.7, between: 0.95 } : { first: 1.3, between: 0.6 };
}

const kilobytesIn = (folder) => parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10);

/** Runs units whose agents first do `before`, and takes their work out again. */
async function withUnits(project, units, env, run) {
  const base = project.env;
  project.env = { ...base, ...env, BATON_SANDBOX_WRITABLE: '' };
  await project.add(units, { title: `At ${performance.now()}` });
  timeProgram('sync', []);
  const result = run((before) => ['run', project.id, '--yes', ...shellAgent(before)]);
  for (const { unit } of units) fs.rmSync(path.join(project.repo, `${unit}.txt`));
  project.env = base;
  return result;
}

function timeChain(project, env) {
  const stamps = path.join(project.folder, 'stamps');
  fs.rmSync(stamps, { force: true });
  return withUnits(project, chainedUnits(4), env, (args) => {
    const began = Date.now();
    timeBaton(project, ...args(`date +%s%3N >> "${stamps}"`));
    const starts = fs.readFileSync(stamps, 'utf8').trim().split('\n').map(Number);
    return { first: starts[0] - began, between: starts.slice(1).map((start, at) => start - starts[at]) };
  });
}

function timeCopy(project) {
  const copy = path.join(project.folder, 'copy');
  timeProgram('sync', []);
  const ms = timeProgram('cp', ['-a', project.repo, copy]);
  timeProgram('rm', ['-rf', copy]);
  return ms;
}

export async function lanes() {
  for (const count of SIZES) {
    const project = new Project();
    fillProject(project.repo, count);
    const copies = [];
    const chains = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, []]));
    for (let round = 0; round < ROUNDS; round++) {
      copies.push(timeCopy(project));
      for (const [kind, env] of Object.entries(KINDS)) chains[kind].push(await timeChain(project, env));
    }
    const compared = { baseline: median(copies), against: 'cp -a' };
    for (const [kind, samples] of Object.entries(chains)) {
      const what = `${kind}, ${count.toLocaleString('en-US')} files`;
      const { first, between } = timeTargets(kind, count);
      row(`To the first agent, ${what}`, median(samples.map((each) => each.first)), { ...compared, target: first });
      row(`From one agent to the next, ${what}`, median(samples.flatMap((each) => each.between)), {
        ...compared,
        target: between,
      });
    }
    fs.rmSync(project.folder, { recursive: true });
  }
}

/** Four agents wait for each other, and one then measures the store. */
export async function laneDisk() {
  const project = new Project();
  fillProject(project.repo, 20_000, 1, 20);
  for (const [kind, env] of Object.entries(KINDS)) {
    const seen = path.join(project.folder, `seen-${kind}`);
    const meet = `echo >> ${seen}; until [ $(wc -l < ${seen}) = 4 ]; do sleep 0.1; done`;
    const measure = `[ $BATON_UNIT != u0 ] || du -sk ${project.home}/projects > ${seen}.size; until [ -s ${seen}.size ]; do sleep 0.1; done`;
    await withUnits(project, wideUnits(4), env, (args) => timeBaton(project, ...args(`${meet}; ${measure}`)));
    row(`Disk for four lanes, ${kind}`, parseInt(fs.readFileSync(`${seen}.size`, 'utf8'), 10) / 1024, {
      unit: 'MB',
      baseline: kilobytesIn(project.repo) / 1024,
      against: 'the project',
      target: DISK_TARGETS[kind],
    });
  }
}

export async function sealedCosts() {
  const project = new Project();
  fillProject(project.repo, 200_000);
  const megabytes = await withUnits(project, chainedUnits(4), KINDS.sealed, (args) => peakMemory(project, ...args()));
  row('Runner memory, sealed, 200,000 files', megabytes, { unit: 'MB', target: 150 });

  const lane = new LaneProject(project.repo, path.join(project.home, 'probed'), undefined, async () => SEAL).lane(0);
  await lane.sync();
  const env = lane.env(project.env);
  const run = (wrapper) => runCommand('true', { cwd: lane.path, env, wrapper, timeoutMs: 60_000, tag: 'bench' });
  const probe = () =>
    lane.withFiles({ 'src/p0/d0/f0.js': 'changed' }, async () =>
      run(await lane.wrapper({ for: 'command', network: false }, env)),
    );
  const times = await medians(15, { bare: () => timed(run), probe: () => timed(probe) });
  row('One probe beyond its proof, sealed, 200,000 files', times.probe - times.bare, { target: 50 });
}

/** What people do by hand to give an agent a folder of its own. Packages come from tarballs and a warm cache. */
export async function worktree() {
  const project = new Project({ files: { '.gitignore': 'node_modules\n' } });
  fillProject(project.repo, 20_000);
  const tarballs = path.join(project.folder, 'tarballs');
  fs.renameSync(path.join(project.repo, 'node_modules'), tarballs);
  const dependencies = {};
  for (const name of fs.readdirSync(tarballs)) {
    writeFiles(tarballs, { [`${name}/package.json`]: JSON.stringify({ name, version: '1.0.0' }) });
    must(tarballs, `tar czf ${name}.tgz ${name}`);
    dependencies[name] = `file:../tarballs/${name}.tgz`;
  }
  project.write({ 'package.json': JSON.stringify({ name: 'app', dependencies }) });
  const quietly = '--offline --no-audit --no-fund --no-update-notifier';
  must(project.repo, `npm install ${quietly}; ${COMMIT}`, project.env);

  const handOvers = [];
  const times = await medians(ROUNDS, {
    peer: (round) =>
      timed(() =>
        must(project.repo, `git worktree add -q ../tree-${round}; cd ../tree-${round}; npm ci ${quietly}`, project.env),
      ),
    async baton() {
      const { first, between } = await timeChain(project, KINDS.sealed);
      handOvers.push(...between);
      return first;
    },
  });
  const compared = { baseline: times.peer, against: 'git worktree add, npm ci' };
  row('To the first agent, sealed, 20,000 files in Git', times.baton, compared);
  row('From one agent to the next, the same', median(handOvers), compared);
}
