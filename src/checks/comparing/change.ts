/** What was changed between two runs of a check. */
export interface Change {
  paths: string[];
  /** A file of the project as it is now. Nothing if there is none. */
  read(path: string): string | undefined;
}

export function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
