import fs from 'node:fs';
import nodePath from 'node:path';
import { Refusal } from '../../workflow/errors';
import { isGone, kindOf, lstatIfPresent, modeOf, stampOf, tickEnd, type Kind } from '../disk/files';
import type { Pace } from '../disk/pace';
import { isAtOrUnder, isGitData, nameOf, pathWithin, resolveExisting } from '../disk/paths';
import { walk } from '../disk/walk';
import { borrowsThroughLinks } from '../git/repository';
import { projectRules, readFolderRules, type FolderRules, type IgnoredAt, type IgnoreRules } from '../ignore/rules';
import type { Entry, Inventory } from '../snapshot/inventory';
import type { RollCall } from '../snapshot/roll-call';

const IGNORED_LIMIT = 2 * 1024 ** 3;
export const TOO_LARGE = 'ignored, and over 2 GB';
const ELSEWHERE = 'points at a repository outside the project';
/** Python trusts bytecode within the second; a copied lock blocks git; `worktrees` ties a copy to the user's own. */
const NEVER_COPIED = /(^|\/)(__pycache__|\.git\/(.+\.lock|(modules\/.+\/)?worktrees|fsmonitor--daemon\.ipc))$/;

/** A folder to look at. */
export interface Site {
  root: string;
  /** The real folder that it stands for, or is. */
  project: string;
  foldCase: boolean;
  /** A path in it that is never looked at. */
  excluded?: string;
}

export interface Found {
  kind: Kind;
  mode: number;
  size: number;
  mtimeMs: number;
  stamp: number;
  /** Written so recently that a further write may keep the stamp. */
  recent: boolean;
  ignored: IgnoredAt;
}

export interface Scan {
  /** Folders come before their entries. */
  found: Map<string, Found>;
  rules: Map<string, FolderRules>;
  /** Each path that was left out, with the reason. */
  skipped: Map<string, string>;
  /** Ignored folders that were not entered, since `mounts` said so. */
  mounted: string[];
  /** Nothing that it met was written, moved or deleted after it began, so it shows the folder as it was then. */
  isOneMoment: boolean;
  /** When the stamps of all recent files can be trusted. */
  settledAt: number;
}

export interface ScanOptions {
  includes?(path: string): boolean;
  /** Whether an ignored folder will be mounted, so that its entries are not wanted. */
  mounts?(path: string): boolean;
  /** Gives sources the time at which they last changed, even if their mtime was set back. */
  trueTimes?: boolean;
  /** Whether an ignored path is wanted at any size. */
  needs?(path: string, ignored: IgnoredAt): boolean;
  /** With it, a source that the previous inventory has a current copy of is marked here, and left out of `found`. */
  current?: RollCall;
}

interface Context {
  rules: IgnoreRules;
  /** The rules here are those of the inventory, so its verdicts can be reused. */
  sameRules: boolean;
  /** This folder and all above it have current copies. A folder that is copied anew needs all its entries listed. */
  isCurrent: boolean;
  /** The outermost ignored folder, with its size so far. */
  tally?: { path: string; bytes: number };
}

/** Lists what a lane or a snapshot of this folder should hold. */
export async function scan(site: Site, previous: Inventory, pace: Pace, options: ScanOptions = {}): Promise<Scan> {
  const { root } = site;
  if (!lstatIfPresent(root)?.isDirectory()) throw new Refusal(`The folder ${root} is gone.`);
  const result: Scan = {
    found: new Map(),
    rules: new Map(),
    skipped: new Map(),
    mounted: [],
    isOneMoment: true,
    settledAt: 0,
  };
  const oversized: string[] = [];
  const startedAt = Date.now();

  const noteAge = (stats: fs.Stats) => {
    // Some file systems keep whole seconds only.
    const writtenBy = stats.ctimeMs % 1000 === 0 ? tickEnd(stats) : stats.ctimeMs;
    if (writtenBy >= startedAt) result.isOneMoment = false;
  };
  const markIfCurrent = (entry: Entry | undefined, stats: fs.Stats, ignored: IgnoredAt, outer: Context) => {
    const isCurrent = outer.isCurrent && !ignored && entry?.ignored === 0 && entry.source === stampOf(stats);
    if (isCurrent) options.current?.mark(entry);
    return isCurrent;
  };
  const add = (path: string, stats: fs.Stats, kind: Kind, ignored: IgnoredAt) => {
    const recent = kind !== 'folder' && tickEnd(stats) > startedAt && stats.ctimeMs < Date.now() + 2000;
    if (recent) result.settledAt = Math.max(result.settledAt, tickEnd(stats));
    const { size } = stats;
    const mtimeMs = options.trueTimes && !ignored ? Math.max(stats.mtimeMs, stats.ctimeMs) : stats.mtimeMs;
    result.found.set(path, { kind, mode: modeOf(stats), size, mtimeMs, stamp: stampOf(stats), recent, ignored });
  };
  const tallyFor = (path: string, ignored: IgnoredAt, outer: Context) =>
    outer.tally ?? (ignored && !options.needs?.(path, ignored) ? { path, bytes: 0 } : undefined);

  const outermost = await projectRules(site.project, site.foldCase);
  await walk<Context>(
    root,
    '',
    { rules: outermost, sameRules: !outermost.followGit, isCurrent: options.current !== undefined },
    {
      includes: (path, { tally }) =>
        path !== site.excluded &&
        (tally?.bytes ?? 0) <= IGNORED_LIMIT &&
        !NEVER_COPIED.test(path) &&
        options.includes?.(path) !== false,
      folder(path, stats, names, outer) {
        if (nameOf(path) === '.git' && borrowsThroughLinks(`${root}/${path}`))
          return void result.skipped.set(path, ELSEWHERE);
        const own = outer.rules.ignored ? {} : readFolderRules(`${root}/${path}`, (name) => names.includes(name));
        if (own.generated || own.gitignore) result.rules.set(path, own);
        const rules = outer.rules.enter(path, own);
        noteAge(stats);
        const known = previous.entries.get(path);
        const isCurrent = path === '' ? outer.isCurrent : markIfCurrent(known, stats, rules.ignored, outer);
        if (path !== '' && !isCurrent) add(path, stats, 'folder', rules.ignored);
        const mayMount = rules.ignored && (!outer.rules.ignored || isGitData(path));
        if (mayMount && options.mounts?.(path)) return void result.mounted.push(path);
        const sameRules = outer.sameRules && !rules.ignored && !known?.ignored && hasSameGitignore(previous, path, own);
        return { rules, sameRules, isCurrent, tally: tallyFor(path, rules.ignored, outer) };
      },
      leaf(path, stats, outer) {
        const kind = kindOf(stats);
        if (!kind) return void result.skipped.set(path, 'not a file, folder or link');
        if (nameOf(path) === '.git' && leadsOutside(root, path, kind)) {
          return void result.skipped.set(path, ELSEWHERE);
        }
        noteAge(stats);
        const known = previous.entries.get(path);
        const ignored = outer.sameRules && known?.kind === kind ? known.ignored : outer.rules.classify(path);
        if (!markIfCurrent(known, stats, ignored, outer)) add(path, stats, kind, ignored);
        const tally = tallyFor(path, ignored, outer);
        if (tally && (tally.bytes += stats.size) > IGNORED_LIMIT) oversized.push(tally.path);
      },
      unreadable(path, reason) {
        if (path === '') throw new Refusal(`The folder ${root} cannot be read.`);
        result.skipped.set(path, reason);
      },
      vanished() {
        // It may have been moved into a folder that was listed before.
        result.isOneMoment = false;
      },
    },
    pace,
  );

  for (const top of oversized) {
    for (const path of result.found.keys()) if (isAtOrUnder(path, top)) result.found.delete(path);
    result.skipped.set(top, TOO_LARGE);
  }
  return result;
}

function hasSameGitignore(previous: Inventory, path: string, own: FolderRules): boolean {
  return previous.rules.get(path)?.gitignore === own.gitignore;
}

/** Whether a `.git` file or link would let git, run in a copy, change a repository that is not copied. */
function leadsOutside(root: string, path: string, kind: Kind): boolean {
  const file = `${root}/${path}`;
  try {
    const target = kind === 'link' ? fs.readlinkSync(file) : /^gitdir: (.+)/.exec(fs.readFileSync(file, 'utf8'))?.[1];
    if (target === undefined) return false;
    const inside = pathWithin(root, resolveExisting(nodePath.resolve(nodePath.dirname(file), target)));
    return inside === undefined;
  } catch (error) {
    return !isGone(error);
  }
}

/** Whether a file can be a build's output, which must not look newer than the sources. */
export const mayBeOutput = (path: string, found: Found) =>
  found.kind === 'file' && found.ignored > 0 && !isGitData(path);
