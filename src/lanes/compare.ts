import type fs from 'node:fs';
import { Refusal } from '../workflow/errors';
import { kindOf, modeOf, stampOf, type Kind } from './files';
import { IgnoreRules, readFolderRules, type FolderRules, type IgnoredAt } from './ignore-rules';
import type { Entry, Manifest } from './manifest';
import type { Pace } from './pace';
import { childOf } from './paths';
import type { Site } from './scan';
import type { ScopeFilter } from './scope-filter';
import { walk } from './walk';

/** A path whose stamp is not the manifest's. Its content may still be the same. */
export interface Difference {
  path: string;
  was?: Entry;
  /** Without a kind, it is something that no patch can hold. */
  now?: { kind?: Kind; mode: number; size: number };
  ignored: IgnoredAt;
}

/**
 * Finds what differs from a manifest, by stat alone. A path that existed is ignored only if it was then, so no edit can
 * be hidden. A new path follows the rules that would hold after landing: those of the scope's `.gitignore` files as
 * they are now, and the others as they were.
 */
export async function compare(site: Site, manifest: Manifest, scope: ScopeFilter, pace: Pace): Promise<Difference[]> {
  const { entries } = manifest;
  const differences: Difference[] = [];
  const unseen = new Set(manifest.unseen);
  const present = new Set<Entry>();

  const note = (path: string, stats: fs.Stats, classify: () => IgnoredAt) => {
    const was = entries.get(path);
    if (was) present.add(was);
    if (was?.stamp === stampOf(stats)) return;
    const now = { kind: kindOf(stats), mode: modeOf(stats), size: stats.size };
    const isSwap = (was?.kind === 'folder') !== (now.kind === 'folder');
    differences.push({ path, was, now, ignored: was && !isSwap ? was.ignored : classify() });
  };
  const rulesOf = (path: string, names: string[]): FolderRules => {
    const current = () => readFolderRules(`${site.root}/${path}`, (name) => names.includes(name));
    if (path !== '' && entries.get(path)?.kind !== 'folder') return current();
    const recorded = manifest.rules.get(path) ?? {};
    return scope.holds(childOf(path, '.gitignore'), 0) ? { ...recorded, gitignore: current().gitignore } : recorded;
  };

  await walk(
    site.root,
    '',
    new IgnoreRules(site.foldCase),
    {
      includes: (path) => path !== site.excluded && !unseen.has(path),
      folder(path, stats, names, outer) {
        const rules = outer.enter(path, outer.ignored ? {} : rulesOf(path, names));
        if (path === '') return rules;
        note(path, stats, () => rules.ignored);
        const isNew = entries.get(path)?.kind !== 'folder';
        return isNew && rules.ignored && !scope.reaches(path, rules.ignored) ? undefined : rules;
      },
      leaf(path, stats, rules) {
        if (path !== '') note(path, stats, () => rules.classify(path));
      },
      unreadable(path) {
        const was = entries.get(path);
        if (!was && path !== '') differences.push({ path, now: { mode: 0, size: 0 }, ignored: 0 });
        else if (!was?.ignored) throw unreadableRefusal(site, path);
      },
    },
    pace,
  );

  if (present.size < entries.size) {
    for (const [path, was] of entries) if (!present.has(was)) differences.push({ path, was, ignored: was.ignored });
  }
  return differences;
}

export function unreadableRefusal(site: Site, path: string): Refusal {
  return new Refusal(`${site.root}/${path} can no longer be read, so its changes are unknown. Retry the unit.`);
}
