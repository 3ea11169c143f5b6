import fc from 'fast-check';
import { foldTree } from '../../src/view/graph/folds';
import { linksOf } from '../../src/view/graph/links';
import { outlineOf } from '../../src/view/graph/outline';

export const unit = (id, depends_on = [], more = {}) => ({ unit: id, role: 'implementer', depends_on, ...more });

export const many = (length, make) => Array.from({ length }, (_, index) => make(index));

export function drawingOf(units, { isOpen = () => true, framed = true, withImplied = false } = {}) {
  const links = linksOf(units);
  const tree = foldTree(units, links, framed);
  return { links, tree, ...outlineOf(tree, links, isOpen, withImplied) };
}

export const arrows = (edges) => edges.map(({ from, to }) => `${from}>${to}`).sort();

/** Plans with no cycle, written in any order. Their groups may well depend on each other in a circle. */
export const plans = fc
  .array(fc.tuple(fc.array(fc.nat(), { maxLength: 4 }), fc.constantFrom(undefined, undefined, 'A', 'B', 'C')), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  })
  .map((rows) =>
    rows.map(([picks, group], index) => {
      const earlier = index === 0 ? [] : picks.map((pick) => `u${pick % index}`);
      return unit(`u${index}`, [...new Set(earlier)], { group });
    }),
  )
  .chain((units) => fc.shuffledSubarray(units, { minLength: units.length }));
