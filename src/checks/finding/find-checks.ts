import path from 'node:path';
import { findCargo, findGo, findJava } from './compiled';
import type { Found } from './found';
import { findJavaScript, packageManagerOf } from './javascript';
import { findMake } from './make';
import { ProjectFiles } from './project-files';
import { findPython, interpreterOf } from './python';

/** Deep enough for `packages/NAME`. */
const PART_DEPTH = 2;

/** The project's test, type and lint commands. None fixes, formats in place or watches. */
export async function findChecks(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const files = new ProjectFiles(root);
  const own = await checksOf(files, env);
  if (own.length > 0) return own;

  // A folder that only holds projects, as `frontend` and `backend`, is checked by theirs.
  const checks: string[] = [];
  const parts: string[] = [];
  for (const folder of files.folders(PART_DEPTH).slice(1)) {
    const needsQuoting = !/^\w[\w./@-]*$/.test(folder);
    const isPythonPackage = files.has(`${folder}/__init__.py`);
    if (needsQuoting || isPythonPackage || parts.some((part) => folder.startsWith(`${part}/`))) continue;
    const inside = await checksOf(new ProjectFiles(path.join(root, folder)), env);
    if (inside.length > 0) parts.push(folder);
    checks.push(...inside.map((command) => `cd ${folder} && ${command}`));
  }
  return checks;
}

async function checksOf(files: ProjectFiles, env: NodeJS.ProcessEnv): Promise<string[]> {
  const toolchains = [
    await findJavaScript(files),
    findPython(files, env),
    findCargo(files),
    findGo(files),
    findJava(files),
    findOthers(files),
  ];
  const make = findMake(files);
  return (['test', 'types', 'lint'] as const).flatMap((purpose) => {
    const commands = toolchains.flatMap((found) => found[purpose] ?? []);
    // A make target mostly calls the same tool, whose own command gives the better report.
    return commands.length > 0 ? commands : (make[purpose] ?? []);
  });
}

function findOthers(files: ProjectFiles): Found {
  if (files.has('mix.exs')) return { test: 'mix test' };
  return files.has('.rspec') ? { test: 'bundle exec rspec' } : {};
}

/** What the project is run with, so that an agent does not reach for npm or the machine's Python. */
export interface ProjectTools {
  packageManager?: string;
  python?: string;
}

export async function findTools(root: string, env: NodeJS.ProcessEnv): Promise<ProjectTools> {
  const files = new ProjectFiles(root);
  const manager = await packageManagerOf(files);
  // The detector tells versions apart, as in `yarn@berry`.
  return { packageManager: manager?.split('@')[0], python: interpreterOf(files, env) };
}
