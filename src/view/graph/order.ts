// Chains are thousands of units deep, so nothing here recurses.

export interface Edge {
  from: string;
  to: string;
}

/** Appends to the list that a map has under a key. */
export function pushTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/**
 * The ids as given, but each after all that leads to it. Folding can make a cycle: then the edge that closes it is the
 * one that points backwards.
 */
export function inOrder(ids: readonly string[], edges: readonly Edge[]): string[] {
  const unvisited = new Map<string, string[]>();
  for (const { from, to } of edges.toReversed()) pushTo(unvisited, to, from);
  const seen = new Set<string>();
  const order: string[] = [];
  for (const start of ids) {
    const path = seen.has(start) ? [] : [start];
    for (let id = path.at(-1); id !== undefined; id = path.at(-1)) {
      seen.add(id);
      const earlier = unvisited.get(id)?.pop();
      if (earlier === undefined) order.push(...path.splice(-1));
      else if (!seen.has(earlier)) path.push(earlier);
    }
  }
  return order;
}

/** The edges that a longer path makes needless. All edges must point forwards in `order`. */
export function impliedEdges<Each extends Edge>(order: readonly string[], edges: readonly Each[]): Set<Each> {
  const bit = new Map(order.map((id, index) => [id, 1n << BigInt(index)]));
  const outgoing = new Map<string, Each[]>();
  for (const edge of edges) pushTo(outgoing, edge.from, edge);
  const reach = new Map<string, bigint>();
  const implied = new Set<Each>();
  for (const id of order.toReversed()) {
    const own = outgoing.get(id) ?? [];
    const further = own.reduce((bits, { to }) => bits | (reach.get(to) ?? 0n), 0n);
    for (const edge of own) if (further & (bit.get(edge.to) ?? 0n)) implied.add(edge);
    reach.set(
      id,
      own.reduce((bits, { to }) => bits | (bit.get(to) ?? 0n), further),
    );
  }
  return implied;
}
