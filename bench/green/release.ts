// A release of an npm package, as a change to the release before it. Nothing here uses Baton.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import { scratch, writeFiles } from '../../test/support/scratch';
import { RUNNERS } from './runners';

/** Downloads and slips are kept between runs. */
const CACHE = path.join(os.homedir(), '.cache', 'baton', 'releases');
const TEST_FOLDER = /^(test|spec)\//;
/** A slip can make a test loop for ever. */
const COMMAND_LIMIT_S = 120;

/** Gives a folder of the cache, which `fill` makes the first time. */
export function cached(name, fill) {
  const folder = path.join(CACHE, name.replace('/', '+'));
  if (fs.existsSync(folder)) return folder;
  const unfinished = `${folder}.unfinished`;
  fs.rmSync(unfinished, { recursive: true, force: true });
  fs.mkdirSync(unfinished, { recursive: true });
  fill(unfinished);
  fs.renameSync(unfinished, folder);
  return folder;
}

const npm = (cwd, ...args) => execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { cwd, encoding: 'utf8' });

function filesOf(name, version) {
  const folder = cached(`${name}@${version}`, (cwd) => {
    const tarball = npm(cwd, 'pack', `${name}@${version}`).trim();
    execFileSync('tar', ['-xzf', tarball, '--strip-components=1'], { cwd, stdio: 'pipe' });
    fs.rmSync(path.join(cwd, tarball));
  });
  const paths = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile());
  return Object.fromEntries(
    paths.sort((a, b) => (a < b ? -1 : 1)).map((file) => [file, fs.readFileSync(path.join(folder, file))]),
  );
}

export class Release {
  constructor({ name, from, to, runner, tests, env = '' }) {
    Object.assign(this, { name, to, runner: RUNNERS[runner], runnerName: runner, tests });
    this.before = filesOf(name, from);
    this.after = filesOf(name, to);
    const paths = Object.keys({ ...this.before, ...this.after });
    this.changed = paths.filter((file) => !this.before[file] || !this.after[file]?.equals(this.before[file]));
    const allTests = Object.keys(this.after).filter((file) => picomatch(tests)(file));
    this.changedTests = allTests.filter((file) => this.changed.includes(file));
    this.otherTests = allTests.filter((file) => !this.changed.includes(file));
    this.commandFor = (files) => `${env} ${this.runner.command} ${files.join(' ')}`.trim();
    /** The authors' changed test files. */
    this.proof = this.commandFor(this.changedTests);
    this.suite = this.commandFor([tests]);
  }

  /** The package's own JavaScript, without tests, examples, benchmarks and bundles. */
  get sources() {
    const isSource = (file) => /^(lib\/.*|[\w-]+)\.js$/.test(file);
    return Object.keys(this.after).filter(isSource);
  }

  /** The old release's files, with the new one's tests. */
  get withOldCode() {
    return {
      ...pick(this.before, (file) => !TEST_FOLDER.test(file)),
      ...pick(this.after, (file) => TEST_FOLDER.test(file)),
    };
  }

  /** Installs what the package and its tests load, and none of its linters or release tools. */
  install(folder) {
    const installed = cached(`${this.name}@${this.to}-installed`, (cwd) => {
      const [old, now] = [this.before, this.after].map((files) => JSON.parse(files['package.json']));
      const tests = [this.before, this.after].flatMap((files) =>
        Object.values(pick(files, (file) => TEST_FOLDER.test(file))),
      );
      const isLoaded = (name) =>
        name === this.runner.installs || tests.some((test) => test.includes(`require('${name}`));
      const forTests = pick({ ...old.devDependencies, ...now.devDependencies }, isLoaded);
      const dependencies = { ...old.dependencies, ...now.dependencies, ...forTests };
      writeFiles(cwd, { 'package.json': JSON.stringify({ dependencies }) });
      fs.mkdirSync(path.join(cwd, 'node_modules'));
      npm(cwd, 'install', '--no-audit', '--no-fund', '--legacy-peer-deps');
    });
    execFileSync('cp', ['-a', path.join(installed, 'node_modules'), folder]);
    return folder;
  }

  /** A scratch folder with these files and the dependencies. */
  folderWith(files) {
    return this.install(scratch(files));
  }
}

const pick = (object, keeps) => Object.fromEntries(Object.entries(object).filter(([key]) => keeps(key)));

/** `timeout` ends the command's children too. */
export const passes = (command, cwd, seconds = COMMAND_LIMIT_S) =>
  spawnSync('timeout', ['-s', 'KILL', String(seconds), 'sh', '-c', command], { cwd, stdio: 'ignore' }).status === 0;
