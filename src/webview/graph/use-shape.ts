import { useMemo } from 'preact/hooks';
import { foldTree, MOST_UNFOLDED, type Fold, type FoldTree } from '../../view/graph/folds';
import { linksOf, shapeKey, type Link } from '../../view/graph/links';
import { outlineOf, type Outline } from '../../view/graph/outline';
import type { UnitView } from '../../view/unit-view';
import { useKept } from '../bridge';
import type { Layout } from './geometry';

export interface Shape {
  links: Link[];
  tree: FoldTree;
  outline: Outline;
  isOpen: (fold: Fold) => boolean;
}

export type Drawing = Shape & { layout: Layout };

/** The user's choices of what to draw. */
interface Folding {
  framed: boolean;
  withImplied: boolean;
  /** Whether a fold is open unless `except` lists it. Unset, the plan's size decides. */
  open?: boolean;
  except: string[];
}

/** What to draw, and the ways to change that. `shape` stays the same object while only statuses change. */
export function useShape(units: UnitView[]) {
  const [folding, setFolding] = useKept<Folding>('folding', { framed: true, withImplied: false, except: [] });
  const { framed, withImplied, open = units.length <= MOST_UNFOLDED, except } = folding;
  const key = useMemo(() => shapeKey(units), [units]);
  const links = useMemo(() => linksOf(units), [key]);
  const tree = useMemo(() => foldTree(units, links, framed), [links, framed]);
  const shape = useMemo((): Shape => {
    const exceptions = new Set(except);
    const isOpen = ({ id }: Fold) => open !== exceptions.has(id);
    return { links, tree, isOpen, outline: outlineOf(tree, links, isOpen, withImplied) };
  }, [tree, open, except, withImplied]);

  const change = (changes: Partial<Folding>) => setFolding({ ...folding, ...changes });
  const flip = (ids: string[]) =>
    change({ except: [...except.filter((id) => !ids.includes(id)), ...ids.filter((id) => !except.includes(id))] });
  return {
    shape,
    framed,
    withImplied,
    change,
    toggle: (fold: string) => flip([fold]),
    /** Opens the folds that hide a unit. */
    uncover(unit: string) {
      const closed = tree.around.get(unit)?.filter((fold) => !shape.isOpen(fold)) ?? [];
      if (closed.length > 0) flip(closed.map(({ id }) => id));
    },
  };
}

export type Shaping = ReturnType<typeof useShape>;

/** The card that stands for a unit or a fold: its own, or that of the closed fold around it. */
export function cardFor({ tree, isOpen }: Shape, id: string): string {
  return tree.around.get(id)?.find((fold) => !isOpen(fold))?.id ?? id;
}

/** The cards that a card has an edge with. A wire ends at a frame, but a unit's edge goes on to the unit inside it. */
export function linkedCards(shape: Shape, id: string): Set<string> {
  const edges = shape.tree.folds.has(id) ? shape.outline.wires : shape.links;
  const ends = edges.flatMap(({ from, to }) => (from === id ? [to] : to === id ? [from] : []));
  return new Set(ends.map((end) => cardFor(shape, end)));
}
