import fs from 'node:fs';
import type { Fingerprint } from '../../workflow/patch';
import { scopeRoot, type Scope } from '../../workflow/scope';
import { foldsCase } from '../disk/case-folding';
import { chunksOf, hashBytes, hashChunks, isDenied, isGone, kindOf, modeOf, stampOf, type Kind } from '../disk/files';
import { Pace } from '../disk/pace';
import { byPath, childOf, depthOf, pathWithin, resolveExisting } from '../disk/paths';
import { walk, type Visitor } from '../disk/walk';
import { projectRules, readFolderRules, RuleFinder, type IgnoredAt, type IgnoreRules } from '../ignore/rules';
import { ScopeFilter } from '../ignore/scope-filter';

/** A file or link, or an ignored folder that was not entered. */
interface Item {
  path: string;
  kind: Kind;
  mode: number;
  stamp: number;
  changedAt: number;
  ignored: IgnoredAt;
}

/**
 * One look at a project, for any number of scopes. It remembers what it saw, so make a new one for each pass.
 * `exclude` is the store, which may lie inside the project.
 */
export class ScopeObserver {
  private readonly foldCase: boolean;
  private readonly excluded?: string;
  private rules?: Promise<RuleFinder>;
  private readonly pace = new Pace();
  private readonly listings = new Map<string, Promise<Item[]>>();
  private readonly contents = new Map<string, Promise<string>>();

  constructor(
    private readonly root: string,
    exclude?: string,
  ) {
    this.foldCase = foldsCase(root);
    this.excluded = exclude && pathWithin(root, resolveExisting(exclude));
  }

  async fingerprint(scope: Scope): Promise<Fingerprint> {
    const files = await this.filesOf(scope);
    return { stat: statDigest(files), content: await this.contentDigest(files) };
  }

  /** Tells whether any of a scope's files was written, without reading them. */
  async stamp(scope: Scope): Promise<string> {
    return statDigest(await this.filesOf(scope));
  }

  /** The scope's files that were written at or after a time. */
  async writtenSince(scope: Scope, time: number): Promise<string[]> {
    return (await this.filesOf(scope)).filter(({ changedAt }) => changedAt >= time).map(({ path }) => path);
  }

  async hasChanged(scope: Scope, since: Fingerprint): Promise<boolean> {
    const files = await this.filesOf(scope);
    return statDigest(files) !== since.stat && (await this.contentDigest(files)) !== since.content;
  }

  private async filesOf(scope: Scope): Promise<Item[]> {
    const filter = new ScopeFilter(scope, this.foldCase);
    const files = new Map<string, Item>();
    const starts = new Set(scope.map((entry) => this.asOnDisk(scopeRoot(entry))));
    for (const start of starts) {
      for (const item of await remembered(this.listings, start, () => this.list(start))) {
        if (item.kind !== 'folder') {
          if (filter.holds(item.path, item.ignored)) files.set(item.path, item);
        } else if (filter.reaches(item.path, item.ignored)) starts.add(item.path);
      }
    }
    return [...files.values()].sort(byPath);
  }

  /** Scopes are composed Unicode, while a file system may keep a name decomposed. */
  private asOnDisk(path: string): string {
    if (path === path.normalize('NFD') || fs.existsSync(`${this.root}/${path}`)) return path;
    return path.split('/').reduce((folder, name) => {
      const isFolder = fs.statSync(`${this.root}/${folder}`, { throwIfNoEntry: false })?.isDirectory();
      const names = isFolder ? fs.readdirSync(`${this.root}/${folder}`) : [];
      return childOf(folder, names.find((other) => other.normalize('NFC') === name) ?? name);
    }, '');
  }

  private async list(start: string): Promise<Item[]> {
    const items: Item[] = [];
    const add = (path: string, stats: fs.Stats, ignored: IgnoredAt) => {
      const kind = kindOf(stats);
      if (kind)
        items.push({ path, kind, mode: modeOf(stats), stamp: stampOf(stats), changedAt: stats.ctimeMs, ignored });
    };
    const visitor: Visitor<IgnoreRules> = {
      includes: (path) => path !== this.excluded,
      folder: (path, stats, names, outer) => {
        const own = readFolderRules(`${this.root}/${path}`, (name) => names.includes(name));
        const rules = outer.enter(path, own);
        if (rules.ignored <= depthOf(start)) return rules;
        add(path, stats, rules.ignored);
        return undefined;
      },
      leaf: (path, stats, rules) => add(path, stats, rules.classify(path)),
    };
    this.rules ??= projectRules(this.root, this.foldCase).then((rules) => new RuleFinder(this.root, rules));
    await walk(this.root, start, (await this.rules).around(start), visitor, this.pace);
    return items;
  }

  private async contentDigest(files: Item[]): Promise<string> {
    const lines: string[] = [];
    for (const item of files) {
      lines.push(item.path, await remembered(this.contents, item.path, () => this.describe(item)));
      if (this.pace.isDue) await this.pace.rest();
    }
    return hashBytes(lines.join('\0'));
  }

  private async describe({ path, kind, mode }: Item): Promise<string> {
    const file = `${this.root}/${path}`;
    try {
      return kind === 'link' ? `link ${fs.readlinkSync(file)}` : `${mode} ${await hashChunks(chunksOf(file))}`;
    } catch (error) {
      if (isGone(error) || isDenied(error)) return 'unreadable';
      throw error;
    }
  }
}

function statDigest(files: Item[]): string {
  return hashBytes(files.map(({ path, stamp }) => `${path}\0${stamp}`).join('\0'));
}

function remembered<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
