import fs from 'node:fs';
import nodePath from 'node:path';
import * as z from 'zod';
import { orElse } from '../../workflow/errors';
import { listed } from '../../workflow/words';
import { foldsCase } from '../disk/case-folding';
import { borrowBytes, isDenied, isGone } from '../disk/files';
import { Pace } from '../disk/pace';
import { depthOf, nameOf, pathWithin, resolveExisting } from '../disk/paths';
import { walk, type Visitor } from '../disk/walk';
import { projectRules, readFolderRules, type IgnoreRules } from '../ignore/rules';
import { PathRewriter } from './path-rewriter';

/** The look must be quick in any project, and such files lie near the top. */
const DEEPEST = 4;
const MOST_FOLDERS = 2000;
const MOST_SIGNS = 10;

/** Files that name other folders, with a pattern whose first group is a relative path that goes up. */
const REFERENCES: [name: RegExp, reference: RegExp][] = [
  [/^package\.json$/, /"(?:file:|link:|portal:)(\.\.[^"]*)"/g],
  [/^pnpm-workspace\.yaml$/, /^\s*-\s*['"]?(\.\.[^'"\s]*)/gm],
  [/^[tj]sconfig.*\.json$/, /"(?:extends|path)"\s*:\s*"(\.\.[^"]*)"/g],
  [/^(Cargo\.toml|pyproject\.toml|Pipfile)$/, /^[^#\n]*\bpath\s*=\s*["'](\.\.[^"']*)/gm],
  [/^requirements.*\.txt$/, /^(?:-[er]\s+)?(?:file:)?(\.\.\S*)/gm],
  [/^go\.(mod|work)$/, /(?:=>|^\s*use|^)[ \t]*(\.\.\S*)/gm],
  [/^(Gemfile|pubspec\.yaml|mix\.exs)$/, /^[^#\n]*\bpath:\s*["']?(\.\.[^"'\s]*)/gm],
  [/^composer\.json$/, /"url"\s*:\s*"(\.\.[^"]*)"/g],
  [/^CMakeLists\.txt$/, /^\s*add_subdirectory\s*\(\s*"?(\.\.[^"\s)]*)/gim],
  [/^settings\.gradle(\.kts)?$/, /includeBuild\s*\(?\s*["'](\.\.[^"']*)/g],
  [/\.(cs|fs|vb)proj$/, /<ProjectReference\s+Include="(\.\.[^"]*)"/g],
];

/** One sentence for each sign that the project cannot run from a copy. */
export async function signsOfInPlace(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const signs = new Set(outsideInstalls(root, env));
  const hoisted = hoistedDependencies(root);
  if (hoisted.length > 0) signs.add(`package.json needs ${listed(hoisted)}, installed above the project.`);
  const leaves = (path: string, target: string) =>
    pathWithin(root, nodePath.resolve(root, path, '..', target.replaceAll('\\', '/'))) === undefined;

  let folders = 0;
  const visitor: Visitor<IgnoreRules> = {
    folder(path, _stats, names, outer) {
      const own = readFolderRules(`${root}/${path}`, (name) => names.includes(name));
      const rules = outer.enter(path, own);
      return rules.ignored || depthOf(path) > DEEPEST || ++folders > MOST_FOLDERS ? undefined : rules;
    },
    leaf(path, stats) {
      if (stats.isSymbolicLink()) {
        const target = unlessUnreadable(() => fs.readlinkSync(`${root}/${path}`)) ?? '';
        if (!nodePath.isAbsolute(target) && leaves(path, target)) {
          signs.add(`${path} is a link to ${target}, which a copy of the project would not find.`);
        }
      }
      const pattern = stats.isFile() && REFERENCES.find(([name]) => name.test(nameOf(path)))?.[1];
      if (!pattern) return;
      for (const [, target = ''] of textOf(`${root}/${path}`).matchAll(pattern)) {
        if (leaves(path, target)) signs.add(`${path} needs ${target}, which lies outside the project.`);
      }
    },
  };
  await walk(root, '', await projectRules(root, foldsCase(root)), visitor, new Pace());
  return [...signs].slice(0, MOST_SIGNS);
}

const packageSchema = z
  .object({ dependencies: z.record(z.string(), z.unknown()), devDependencies: z.record(z.string(), z.unknown()) })
  .partial();

/** The packages that the project's `package.json` names and only a `node_modules` further up has, as in a workspace. */
export function hoistedDependencies(root: string): string[] {
  const declared = orElse(() => packageSchema.parse(JSON.parse(textOf(`${root}/package.json`).trim())), {});
  const isAbove = (name: string, folder = root): boolean => {
    const parent = nodePath.dirname(folder);
    return parent !== folder && (fs.existsSync(`${parent}/node_modules/${name}`) || isAbove(name, parent));
  };
  const names = Object.keys({ ...declared.dependencies, ...declared.devDependencies });
  return names.filter((name) => !fs.existsSync(`${root}/node_modules/${name}`) && isAbove(name));
}

/** Whether a setup installs the project itself into a Python environment that does not lie in the project. */
export function installsOutside(command: string, root: string, env: NodeJS.ProcessEnv): boolean {
  const byPip =
    /\bpip[\d.]*\s+install\b[^;&|]*\s(-e\b|--editable\b|["']?\.(["'[\s/]|$))|\bsetup\.py\s+(develop|install)\b/;
  const intoActiveEnvironment = env.VIRTUAL_ENV !== undefined && /\b(poetry|pdm|flit)\s+install\b/.test(command);
  if (!byPip.test(command) && !intoActiveEnvironment) return false;
  // As in `.venv/bin/pip`, `. venv/bin/activate`, or uv, which looks for the project's own.
  const namesItsOwn = /(^|[\s;&|])[\w.][\w./\\-]*[\\/](bin|Scripts)[\\/]/.test(command);
  const active = env.VIRTUAL_ENV ?? env.CONDA_PREFIX;
  if (namesItsOwn || (active === undefined && /\buv\s+pip\b/.test(command))) return false;
  return active === undefined || pathWithin(root, resolveExisting(active)) === undefined;
}

/** Whether a command changes into the real folder by its absolute path, and so leaves the copy that it starts in. */
export function entersRealFolder(command: string, root: string): boolean {
  const marked = new PathRewriter(root, '/REAL_FOLDER').text(command);
  const changesFolder = String.raw`\b(cd|cd /d|pushd|make -C|npm [^;&|]*--prefix)|\s--(cwd|directory|manifest-path)`;
  return new RegExp(String.raw`(${changesFolder})[\s=]+["']?/REAL_FOLDER`).test(marked);
}

/** Python environments outside the project that import it from the real folder. */
function outsideInstalls(root: string, env: NodeJS.ProcessEnv): string[] {
  const onPath = (env.PATH ?? env.Path ?? '')
    .split(nodePath.delimiter)
    .find((folder) => ['python3', 'python', 'python.exe'].some((name) => fs.existsSync(nodePath.join(folder, name))));
  const userBase = env.PYTHONUSERBASE ?? (env.HOME && nodePath.join(env.HOME, '.local'));
  const prefixes = [env.VIRTUAL_ENV, env.CONDA_PREFIX, onPath && nodePath.dirname(onPath), userBase];
  const blankOut = new PathRewriter(root, nodePath.join(root, '-'));
  const namesProject = (text: string) => blankOut.text(text) !== text;

  return [...new Set(prefixes)].flatMap((prefix) => {
    if (!prefix || pathWithin(root, resolveExisting(prefix)) !== undefined) return [];
    const versions = namesIn(`${prefix}/lib`).filter((name) => name.startsWith('python'));
    const sites = [`${prefix}/Lib/site-packages`, ...versions.map((name) => `${prefix}/lib/${name}/site-packages`)];
    const isInstalled = sites.some((site) =>
      namesIn(site).some(
        (name) => /\.(pth|egg-link)$|^__editable__.*\.py$/.test(name) && namesProject(textOf(`${site}/${name}`)),
      ),
    );
    return isInstalled ? [`The Python environment ${prefix} imports this project from its real folder.`] : [];
  });
}

const namesIn = (folder: string) => unlessUnreadable(() => fs.readdirSync(folder)) ?? [];
const textOf = (file: string) => unlessUnreadable(() => borrowBytes(resolveExisting(file))?.toString()) ?? '';

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isGone(error) || isDenied(error)) return undefined;
    throw error;
  }
}
