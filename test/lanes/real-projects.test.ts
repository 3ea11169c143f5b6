// Each project is installed or built in its real folder first, as a user's would be.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project, standings, treeOf } from '../support/project';
import { toolchainEnv } from '../support/toolchains';
import { COMMIT, isPosix, KINDS, must } from './fixture';

const PNPM = `node ${path.resolve(__dirname, '../../node_modules/pnpm/bin/pnpm.cjs')}`;
const NPM_INSTALL = 'npm install --offline --no-audit --no-fund --no-update-notifier';
const packageJson = (name, more = {}) => JSON.stringify({ name, version: '1.0.0', ...more });
/** `packed` becomes a tarball, so that it goes through the package manager's cache. */
const NODE_FILES = {
  '.gitignore': 'node_modules\n',
  'lib/package.json': packageJson('lib'),
  'lib/value.js': 'module.exports = 1;\n',
  'package/package.json': packageJson('packed'),
  'package/index.js': 'module.exports = 2;\n',
  ...Object.fromEntries(Array.from({ length: 520 }, (_, at) => [`package/more/${at}`, `${at}`])),
  'test.js': 'require("assert").equal(require("lib/value"), require("packed"));\n',
};
const PACK = 'tar czf packed.tgz package; rm -r package';

/** The agent turns the 1 in `source` into a 2. */
const PROJECTS = {
  npm: {
    files: {
      ...NODE_FILES,
      'package.json': packageJson('app', { workspaces: ['lib'], dependencies: { packed: 'file:packed.tgz' } }),
    },
    install: `${PACK}; ${NPM_INSTALL}`,
    source: 'lib/value.js',
    setup: NPM_INSTALL.replace('install', 'ci'),
    positive: 'node test.js',
  },
  pnpm: {
    files: {
      ...NODE_FILES,
      'pnpm-workspace.yaml': 'packages: [lib]\nupdateNotifier: false\n',
      'package.json': packageJson('app', { dependencies: { lib: 'workspace:*', packed: 'file:packed.tgz' } }),
    },
    install: `${PACK}; ${PNPM} install --offline`,
    source: 'lib/value.js',
    setup: `${PNPM} install --offline`,
    positive: 'node test.js',
  },
  Python: {
    files: {
      '.gitignore': '.venv\n',
      'src/shop.py': 'VALUE = 1\n',
      'check.py': 'import shop\nassert shop.VALUE == 2\n',
    },
    install: `python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/shop.pth"`,
    source: 'src/shop.py',
    positive: '.venv/bin/python check.py',
  },
  cargo: {
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/value.rs': 'pub const VALUE: u8 = 1;\n',
      'src/main.rs': 'mod value;\nfn main() { assert_eq!(value::VALUE, 2); }\n',
    },
    install: 'cargo build; truncate -s 17M target/large',
    source: 'src/value.rs',
    positive: 'cargo run',
  },
  CMake: {
    files: {
      '.gitignore': 'build\n',
      'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app main.c)\n',
      'value.h': '#define VALUE 1\n',
      'main.c': '#include "value.h"\nint main(void) { return VALUE != 2; }\n',
    },
    install: 'cmake -S . -B build; cmake --build build; truncate -s 17M build/large',
    source: 'value.h',
    positive: 'cmake --build build && build/app',
  },
};

const agent = ({ fs, data }) => fs.writeFileSync(data.source, fs.readFileSync(data.source, 'utf8').replace('1', '2'));

(isPosix ? describe : describe.skip)('real projects', () => {
  for (const [name, { files, install, source, setup, positive }] of Object.entries(PROJECTS)) {
    it(`${name}: a change is proved in each kind of lane`, async () => {
      // With nothing writable beside the lane, caches and temporary files must work by themselves.
      const project = new Project({
        files,
        agent,
        data: { source },
        env: { ...toolchainEnv(), BATON_SANDBOX_WRITABLE: '' },
      });
      must(project.repo, `${install}; ${COMMIT}`, project.env);
      const unit = { unit: 'a', goal: 'Make it 2', acceptance: 'It is 2', scope: [source], setup, proof: { positive } };
      const base = project.env;
      for (const [kind, env] of Object.entries(KINDS)) {
        project.env = { ...base, ...env };
        const before = treeOf(project.repo);
        const run = await project.addAndRun([unit], { title: kind });
        assert.deepEqual([run.status, standings(run)], ['completed', { a: 'done/proved' }], run.stderr);
        fs.writeFileSync(path.join(project.repo, source), files[source]);
        if (!setup) assert.deepEqual(treeOf(project.repo), before);
      }
    });
  }
});
