import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { signsOfInPlace } from '../../src/lanes/copies/outside-needs';
import { scratch, writeFiles } from '../support/scratch';
import { COMMIT, exists, fixture, GIT, hasTool, must, paths, sh, snapshot } from './fixture';

const withTools = (...names) => (names.every(hasTool) ? it : it.skip);
const C_MAIN = (code) => `int main(void) { return ${code}; }\n`;
const SITE = `python -c 'import site; print(site.getsitepackages()[0])'`;

/** The proof must hold on the real code, fail on the broken code, and write nothing in the real folder. */
async function assertSeesLane({ root, lane, attempt, prove }, breaking, proof, env = process.env) {
  const real = snapshot(root);
  await lane.sync();
  const baseline = prove(proof, env);
  assert.ok(baseline.ok, baseline.output);
  await attempt(breaking, env);
  assert.equal(prove(proof, env).ok, false);
  assert.deepEqual(snapshot(root), real);
}

describe('real tools in a lane', () => {
  const MAKE = { '.gitignore': 'out\n', 'src/a': 'good\n', Makefile: 'out: src/a\n\tcp src/a out\n' };

  withTools('make')('make rebuilds after a backdated edit, and after an older file is synced back', async () => {
    const made = fixture(MAKE);
    must(made.root, 'make');
    await assertSeesLane(made, 'echo bad > src/a; touch -t 200101010000 src/a', 'make; grep good out');
    must(made.root, 'echo older > src/a; touch -t 200101010000 src/a');
    await made.lane.sync();
    assert.ok(made.prove('make; grep older out').ok);
  });

  withTools('make')('an output that the agent forged or left behind is gone before the proof', async () => {
    const { attempt, prove } = fixture(MAKE);
    await attempt('echo bad > src/a; echo good > out');
    assert.ok(!prove('make; grep good out').ok);
    await attempt('make; rm src/a');
    assert.ok(!prove('cat out').ok);
  });

  withTools('make')('an output that is not ignored is built again too', async () => {
    const made = fixture({ ...MAKE, '.gitignore': '' });
    must(made.root, 'make');
    await assertSeesLane(made, 'echo bad > src/a', 'make; grep good out');
  });

  withTools(
    'cmake',
    'make',
    'cc',
  )('a CMake build folder builds the lane’s sources', async () => {
    const lists = 'cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app src/main.c)\n';
    const made = fixture({ 'CMakeLists.txt': lists, 'src/main.c': C_MAIN(0) });
    must(made.root, 'cmake -S . -B build -G "Unix Makefiles"; cmake --build build');
    await assertSeesLane(made, `echo '${C_MAIN(1)}' > src/main.c`, 'cmake --build build; build/app');
  });

  const CARGO = {
    'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/data': 'good',
    'src/main.rs':
      'fn main() { assert_eq!(std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/src/data")).unwrap(), b"good"); }',
  };

  withTools('cargo')('cargo does not reuse a build that has the real folder compiled in', async () => {
    const made = fixture(CARGO);
    must(made.root, 'cargo run --offline');
    await assertSeesLane(made, 'echo bad > src/data', 'cargo run --offline');
  });

  withTools('cargo')('a shared cargo target folder is left alone', async () => {
    const { lane, prove } = fixture(CARGO);
    const shared = scratch();
    await lane.sync();
    assert.ok(prove('cargo check --offline', { ...process.env, CARGO_TARGET_DIR: shared }).ok);
    assert.deepEqual(fs.readdirSync(shared), []);
  });

  withTools('npm')('npm workspaces resolve to the lane, and setup brings back an undone dependency', async () => {
    const made = fixture(
      {
        'package.json': '{ "name": "app", "workspaces": ["packages/*"] }',
        'packages/lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
        'packages/lib/index.js': '',
        'vendor/extra/package.json': '{ "name": "extra", "version": "1.0.0" }',
        'vendor/extra/index.js': '',
      },
      ['packages', 'package.json', 'package-lock.json'],
    );
    const install = 'npm install --offline --no-audit --no-fund --no-update-notifier';
    must(made.root, install);
    await assertSeesLane(made, 'echo "throw 1" > packages/lib/index.js', `node -e 'require("lib")'`);
    const { patch } = await made.attempt(`${install} ./vendor/extra`);
    assert.deepEqual(paths(patch), ['package-lock.json', 'package.json']);
    assert.ok(!made.prove(`node -e 'require("extra")'`).ok);
    assert.ok(made.prove(`${install}; node -e 'require("extra")'`).ok);
  });

  withTools('node')('a shim that sets NODE_PATH, as pnpm’s do, looks in the lane', async () => {
    const made = fixture({ 'src/lib.js': '' });
    writeFiles(made.root, { 'node_modules/.bin/tool': `NODE_PATH="${made.root}/src" exec node -e 'require("lib")'` });
    await assertSeesLane(made, 'rm src/lib.js', 'sh node_modules/.bin/tool');
  });

  const PYTHON = { 'src/lib.py': 'VALUE = 1\n' };
  const CHECK = `-c 'import lib; assert lib.VALUE == 1'`;
  const BREAK = 'echo "VALUE = 2" > src/lib.py';
  const editable = (root, venv) =>
    must(root, `python3 -m venv --without-pip ${venv}; . ${venv}/bin/activate; echo "$PWD/src" > "$(${SITE})/lib.pth"`);

  withTools('python3')('an editable virtual environment, its scripts and its variables lead to the lane', async () => {
    const made = fixture(PYTHON);
    editable(made.root, 'venv');
    const script = `#!${made.root}/venv/bin/python\nimport sys, lib\nopen(sys.prefix + "/used", "w")\nassert lib.VALUE == 1\n`;
    fs.writeFileSync(`${made.root}/venv/bin/check`, script, { mode: 0o755 });
    const env = { ...process.env, VIRTUAL_ENV: `${made.root}/venv`, PATH: `${made.root}/venv/bin:${process.env.PATH}` };
    await assertSeesLane(made, BREAK, 'check', env);
    assert.equal(made.lane.env(env).VIRTUAL_ENV, `${made.lane.path}/venv`);
    assert.deepEqual(await signsOfInPlace(made.root, env), []);
  });

  withTools('python3')(
    'PYTHONPATH leads to the lane, and bytecode of the same second and size is not used',
    async () => {
      const made = fixture(PYTHON);
      const env = { ...process.env, PYTHONPATH: `${made.root}/src`, PYTHONDONTWRITEBYTECODE: '' };
      await assertSeesLane(made, `python3 ${CHECK}; ${BREAK}`, `python3 ${CHECK}`, env);
    },
  );

  withTools('python3')('an editable environment outside the project shows as a sign, and by spoiling', async () => {
    const { root, lane, attempt, prove } = fixture(PYTHON);
    const venv = path.join(scratch(), 'venv');
    editable(root, venv);
    assert.match((await signsOfInPlace(root, { PATH: `${venv}/bin` }))[0], /imports this project/);
    assert.deepEqual(await signsOfInPlace(scratch(), { PATH: `${venv}/bin` }), []);
    await attempt('echo >> src/lib.py');
    writeFiles(lane.path, { 'src/lib.py': ')' });
    assert.ok(prove(`${venv}/bin/python -B ${CHECK}`).ok);
    assert.ok(!prove(`cd src; ${venv}/bin/python -B ${CHECK}`).ok);
  });

  withTools('ln')('dependencies and links outside the project show as signs', async () => {
    const root = scratch({
      'package.json': '{ "dependencies": { "a": "file:../a" } }',
      'crates/x/Cargo.toml': 'b = { path = "../../../b" }\ny = { path = "../y" }\n',
      'go.mod': 'replace c => ../c\n',
      'node_modules/d/package.json': '"file:../../../d"',
    });
    must(root, 'ln -s ../e e; ln -s ../go.mod crates/inside');
    const signs = await signsOfInPlace(root, {});
    assert.deepEqual(signs.map((sign) => sign.split(' ')[0]).sort(), [
      'crates/x/Cargo.toml',
      'e',
      'go.mod',
      'package.json',
    ]);
  });

  withTools('git')('git resets only the lane, despite core.worktree, a hook, a lock and other worktrees', async () => {
    const { root, attempt, prove } = fixture({ 'src/a': 'committed\n' });
    const other = path.join(scratch(), 'other');
    must(root, `${COMMIT}; git worktree add -q ${other}; git config core.worktree ${root}; echo dirty > src/a`);
    fs.mkdirSync(`${root}/.git/hooks`, { recursive: true });
    fs.writeFileSync(`${root}/.git/hooks/post-checkout`, `#!/bin/sh\ntouch ${root}/hooked\n`, { mode: 0o755 });
    writeFiles(root, { '.git/index.lock': '' });
    const before = [snapshot(root), snapshot(other)];
    const { patch, strays } = await attempt(
      `git checkout -- .; git worktree repair; git add -A; ${GIT} commit -qm agent`,
    );
    assert.deepEqual([paths(patch), paths(strays)], [[], ['hooked']]);
    assert.deepEqual([snapshot(root), snapshot(other)], before);
    assert.equal(prove('git log --format=%s').output, 'start\n');
  });

  withTools('git')('git finds no repository above the lane, nor one that its variables name', async () => {
    const { project, lane, prove } = fixture({ 'src/a': '' });
    const above = path.dirname(project.folder);
    must(above, 'git init -q');
    await lane.sync();
    assert.ok(sh(lane.path, 'git status').ok);
    assert.ok(!prove('git status', { ...process.env, GIT_DIR: `${above}/.git` }).ok);
  });

  withTools('git')('a submodule stays a repository of its own', async () => {
    const library = scratch({ a: '' });
    must(library, COMMIT);
    const { root, lane, prove } = fixture({ 'src/a': '' });
    must(root, `${COMMIT}; ${GIT} submodule add -q ${library} sub`);
    await lane.sync();
    assert.ok(exists(lane.path, 'sub/.git'));
    assert.equal(prove('cd sub; git rev-parse --show-toplevel').output, `${lane.path}/sub\n`);
  });
});
