import assert from 'node:assert/strict';
import fc from 'fast-check';
import { edgeKey } from '../../src/view/graph/outline';
import { contains, grown, overlaps, stepFrom } from '../../src/webview/graph/geometry';
import { layOut } from '../../src/webview/graph/layout';
import { drawingOf, many, plans, unit } from './shapes';

describe('layout', () => {
  it('puts each card inside its own frames, and clear of everything else', () => {
    const property = fc.property(plans, (units) => {
      const { top, tree } = drawingOf(units);
      const { boxes, width, height } = layOut(top);
      assert.equal(boxes.size, units.length + tree.folds.size);
      const holds = (outer, inner) => tree.around.get(inner).some(({ id }) => id === outer);
      for (const [a, one] of boxes) {
        assert.ok(contains(grown({ x: 0, y: 0, width, height }, 1), one));
        for (const [b, other] of boxes) {
          if (holds(a, b)) assert.ok(contains(one, other), `${b} is outside ${a}`);
          else if (a !== b && !holds(b, a)) assert.ok(!overlaps(one, other), `${a} touches ${b}`);
        }
      }
    });
    fc.assert(property, { seed: 3, numRuns: 50 });
  });

  it('routes each wire downwards from one end to the other, and through no card', () => {
    const property = fc.property(plans, (units) => {
      const { top } = drawingOf(units, { withImplied: true });
      const { boxes, routes } = layOut(top);
      for (const edge of top.edges) {
        const [route, from, to] = [routes.get(edgeKey(edge)), boxes.get(edge.from), boxes.get(edge.to)];
        assert.deepEqual([route[0][1], route.at(-1)[1]], [from.y + from.height, to.y]);
        route.slice(1).forEach(([x, y], index) => {
          const [fromX, fromY] = route[index];
          assert.ok(y >= fromY);
          const swept = { x: Math.min(x, fromX), y: fromY, width: Math.abs(x - fromX), height: y - fromY };
          for (const [id, box] of boxes) assert.ok(!overlaps(swept, grown(box, -2)), `${edgeKey(edge)} crosses ${id}`);
        });
      }
    });
    fc.assert(property, { seed: 4, numRuns: 50 });
  });

  it('sets independent units in a grid, not in one row', () => {
    const { width, height } = layOut(drawingOf(many(400, (n) => unit(`u${n}`))).top);
    assert.ok(width / height < 3 && height / width < 3, `${width} by ${height}`);
  });

  it('keeps a deep chain in order when there are too many long edges to route', () => {
    const chain = many(1400, (n) => unit(`u${n}`, n > 0 ? [...new Set([`u${n - 1}`, 'u0'])] : []));
    const { top } = drawingOf(chain, { withImplied: true });
    const { boxes, routes } = layOut(top);
    assert.ok(routes.size < top.edges.length);
    assert.ok(top.edges.every(({ from, to }) => boxes.get(from).y < boxes.get(to).y));
  });

  it('lets the right arrow reach every card and frame', () => {
    const property = fc.property(plans, (units) => {
      const { boxes } = layOut(drawingOf(units).top);
      const step = (id, key) => stepFrom(boxes, id, key, new Set());
      const visited = [];
      for (let id = step(units[0].unit, 'Home'); id !== undefined; id = step(id, 'ArrowRight')) visited.push(id);
      assert.deepEqual(visited.sort(), [...boxes.keys()].sort());
    });
    fc.assert(property, { seed: 5, numRuns: 20 });
  });
});
