import { count } from '../workflow/words';

const MOST_LINES = 40;

/** A short list that leaves no entry out: where there are many, those in one folder are counted under its name. */
export function summariseScopes(entries: readonly string[]): string[] {
  const deepest = entries.reduce((most, entry) => Math.max(most, entry.split('/').length), 1);
  let groups = groupedAt(entries, deepest);
  for (let depth = deepest - 1; depth >= 1 && groups.size > MOST_LINES; depth--) groups = groupedAt(entries, depth);
  return Array.from(groups, ([folder, [first = folder, ...others]]) =>
    others.length === 0 ? first : `${folder}/ (${count(others.length + 1, 'path')})`,
  ).sort();
}

function groupedAt(entries: readonly string[], depth: number): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const entry of entries) {
    const folder = entry.split('/').slice(0, depth).join('/');
    if (!groups.get(folder)?.push(entry)) groups.set(folder, [entry]);
  }
  return groups;
}
