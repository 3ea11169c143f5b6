import type fs from 'node:fs';
import { Refusal } from '../../workflow/errors';
import { kindOf, modeOf, stampOf, type Kind } from '../disk/files';
import type { Pace } from '../disk/pace';
import { childOf } from '../disk/paths';
import { walk } from '../disk/walk';
import { projectRules, readFolderRules, type FolderRules, type IgnoredAt, type IgnoreRules } from '../ignore/rules';
import type { ScopeFilter } from '../ignore/scope-filter';
import type { Entry, Inventory } from '../snapshot/inventory';
import { RollCall } from '../snapshot/roll-call';
import type { Site } from '../sync/scan';

/** A path whose stamp is not the inventory's. Its content may still be the same. */
export interface Difference {
  path: string;
  was?: Entry;
  /** Without a kind, it is something that no patch can hold. */
  now?: { kind?: Kind; mode: number; size: number };
  ignored: IgnoredAt;
  /** It is part of a cache or of installed packages, which no agent means as its work. */
  inCache?: boolean;
}

/**
 * Finds what differs from an inventory, by stat alone. A path that existed is ignored only if it was then, so no edit can
 * be hidden. A new path follows the rules that would hold after landing: those of the scope's `.gitignore` files as
 * they are now, and the others as they were.
 */
export async function compare(site: Site, inventory: Inventory, scope: ScopeFilter, pace: Pace): Promise<Difference[]> {
  const { entries } = inventory;
  const differences: Difference[] = [];
  const unlisted = new Set(inventory.unlisted);
  const present = new RollCall();

  const note = (path: string, stats: fs.Stats, rules: IgnoreRules) => {
    const was = entries.get(path);
    if (was) present.mark(was);
    if (was?.stamp === stampOf(stats)) return;
    const now = { kind: kindOf(stats), mode: modeOf(stats), size: stats.size };
    const isSwap = (was?.kind === 'folder') !== (now.kind === 'folder');
    const byRules = () => (now.kind === 'folder' ? rules.ignored : rules.classify(path));
    differences.push({
      path,
      was,
      now,
      ignored: was && !isSwap ? was.ignored : byRules(),
      inCache: rules.isCache(path),
    });
  };
  const rulesOf = (path: string, names: string[]): FolderRules => {
    const current = () => readFolderRules(`${site.root}/${path}`, (name) => names.includes(name));
    if (path !== '' && entries.get(path)?.kind !== 'folder') return current();
    const recorded = inventory.rules.get(path) ?? {};
    return scope.holds(childOf(path, '.gitignore'), 0) ? { ...recorded, gitignore: current().gitignore } : recorded;
  };

  await walk(
    site.root,
    '',
    await projectRules(site.project, site.foldCase),
    {
      includes: (path) => path !== site.excluded && !unlisted.has(path) && inventory.mounts.get(path) !== 'read_only',
      folder(path, stats, names, outer) {
        const rules = outer.enter(path, outer.ignored ? {} : rulesOf(path, names));
        if (path === '') return rules;
        note(path, stats, rules);
        const isNew = entries.get(path)?.kind !== 'folder';
        if (!isNew || !rules.ignored || scope.reaches(path, rules.ignored)) return rules;
        return scope.covers(path) && !rules.isCache(path) ? rules : undefined;
      },
      leaf(path, stats, rules) {
        if (path !== '') note(path, stats, rules);
      },
      unreadable(path) {
        const was = entries.get(path);
        if (!was && path !== '') differences.push({ path, now: { mode: 0, size: 0 }, ignored: 0 });
        else if (!was?.ignored) throw unreadableRefusal(site, path);
      },
    },
    pace,
  );

  if (present.count < entries.size) {
    for (const [path, was] of entries) if (!present.has(was)) differences.push({ path, was, ignored: was.ignored });
  }
  return differences;
}

export function unreadableRefusal(site: Site, path: string): Refusal {
  return new Refusal(`${site.root}/${path} can no longer be read, so its changes are unknown. Retry the unit.`);
}
