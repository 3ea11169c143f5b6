import ignore, { type Ignore } from 'ignore';
import fs from 'node:fs';
import { isDenied, isGone, lstatIfPresent } from '../disk/files';
import { childOf, depthOf, nameOf, parentOf } from '../disk/paths';
import { readGitIgnores, type GitIgnores } from '../git/ignores';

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

/** One file of patterns. A project path is made relative to it by dropping `offset` characters and adding `prefix`. */
interface Layer {
  offset: number;
  prefix: string;
  patterns: Ignore;
}

/** What is the same in every folder of a project. */
interface Shared {
  foldCase: boolean;
  git?: GitIgnores;
}

/** The rules that hold before a project's own top folder is entered. */
export async function projectRules(root: string, foldCase: boolean): Promise<IgnoreRules> {
  const git = await readGitIgnores(root, foldCase);
  const layers = (git?.outer ?? []).map(({ prefix, patterns }) => ({
    offset: 0,
    prefix,
    patterns: parse(patterns, foldCase),
  }));
  return new IgnoreRules({ foldCase, git }, layers);
}

function parse(patterns: string | (string | Ignore)[], foldCase: boolean): Ignore {
  return ignore({ ignoreCase: foldCase, allowRelativePaths: true }).add(patterns);
}

const isCacheName = (path: string) => ALWAYS_IGNORED.has(nameOf(path)) || path.endsWith('.egg-info');

/** The rules in force inside one folder. */
export class IgnoreRules {
  /** Of the folder itself. One that holds a tracked file is not ignored, though its other entries may be. */
  readonly ignored: IgnoredAt;

  constructor(
    private readonly shared: Shared,
    /** Innermost first. */
    private readonly layers: Layer[],
    /** Set if a rule matches this folder or one above it. */
    private readonly matched?: { at: IgnoredAt; isCache: boolean; holdsTracked: boolean },
  ) {
    this.ignored = matched && !matched.holdsTracked ? matched.at : 0;
  }

  /** Whether something outside the project's own files has a say, so that the rules can change while those do not. */
  get followGit(): boolean {
    return this.shared.git !== undefined;
  }

  /** Classifies a file or link in this folder. */
  classify(path: string): IgnoredAt {
    return this.isTracked(path) ? 0 : this.match(path);
  }

  /** Whether this folder or an entry of it is part of a cache, whatever any `.gitignore` says. */
  isCache(path: string): boolean {
    return this.matched?.isCache === true || isCacheName(path);
  }

  /** The rules inside a subfolder. */
  enter(path: string, own: FolderRules): IgnoreRules {
    const { foldCase } = this.shared;
    const at = this.match(path, own);
    if (at) {
      const isCache = this.isCache(path) || own.generated === true;
      return new IgnoreRules(this.shared, [], { at, isCache, holdsTracked: this.isTracked(path) });
    }
    const layers = this.layers.map((layer) => {
      const relative = `${layer.prefix}${path.slice(layer.offset)}/`;
      if (path === '' || !layer.patterns.test(relative).ignored) return layer;
      // An inner file has taken this folder back, so the outer one must stop hiding its entries.
      return { ...layer, patterns: parse([layer.patterns, `!/${literalPattern(relative)}`], foldCase) };
    });
    if (own.gitignore) {
      layers.unshift({ offset: childOf(path, '').length, prefix: '', patterns: parse(own.gitignore, foldCase) });
    }
    return new IgnoreRules(this.shared, layers);
  }

  private isTracked(path: string): boolean {
    return !this.ignored && this.shared.git?.isTracked(path) === true;
  }

  /** `folder` is given for a subfolder: its own rules. */
  private match(path: string, folder?: FolderRules): IgnoredAt {
    if (path === '') return 0;
    if (ALWAYS_IGNORED.has(nameOf(path)) || (folder && isCacheName(path))) return depthOf(path);
    if (this.matched) return this.matched.at;
    if (folder?.generated) return depthOf(path);
    for (const { offset, prefix, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(prefix + path.slice(offset) + (folder ? '/' : ''));
      if (ignored || unignored) return ignored ? depthOf(path) : 0;
    }
    return 0;
  }
}

/** A path as a `.gitignore` pattern that matches it alone. */
export const literalPattern = (path: string) => path.replace(/[\\*?[\] ]/g, '\\$&');

/** Finds the rules for single paths without a walk, reading each folder's rules once. */
export class RuleFinder {
  private readonly known = new Map<string, IgnoreRules>();

  constructor(
    private readonly root: string,
    private readonly outermost: IgnoreRules,
  ) {}

  /** The rules that classify this path. */
  around(path: string): IgnoreRules {
    if (path === '') return this.outermost;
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
