import which from 'which';
import { ownProgram, type Found } from './found';
import type { ProjectFiles } from './project-files';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile', 'manage.py', 'tox.ini'];
const TEST_FILE = /^(test_.*|.*_test|tests)\.py$/;

/** Tools that keep an environment outside the project, by the file that shows them to be in use. */
const MANAGERS = { uv: 'uv.lock', poetry: 'poetry.lock', pdm: 'pdm.lock', pipenv: 'Pipfile.lock' };

const virtualEnvironmentOf = (files: ProjectFiles) =>
  ['.venv', 'venv', '.env', 'env'].find((name) => files.has(`${name}/pyvenv.cfg`, `${name}/bin/python`));

const testFolderOf = (files: ProjectFiles) =>
  ['tests', 'test', '.'].find((folder) => files.namesIn(folder).some((name) => TEST_FILE.test(name)));

/** The command that starts the project's own Python. Nothing if it is not a Python project. */
export function interpreterOf(files: ProjectFiles, env: NodeJS.ProcessEnv): string | undefined {
  const own = virtualEnvironmentOf(files);
  if (own) return ownProgram(`${own}/bin/python`, `${own}\\Scripts\\python.exe`);
  if (!files.has(...MANIFESTS, 'pytest.ini', 'conftest.py') && !testFolderOf(files)) return undefined;
  const manager = Object.entries(MANAGERS).find(([name, lock]) => files.has(lock) && isOnPath(name, env));
  if (manager) return `${manager[0]} run python`;
  return process.platform !== 'win32' && isOnPath('python3', env) ? 'python3' : 'python';
}

export function findPython(files: ProjectFiles, env: NodeJS.ProcessEnv): Found {
  const python = interpreterOf(files, env);
  if (!python) return {};
  const settings = files.read('pyproject.toml', 'setup.cfg', 'tox.ini');
  const requirements = files.read(...files.namesIn('.').filter((name) => /requirements.*\.txt$/.test(name)), 'Pipfile');
  const own = virtualEnvironmentOf(files);
  const isInOwn = (tool: string) => files.has(`${own}/bin/${tool}`, `${own}/Scripts/${tool}.exe`);
  const isInstalled = (tool: string) => (own ? isInOwn(tool) : isOnPath(tool, env));
  const isWanted = (tool: string, ...ownFiles: string[]) =>
    files.has(...ownFiles) ||
    new RegExp(`^(\\[(tool[.:])?|\\s*["']?)${tool}(?![\\w-])|["']${tool}["'=<>~[]`, 'm').test(
      `${settings}\n${requirements}`,
    );

  const found: Found = {};
  const tests = testFolderOf(files);
  if (isWanted('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py')) found.test = `${python} -m pytest`;
  else if (files.has('manage.py')) found.test = `${python} manage.py test --noinput`;
  else if (tests && (isInstalled('pytest') || !usesUnittest(files, tests))) found.test = `${python} -m pytest`;
  else if (tests)
    found.test = `${python} -m unittest${tests === '.' || files.has(`${tests}/__init__.py`) ? '' : ` discover -s ${tests}`}`;

  if (isWanted('mypy', 'mypy.ini', '.mypy.ini')) {
    const namesFiles = /^(files|packages|modules)\s*=/m.test(mypySettings(files, settings));
    found.types = `${python} -m mypy${namesFiles ? '' : files.has('src') ? ' src' : ' .'}`;
  }
  if (isWanted('ruff', 'ruff.toml', '.ruff.toml')) {
    // Ruff is one program, which many install for the whole machine. A setting can make it fix what it finds.
    const isGlobal = !isInOwn('ruff') && !python.includes(' run ') && isOnPath('ruff', env);
    found.lint = `${isGlobal ? 'ruff' : `${python} -m ruff`} check --no-fix`;
  }
  return found;
}

function usesUnittest(files: ProjectFiles, folder: string): boolean {
  const names = files.namesIn(folder).filter((name) => TEST_FILE.test(name));
  return /\bTestCase\b/.test(files.read(...names.slice(0, 10).map((name) => `${folder}/${name}`)));
}

function mypySettings(files: ProjectFiles, settings: string): string {
  const sections = `${files.read('mypy.ini', '.mypy.ini')}\n${settings}`.split(/^(?=\[)/m);
  return sections.filter((section) => /^\[(tool\.)?mypy\]/.test(section)).join('\n');
}

function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return which.sync(program, { path: env.PATH, nothrow: true }) !== null;
}
