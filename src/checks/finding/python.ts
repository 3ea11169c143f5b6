import which from 'which';
import { pathKey } from '../../process/environment';
import { ownProgram, type Found } from './found';
import type { ProjectFiles } from './project-files';

const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini'];
const MANIFESTS = [...SETTINGS, 'setup.py', 'requirements.txt', 'Pipfile', 'manage.py'];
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

interface Project {
  files: ProjectFiles;
  env: NodeJS.ProcessEnv;
  python: string;
}

export function findPython(files: ProjectFiles, env: NodeJS.ProcessEnv): Found {
  const python = interpreterOf(files, env);
  if (!python) return {};
  const project = { files, env, python };
  return { test: testCommand(project), types: mypyCommand(project), lint: ruffCommand(project) };
}

function testCommand({ files, python }: Project): string | undefined {
  const pytest = `${python} -m pytest`;
  if (files.has('pytest.ini', 'conftest.py', 'tests/conftest.py') || isNamed(files, 'pytest')) return pytest;
  if (files.has('manage.py')) return `${python} manage.py test --noinput`;
  const folder = testFolderOf(files);
  if (folder === undefined) return undefined;

  // pytest runs unittest's tests too, and reports them better. It does not look in a file named `tests.py`.
  const collected = files.namesIn(folder).filter((name) => TEST_FILE.test(name) && name !== 'tests.py');
  const sample = files.read(...collected.slice(0, 10).map((name) => `${folder}/${name}`));
  const needsPytest = !sample.includes('TestCase') || /^(import pytest|from pytest|(async )?def test)/m.test(sample);
  // A `pytest` on PATH is no sign that this Python has it: it may belong to pipx, or to another environment.
  if (collected.length > 0 && (needsPytest || isInOwnEnvironment(files, 'pytest'))) return pytest;
  const isFoundByDefault = folder === '.' || files.has(`${folder}/__init__.py`);
  return isFoundByDefault ? `${python} -m unittest` : `${python} -m unittest discover -s ${folder}`;
}

function mypyCommand({ files, python }: Project): string | undefined {
  if (!files.has('mypy.ini', '.mypy.ini') && !isNamed(files, 'mypy')) return undefined;
  const sections = files.read('mypy.ini', '.mypy.ini', ...SETTINGS).split(/^(?=\[)/m);
  const settings = sections.find((section) => /^\[(tool\.)?mypy\]/.test(section)) ?? '';
  if (/^(files|packages|modules)\s*=/m.test(settings)) return `${python} -m mypy`;
  return `${python} -m mypy ${files.has('src') ? 'src' : '.'}`;
}

function ruffCommand({ files, env, python }: Project): string | undefined {
  if (!files.has('ruff.toml', '.ruff.toml') && !isNamed(files, 'ruff')) return undefined;
  // Ruff is one program, which many install for the whole machine. A setting can make it fix what it finds.
  const isGlobal = !isInOwnEnvironment(files, 'ruff') && !python.includes(' run ') && isOnPath('ruff', env);
  return `${isGlobal ? 'ruff' : `${python} -m ruff`} check --no-fix`;
}

/** Whether a tool has a section in the project's settings, or is among its dependencies. */
function isNamed(files: ProjectFiles, tool: string): boolean {
  const requirements = files.namesIn('.').filter((name) => /requirements.*\.txt$/.test(name));
  const startsLine = String.raw`^(\[(tool[.:])?|\s*["']?)${tool}(?![\w-])`;
  const isInList = `["']${tool}["'=<>~[]`;
  return new RegExp(`${startsLine}|${isInList}`, 'm').test(files.read(...SETTINGS, ...requirements, 'Pipfile'));
}

function isInOwnEnvironment(files: ProjectFiles, tool: string): boolean {
  const own = virtualEnvironmentOf(files);
  return own !== undefined && files.has(`${own}/bin/${tool}`, `${own}/Scripts/${tool}.exe`);
}

function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return which.sync(program, { path: env[pathKey(env)], nothrow: true }) !== null;
}
