import ignore, { type Ignore } from 'ignore';
import fs from 'node:fs';
import { isDenied, isGone, lstatIfPresent } from '../disk/files';
import { depthOf, nameOf, parentOf } from '../disk/paths';

const ALWAYS_IGNORED = new Set(
  `.git .hg .svn .jj .DS_Store node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .gradle
   .turbo .parcel-cache .next .nuxt .svelte-kit .eslintcache`.split(/\s+/),
);

/**
 * 0 for a path that is not ignored. Otherwise the depth of the ignored file or folder that it is or lies in: 2 for
 * `app/dist/main.js` when `dist/` is ignored.
 */
export type IgnoredAt = number;

/** What a folder's own entries say about ignoring. */
export interface FolderRules {
  gitignore?: string;
  /** It is a cache, a virtual environment or a CMake build folder. */
  generated?: true;
}

export function readFolderRules(folder: string, has: (name: string) => boolean): FolderRules {
  const rules: FolderRules = {};
  if (has('CACHEDIR.TAG') || has('pyvenv.cfg') || (has('CMakeCache.txt') && !has('CMakeLists.txt'))) {
    rules.generated = true;
  }
  try {
    const file = `${folder}/.gitignore`;
    if (has('.gitignore') && lstatIfPresent(file)?.isFile()) rules.gitignore = fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (!isGone(error) && !isDenied(error)) throw error;
  }
  return rules;
}

/** One `.gitignore`. `offset` is where a project path becomes relative to it. */
interface Layer {
  offset: number;
  patterns: Ignore;
}

/** The rules in force inside one folder. */
export class IgnoreRules {
  constructor(
    private readonly foldCase: boolean,
    /** Innermost first. */
    private readonly layers: Layer[] = [],
    /** Of the folder itself. */
    readonly ignored: IgnoredAt = 0,
  ) {}

  /** Classifies an entry of this folder. For a subfolder, pass its own rules. */
  classify(path: string, folder?: FolderRules): IgnoredAt {
    if (path === '') return 0;
    if (ALWAYS_IGNORED.has(nameOf(path)) || (folder && path.endsWith('.egg-info'))) return depthOf(path);
    if (this.ignored) return this.ignored;
    if (folder?.generated) return depthOf(path);
    for (const { offset, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(path.slice(offset) + (folder ? '/' : ''));
      if (ignored || unignored) return ignored ? depthOf(path) : 0;
    }
    return 0;
  }

  /** The rules inside a subfolder. */
  enter(path: string, own: FolderRules): IgnoreRules {
    const ignored = this.classify(path, own);
    if (ignored) return new IgnoreRules(this.foldCase, [], ignored);
    const layers = this.layers.map(({ offset, patterns }) => {
      const relative = `${path.slice(offset)}/`;
      if (!patterns.test(relative).ignored) return { offset, patterns };
      // An inner file has taken this folder back, so the outer one must stop hiding its entries.
      return { offset, patterns: this.parse([patterns, `!/${relative.replace(/[\\*?[\]]/g, '\\$&')}`]) };
    });
    if (own.gitignore)
      layers.unshift({ offset: path === '' ? 0 : path.length + 1, patterns: this.parse(own.gitignore) });
    return new IgnoreRules(this.foldCase, layers);
  }

  private parse(patterns: string | (string | Ignore)[]): Ignore {
    return ignore({ ignoreCase: this.foldCase, allowRelativePaths: true }).add(patterns);
  }
}

/** Finds the rules for single paths without a walk, reading each folder's rules once. */
export class RuleFinder {
  private readonly known = new Map<string, IgnoreRules>();

  constructor(
    private readonly root: string,
    private readonly foldCase: boolean,
  ) {}

  /** The rules that classify this path. */
  around(path: string): IgnoreRules {
    if (path === '') return new IgnoreRules(this.foldCase);
    const parent = parentOf(path);
    let rules = this.known.get(parent);
    if (!rules) {
      const folder = `${this.root}/${parent}`;
      const own = readFolderRules(folder, (name) => fs.existsSync(`${folder}/${name}`));
      this.known.set(parent, (rules = this.around(parent).enter(parent, own)));
    }
    return rules;
  }
}
