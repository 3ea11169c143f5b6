import { idOf, type Fold, type FoldTree, type Item } from './folds';
import type { Link } from './links';
import { impliedEdges, inOrder, pushTo, type Edge } from './order';

/** One arrow between two items of a level, for all the links between what they hold. */
export interface Wire extends Edge {
  links: Link[];
}

/** The top of the graph, or the inside of an open fold: what one run of the layout places. */
export interface Level {
  id: string;
  /** Cards by id, and open folds, each after all that leads to it. */
  items: (string | Level)[];
  edges: Edge[];
}

/** What is drawn, given which folds are open. */
export interface Outline {
  top: Level;
  wires: Wire[];
  /** How many wires others imply, whether or not they are left out. */
  implied: number;
}

export function outlineOf(
  tree: FoldTree,
  links: readonly Link[],
  isOpen: (fold: Fold) => boolean,
  withImplied: boolean,
): Outline {
  const wiresIn = liftLinks(tree, links);
  const drawn: Wire[][] = [];
  let impliedCount = 0;

  const level = (id: string, items: Item[]): Level => {
    const wires = wiresIn.get(id) ?? [];
    const order = inOrder(items.map(idOf), wires);
    const rank = new Map(order.map((item, index) => [item, index]));
    const rankOf = (item: string) => rank.get(item) ?? 0;
    const forwards = ({ from, to }: Edge) => rankOf(from) < rankOf(to);
    const implied = impliedEdges(order, wires.filter(forwards));
    // These say more than "comes after", so no other path implies them.
    for (const wire of implied)
      if (wire.links.some(({ kind }) => kind === 'judge' || kind === 'loop')) implied.delete(wire);
    impliedCount += implied.size;
    const shown = withImplied ? wires : wires.filter((wire) => !implied.has(wire));
    drawn.push(shown);
    return {
      id,
      items: items
        .toSorted((a, b) => rankOf(idOf(a)) - rankOf(idOf(b)))
        .map((item) => (typeof item !== 'string' && isOpen(item) ? level(item.id, item.items) : idOf(item))),
      edges: shown.filter(forwards).map(({ from, to }) => ({ from, to })),
    };
  };

  const top = level('', tree.items);
  return { top, wires: drawn.flat(), implied: impliedCount };
}

export const edgeKey = ({ from, to }: Edge) => `${from}\n${to}`;

/** Each link belongs to the innermost level that holds both its ends. */
function liftLinks({ around }: FoldTree, links: readonly Link[]): Map<string, Wire[]> {
  const wires = new Map<string, Wire>();
  const wiresIn = new Map<string, Wire[]>();
  for (const link of links) {
    const [above, below] = [around.get(link.from) ?? [], around.get(link.to) ?? []];
    let depth = 0;
    while (above[depth] && above[depth] === below[depth]) depth++;
    const wire = { from: above[depth]?.id ?? link.from, to: below[depth]?.id ?? link.to, links: [link] };
    if (wires.get(edgeKey(wire))?.links.push(link)) continue;
    wires.set(edgeKey(wire), wire);
    pushTo(wiresIn, above[depth - 1]?.id ?? '', wire);
  }
  return wiresIn;
}
