import type { Link, UnitShape } from './links';
import { inOrder, pushTo } from './order';

/** Above this many units all folds start closed, and no more than this many items are laid out side by side. */
export const MOST_UNFOLDED = 1500;
const PART_SIZE = 100;
/** A row of more cards than this is too wide to read. */
const MOST_IN_ROW = 8;

/** Units that are drawn in one frame, or as one card. Its id has a colon, which no unit's has. */
export interface Fold {
  id: string;
  kind: 'group' | 'split' | 'round' | 'loop' | 'parallel' | 'part';
  label: string;
  items: Item[];
  /** At any depth. */
  units: string[];
}

export type Item = string | Fold;

export interface FoldTree {
  items: Item[];
  folds: Map<string, Fold>;
  /** The folds around each unit and fold, from the outermost. */
  around: Map<string, Fold[]>;
}

export const idOf = (item: Item) => (typeof item === 'string' ? item : item.id);

const unitsIn = (item: Item) => (typeof item === 'string' ? [item] : item.units);

type Heading = Pick<Fold, 'id' | 'kind' | 'label'>;

const heading = (kind: Fold['kind'], key: string, label: string): Heading => ({ id: `${kind}:${key}`, kind, label });

const foldOf = (head: Heading, items: Item[]): Fold => ({ ...head, items, units: items.flatMap(unitsIn) });

/** With `framed` off, the only folds are those that a very wide or very large plan cannot be drawn without. */
export function foldTree(units: readonly UnitShape[], links: readonly Link[], framed: boolean): FoldTree {
  const ids = units.map(({ unit }) => unit);
  const headings = framed ? headingsOf(units) : new Map<string, Heading[]>();
  const rank = new Map(inOrder(ids, links).map((id, index) => [id, index]));
  const neighbours = new Map<string, string[]>();
  for (const { from, to } of links) {
    pushTo(neighbours, from, `>${to}`);
    pushTo(neighbours, to, `<${from}`);
  }

  const nest = (members: string[], depth: number): Item[] => {
    const items = gather(members, (id) => headings.get(id)?.[depth]).flatMap(({ head, members: inner }): Item[] => {
      if (!head || inner.length === 1) return inner;
      const content = nest(inner, depth + 1);
      // A frame around the whole plan, or around one other frame, says nothing.
      return inner.length === ids.length || content.length === 1 ? content : [foldOf(head, content)];
    });
    return inParts(withParallels(items, neighbours, rank), rank);
  };

  const tree: FoldTree = { items: nest(ids, 0), folds: new Map(), around: new Map() };
  const index = (items: Item[], around: Fold[]) => {
    for (const item of items) {
      tree.around.set(idOf(item), around);
      if (typeof item === 'string') continue;
      tree.folds.set(item.id, item);
      index(item.items, [...around, item]);
    }
  };
  index(tree.items, []);
  return tree;
}

/** Those with the same heading together, where the first of them stood. The rest stand alone. */
function gather<Member extends Item>(members: Member[], headOf: (member: Member) => Heading | undefined) {
  const gathered = new Map<string, { head?: Heading; members: Member[] }>();
  for (const member of members) {
    const head = headOf(member);
    const key = head?.id ?? idOf(member);
    if (!gathered.get(key)?.members.push(member)) gathered.set(key, { head, members: [member] });
  }
  return [...gathered.values()];
}

/** What each unit stands under, from the outermost. A part, a fix and a judge stand with the unit that they serve. */
function headingsOf(units: readonly UnitShape[]): Map<string, Heading[]> {
  const byId = new Map(units.map((unit) => [unit.unit, unit]));
  const parents = new Set(units.map(({ parent }) => parent));
  const reviewOf = ({ origin }: UnitShape) => (origin?.fixes === undefined ? undefined : origin.from[0]);
  const reviews = new Set(units.map(reviewOf));
  const found = new Map<string, Heading[]>();

  const of = (unit: UnitShape): Heading[] => {
    const { unit: id, group, loop, origin } = unit;
    const known = found.get(id);
    if (known) return known;
    // Another tool's document may name its parents in a circle.
    found.set(id, []);
    const served = byId.get(unit.parent ?? reviewOf(unit) ?? unit.judges?.unit ?? '');
    const outer = served ? of(served) : group === undefined ? [] : [heading('group', group, group)];
    const own = [
      loop && !served?.loop && heading('loop', loop.id, `Loop ${loop.id}`),
      reviews.has(id) && heading('round', id, `Review round ${origin?.round ?? 1}`),
      parents.has(id) && heading('split', id, `${id}, split`),
    ].filter((head) => typeof head === 'object');
    // One name can stand under two different headings, and is then two folds.
    const within = outer.at(-1)?.id ?? '';
    const all = [...outer, ...own.map((head) => (head.kind === 'loop' ? { ...head, id: head.id + within } : head))];
    found.set(id, all);
    return all;
  };
  units.forEach(of);
  return found;
}

/** Many units with the very same links become one block, which is laid out as a grid. */
function withParallels(items: Item[], neighbours: Map<string, string[]>, rank: Map<string, number>): Item[] {
  const linksOf = (item: Item) =>
    typeof item === 'string' ? heading('parallel', (neighbours.get(item) ?? []).toSorted().join(), '') : undefined;
  return gather(items, linksOf).flatMap(({ members }) => {
    const [first] = members;
    if (first === undefined || members.length <= MOST_IN_ROW || members.length === items.length) return members;
    return [foldOf(heading('parallel', idOf(first), 'Side by side'), inParts(members, rank))];
  });
}

/** Too many items are cut into runs, in an order that they could be done in. */
function inParts(items: Item[], rank: Map<string, number>): Item[] {
  if (items.length <= MOST_UNFOLDED) return items;
  const rankOf = (item: Item) => rank.get(unitsIn(item)[0] ?? '') ?? 0;
  const sorted = items.toSorted((a, b) => rankOf(a) - rankOf(b));
  return Array.from({ length: Math.ceil(sorted.length / PART_SIZE) }, (_, index) => {
    const run = sorted.slice(index * PART_SIZE, (index + 1) * PART_SIZE);
    const [first = '', ...rest] = run.flatMap(unitsIn);
    return foldOf(heading('part', first, `${first} … ${rest.at(-1) ?? ''}`), run);
  });
}
