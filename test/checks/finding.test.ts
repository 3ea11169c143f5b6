import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findChecks, findTools } from '../../src/checks/finding/find-checks';
import { forgetChecks, projectChecks, rememberChecks } from '../../src/checks/remembered';
import { Store } from '../../src/store/store';
import { scratch, writeFiles } from '../support/scratch';

const scripts = (all, more = {}) => ({ 'package.json': JSON.stringify({ scripts: all }), ...more });
const VENV = { '.venv/pyvenv.cfg': '' };

const PROJECTS = {
  'npm, with scripts that fix and prepare': [
    scripts({
      pretest: 'tsc -b',
      test: 'mocha',
      'lint:fix': 'eslint --fix .',
      lint: 'eslint .',
      'test:watch': 'mocha -w',
    }),
    ['npm test', 'npm run lint'],
  ],
  pnpm: [scripts({ test: 'jest', typecheck: 'tsc' }, { 'pnpm-lock.yaml': '' }), ['pnpm test', 'pnpm run typecheck']],
  yarn: [scripts({ test: 'jest --watch=false' }, { 'yarn.lock': '' }), ['yarn test']],
  bun: [scripts({ test: 'vitest run' }, { 'bun.lock': '' }), ['bun run test']],
  'a linter that writes': [scripts({ lint: 'biome lint --write' }), []],
  'a linter that writes, beside one that does not': [
    scripts({ lint: 'prettier -w .', 'lint:check': 'prettier --check . && eslint --fix-dry-run .' }),
    ['npm run lint:check'],
  ],
  'a fix behind other scripts': [
    scripts({ pretest: 'npm run lint -- --fix', test: 'ava', lint: 'xo', types: 'run-p "t:*"', 't:a': 'tsc -w' }),
    ['npm run lint'],
  ],
  'a test script that watches': [scripts({ test: 'jest --watchAll', 'test:ci': 'jest' }), ['npm run test:ci']],
  'a runner that watches by itself': [scripts({ test: 'vitest' }), ['npm test -- --run']],
  'a test script that lints too': [scripts({ test: 'npm run lint && ava', lint: 'xo' }), ['npm test']],
  "npm's placeholder": [scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  'scripts that call each other': [scripts({ test: 'npm run a', a: 'npm test && ava' }), ['npm test']],
  'TypeScript with no script': [
    scripts({}, { 'tsconfig.json': '{}', 'node_modules/.bin/tsc': '' }),
    ['npx --no -- tsc --noEmit'],
  ],
  'a manifest with a byte order mark': [
    { 'package.json': '\uFEFF{"scripts":{"test":"ava","odd":1}}\r\n' },
    ['npm test'],
  ],
  'a broken manifest': [{ 'package.json': '[[' }, []],
  'Python with its own environment': [
    {
      ...VENV,
      '.venv/bin/ruff': '',
      'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]\n',
      'src/a.py': '',
    },
    ['.venv/bin/python -m pytest', '.venv/bin/python -m mypy src', '.venv/bin/python -m ruff check --no-fix'],
  ],
  poetry: [
    { 'poetry.lock': '', 'pyproject.toml': '[tool.poetry.dev-dependencies]\npytest = "^8"\n' },
    ['poetry run python -m pytest'],
  ],
  uv: [
    { 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\ndev = ["pytest>=8", "mypy-extensions"]\n' },
    ['uv run python -m pytest'],
  ],
  unittest: [
    { ...VENV, 'tests/test_a.py': 'class A(TestCase): ...' },
    ['.venv/bin/python -m unittest discover -s tests'],
  ],
  'unittest under poetry, whose environment has no pytest although PATH has': [
    { 'poetry.lock': '', 'tests/test_a.py': 'class A(TestCase): ...' },
    ['poetry run python -m unittest discover -s tests'],
  ],
  'test functions beside a TestCase, which unittest would miss': [
    { ...VENV, 'tests/test_a.py': 'class A(TestCase): ...', 'tests/test_b.py': 'import a\ndef test_b(): ...' },
    ['.venv/bin/python -m pytest'],
  ],
  'a lone tests.py, which pytest would not collect': [
    { ...VENV, '.venv/bin/pytest': '', 'tests.py': '' },
    ['.venv/bin/python -m unittest'],
  ],
  'a Python package, which is no project of its own': [{ 'polls/__init__.py': '', 'polls/test_a.py': '' }, []],
  Django: [{ ...VENV, 'manage.py': '' }, ['.venv/bin/python manage.py test --noinput']],
  cargo: [{ 'Cargo.toml': '[package]' }, ['cargo test']],
  'a cargo workspace that keeps to Clippy': [
    { 'Cargo.toml': '[workspace]', '.github/workflows/ci.yml': 'run: cargo clippy -- -D warnings' },
    ['cargo test --workspace', 'cargo clippy --workspace -- -D warnings'],
  ],
  'go, with a Makefile that does the same': [
    { 'go.mod': '', Makefile: 'test:\n\tgo test ./...\n' },
    ['go test ./...', 'go vet ./...'],
  ],
  Maven: [{ 'pom.xml': '', mvnw: '' }, ['./mvnw -B test']],
  Gradle: [{ 'build.gradle.kts': '', gradlew: '' }, ['./gradlew test']],
  make: [
    { Makefile: '.PHONY: check lint\ncheck: all\n\t./run\n\nlint: ; shellcheck *.sh\n' },
    ['make check', 'make lint'],
  ],
  'make, where a target formats first': [
    { Makefile: 'FMT := gofmt -w\ntest: tidy\n\t./run\ntidy:\n\t# in place\n\n\t@$(FMT) .\nlint:\n\t$(MAKE) tidy\n' },
    [],
  ],
  'a folder of projects': [
    { 'api/go.mod': '', 'apps/web/package.json': '{"scripts":{"test":"jest"}}', 'examples/Cargo.toml': '' },
    ['cd api && go test ./...', 'cd api && go vet ./...', 'cd apps/web && npm test'],
  ],
  'no code': [{ 'README.md': '' }, []],
};

describe("Finding a project's checks", () => {
  const env = { PATH: scratch({ uv: '', poetry: '', pytest: '' }) };
  for (const program of fs.readdirSync(env.PATH)) fs.chmodSync(path.join(env.PATH, program), 0o755);

  for (const [name, [files, expected]] of Object.entries(PROJECTS)) {
    it(`knows ${name}`, async () => assert.deepEqual(await findChecks(scratch(files), env), expected));
  }

  it('names the package manager and the interpreter', async () => {
    const root = scratch({ ...VENV, 'setup.py': '', 'package.json': '{"packageManager":"yarn@4.1.0"}' });
    assert.deepEqual(await findTools(root, env), { packageManager: 'yarn', python: '.venv/bin/python' });
  });

  it("keeps the user's choice outside the project, and follows what the project gains and loses", async () => {
    const store = new Store({ BATON_HOME: scratch() });
    const root = scratch(scripts({ test: 'ava', lint: 'xo' }));
    await rememberChecks(store, root, env, ['npm test', 'make docs']);
    assert.deepEqual(await projectChecks(store, root, env), ['npm test', 'make docs']);
    assert.deepEqual(fs.readdirSync(root), ['package.json']);

    writeFiles(root, scripts({ lint: 'xo', typecheck: 'tsc' }));
    assert.deepEqual(await projectChecks(store, root, env), ['make docs', 'npm run typecheck']);

    fs.writeFileSync(path.join(store.projectFolder(root), 'checks.json'), '{"chosen": 1}');
    await assert.rejects(projectChecks(store, root, env), /checks\.json/);
    forgetChecks(store, root);
    assert.deepEqual(await projectChecks(store, root, env), ['npm run typecheck', 'npm run lint']);
  });
});
