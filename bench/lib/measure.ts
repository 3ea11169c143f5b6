import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { dist } from '../../test/support/project';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs each measurement in turn, round after round, so that noise falls on all alike. Each returns its own figure. */
export async function medians(rounds, measurements) {
  const samples = Object.fromEntries(Object.keys(measurements).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(measurements)) samples[name].push(await measure(round));
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

/** How long a program takes. One that fails has measured nothing. */
export function timeProgram(program, args, options = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 1 << 28,
    ...options,
  });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} exited with ${status}: ${String(stderr).slice(-2000)}`);
  return performance.now() - start;
}

const cli = path.join(dist, 'baton.js');

export const timeBaton = (project, ...args) =>
  timeProgram(process.execPath, [cli, ...args], { cwd: project.repo, env: project.env });

/** The peak resident memory of one command's own process, in MB. */
export function peakMemory(project, ...args) {
  const report = 'process.on("exit", () => require("fs").writeSync(3, String(process.resourceUsage().maxRSS)))';
  const script = `${report}; process.execArgv = []; require(process.argv[1])`;
  const options = { cwd: project.repo, env: project.env, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] };
  const { status, output } = spawnSync(process.execPath, ['-e', script, cli, ...args], options);
  if (status !== 0) throw new Error(`baton ${args.join(' ')} exited with ${status}`);
  return Number(output[3]) / 1024;
}

const figure = (value, unit) =>
  `${value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`;

/** Prints one line. The target is for the ratio if there is a baseline, and else for the figure itself. */
export function row(work, value, { unit = 'ms', baseline, against = '', target } = {}) {
  const judged = baseline === undefined ? value : value / baseline;
  const compared = baseline === undefined ? '' : `${against} ${figure(baseline, unit)}, ${judged.toFixed(2)}x`;
  const verdict =
    target === undefined
      ? ''
      : `${judged <= target ? 'meets' : 'MISSES'} ${target}${baseline === undefined ? ` ${unit}` : 'x'}`;
  console.log(`${work.padEnd(58)} ${figure(value, unit).padStart(10)}  ${compared.padEnd(40)} ${verdict}`.trimEnd());
}
