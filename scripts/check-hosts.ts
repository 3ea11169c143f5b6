// Runs the tests of the agent programs on the oldest version of each that Baton accepts.
import { execFileSync, spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { forEachProgram, pathVariable, PROGRAMS } from '../src/agents/catalog';

const prefix = path.join(os.homedir(), '.cache', 'baton', 'oldest-hosts');
const packages = Object.values(PROGRAMS).map(({ npmPackage, oldestVersion }) => `${npmPackage}@${oldestVersion}`);
console.log(`Installing ${packages.join(', ')} into ${prefix}`);
execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', ...packages], {
  stdio: 'inherit',
});

const modules = path.join(prefix, 'node_modules');
const paths = {
  ...forEachProgram((program) => [pathVariable(program), path.join(modules, '.bin', program)]),
  // Its launcher is made by an install script.
  [pathVariable('claude')]: path.join(
    modules,
    `${PROGRAMS.claude.npmPackage}-${process.platform}-${process.arch}`,
    'claude',
  ),
};
const tests = spawnSync('npx', ['mocha', 'test/agents/programs.test.ts', '--exit'], {
  stdio: 'inherit',
  env: { ...process.env, BATON_TEST_PROGRAMS: JSON.stringify(paths) },
});
process.exitCode = tests.status ?? 1;
