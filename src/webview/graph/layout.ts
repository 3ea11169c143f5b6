// Places each level by itself, from the inside out: an open fold is one large node of the level around it.
import {
  coordGreedy,
  coordQuad,
  coordSimplex,
  decrossTwoLayer,
  graph,
  sugiyama,
  twolayerAgg,
  type GraphNode,
  type Layering,
} from 'd3-dag';
import type { Edge } from '../../view/graph/order';
import { edgeKey, type Level } from '../../view/graph/outline';
import { CARD, FRAME, middleX, type Box, type Layout, type Point } from './geometry';

const GAP = { x: 24, y: 58, mostY: 180 };
/** The library's time grows with the steps that edges make from row to row. Past this many, the longest get no route. */
const MOST_SEGMENTS = 6000;

/** The tidiest way to place things across that takes no time to notice, for this many cards, edges and crossings. */
const coordFor = (size: number) => (size <= 80 ? coordQuad() : size <= 360 ? coordSimplex() : coordGreedy());

interface Piece extends Box {
  id: string;
  inner?: Placed;
}

interface Placed {
  width: number;
  height: number;
  pieces: Piece[];
  routes: [key: string, points: Point[]][];
}

export function layOut(top: Level): Layout {
  const placed = place(top, sizeOf(top));
  const layout: Layout = { width: placed.width, height: placed.height, boxes: new Map(), routes: new Map() };
  const collect = ({ pieces, routes }: Placed, left: number, top: number) => {
    const shifted = ([x, y]: Point): Point => [Math.round(left + x), Math.round(top + y)];
    for (const [key, points] of routes) layout.routes.set(key, points.map(shifted));
    for (const { id, inner, width, height, ...corner } of pieces) {
      const [x, y] = shifted([corner.x, corner.y]);
      layout.boxes.set(id, { x, y, width, height });
      if (inner) collect(inner, x + FRAME.padding, y + FRAME.head);
    }
  };
  collect(placed, 0, 0);
  return layout;
}

function sizeOf({ items, edges }: Level): number {
  return items.reduce((sum: number, item) => sum + (typeof item === 'string' ? 1 : sizeOf(item)), edges.length);
}

/** `size` is that of the whole graph, whose time is the sum of its levels'. */
function place({ items, edges }: Level, size: number): Placed {
  const pieces = items.map((item): Piece => {
    if (typeof item === 'string') return { id: item, x: 0, y: 0, ...CARD };
    const inner = place(item, size);
    const [width, height] = [inner.width + 2 * FRAME.padding, inner.height + FRAME.head + FRAME.padding];
    return { id: item.id, x: 0, y: 0, width, height, inner };
  });
  return edges.length === 0 ? inGrid(pieces) : inRows(pieces, edges, size);
}

function inGrid(pieces: Piece[]): Placed {
  const area = pieces.reduce((sum, { width, height }) => sum + (width + GAP.x) * (height + GAP.x), 0);
  const room = Math.max(3 * (CARD.width + GAP.x), Math.sqrt(area * 1.6));
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const piece of pieces) {
    if (x > 0 && x + piece.width > room) [x, y] = [0, height + GAP.x];
    Object.assign(piece, { x, y });
    width = Math.max(width, x + piece.width);
    height = Math.max(height, y + piece.height);
    x += piece.width + GAP.x;
  }
  return { width, height, pieces, routes: [] };
}

/** The library orders each row and places things across. Heights are set here, so that a wire bends only between rows. */
function inRows(pieces: Piece[], edges: Edge[], size: number): Placed {
  const dag = graph<Piece, Edge>();
  const nodes = new Map(pieces.map((piece) => [piece.id, dag.node(piece)]));
  const depth = depthsOf(pieces, edges);
  const { routed, crossings } = worthRouting(edges, depth);
  for (const edge of routed) {
    const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
    if (from && to) dag.link(from, to, edge);
  }
  const { width } = sugiyama()
    .nodeSize(({ data }: GraphNode<Piece, Edge>) => [data.width, 1] as const)
    .gap([GAP.x, 1])
    .layering(layerBy(depth))
    .decross(decrossTwoLayer().order(twolayerAgg()).passes(4))
    .coord(coordFor(size + crossings))(dag);

  // To the library, every row and every gap between rows is 1 high.
  const rows: { top: number; height: number; gap: number }[] = [];
  const row = (y: number) => (rows[Math.floor(y / 2)] ??= { top: 0, height: 0, gap: GAP.y });
  for (const { y, data } of nodes.values()) row(y).height = Math.max(row(y).height, data.height);
  // Wires that go far sideways need more room, or they run together.
  for (const { points } of dag.links()) {
    points.forEach(([x, y], index) => {
      const sideways = Math.abs(x - (points[index - 1]?.[0] ?? x));
      row(y).gap = Math.min(Math.max(row(y).gap, Math.round(sideways / 9)), GAP.mostY);
    });
  }
  let height = 0;
  rows.forEach((each, index) => {
    each.top = index === 0 ? 0 : height + each.gap;
    height = each.top + each.height;
  });
  for (const { x, y, data } of nodes.values()) Object.assign(data, { x: x - data.width / 2, y: row(y).top });

  const routes = Array.from(dag.links(), ({ source, data, points }): [string, Point[]] => {
    const through = points.flatMap(([x, y]): Point[] => [
      [x, row(y).top],
      [x, row(y).top + row(y).height],
    ]);
    return [edgeKey(data), [[middleX(source.data), source.data.y + source.data.height], ...through.slice(1, -1)]];
  });
  return { width, height, pieces, routes };
}

type Depth = (id: string) => number;

/** Each piece stands in the first row that it can, so what can start at once is at the top. */
function depthsOf(pieces: Piece[], edges: Edge[]): Depth {
  const rank = new Map(pieces.map(({ id }, index) => [id, index]));
  const depths = new Map<string, number>();
  const depth = (id: string) => depths.get(id) ?? 0;
  for (const { from, to } of edges.toSorted((a, b) => (rank.get(a.to) ?? 0) - (rank.get(b.to) ?? 0)))
    depths.set(to, Math.max(depth(to), depth(from) + 1));
  return depth;
}

const layerBy =
  (depth: Depth): Layering<Piece, Edge> =>
  (dag, apart) => {
    const nodes = [...dag.nodes()];
    for (const node of nodes) node.y = apart(undefined, node) + depth(node.data.id) * apart(node, node);
    return Math.max(...nodes.map((node) => node.y + apart(node, undefined)));
  };

function worthRouting(edges: Edge[], depth: Depth): { routed: Edge[]; crossings: number } {
  const crossed = ({ from, to }: Edge) => depth(to) - depth(from) - 1;
  let room = MOST_SEGMENTS;
  const routed = edges.toSorted((a, b) => crossed(a) - crossed(b)).filter((edge) => (room -= crossed(edge) + 1) >= 0);
  return { routed, crossings: routed.reduce((sum, edge) => sum + crossed(edge), 0) };
}
