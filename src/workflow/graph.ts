interface Node {
  unit: string;
  depends_on: readonly string[];
}

// Chains are thousands of units deep, so nothing here recurses.

export function dependentsOf(nodes: Iterable<Node>): Map<string, string[]> {
  const dependents = new Map<string, string[]>();
  for (const { unit, depends_on } of nodes) {
    for (const dependency of depends_on) {
      const known = dependents.get(dependency);
      if (known) known.push(unit);
      else dependents.set(dependency, [unit]);
    }
  }
  return dependents;
}

/** Dependencies before their dependents. Units on or behind a cycle are left out; unknown ids are passed over. */
export function topologicalOrder(nodes: readonly Node[]): string[] {
  const ids = new Set(nodes.map((node) => node.unit));
  const unmet = new Map(nodes.map((node) => [node.unit, node.depends_on.filter((id) => ids.has(id)).length]));
  const dependents = dependentsOf(nodes);
  const order = [...ids].filter((id) => unmet.get(id) === 0);
  for (const id of order) {
    for (const dependent of dependents.get(id) ?? []) {
      const left = (unmet.get(dependent) ?? 0) - 1;
      unmet.set(dependent, left);
      if (left === 0) order.push(dependent);
    }
  }
  return order;
}

/** One cycle, as `[a, b, a]`, if there is any. */
export function findCycle(nodes: readonly Node[]): string[] | undefined {
  const sorted = new Set(topologicalOrder(nodes));
  const stuck = new Map(nodes.filter((node) => !sorted.has(node.unit)).map((node) => [node.unit, node]));
  const walked = new Set<string>();
  for (let [id] = stuck.keys(); id !== undefined; id = stuck.get(id)?.depends_on.find((next) => stuck.has(next))) {
    if (walked.has(id)) {
      const path = [...walked];
      return [...path.slice(path.indexOf(id)), id];
    }
    walked.add(id);
  }
  return undefined;
}

/** All that one or more steps lead to from these units. */
export function reachable(from: Iterable<string>, step: (id: string) => Iterable<string> | undefined): Set<string> {
  const found = new Set<string>();
  const queue = [...from];
  for (const id of queue) {
    for (const next of step(id) ?? []) {
      if (!found.has(next)) queue.push(next);
      found.add(next);
    }
  }
  return found;
}
