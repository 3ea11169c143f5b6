export const CARD = { width: 272, height: 92 };
export const FRAME = { padding: 16, head: 34 };

export type Point = [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Cards and frames, a frame before what it holds. */
  boxes: Map<string, Box>;
  /** By `edgeKey`. A wire with no route is drawn straight from one end to the other. */
  routes: Map<string, Point[]>;
}

export const middleX = ({ x, width }: Box) => x + width / 2;

export const overlaps = (a: Box, b: Box) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

export const contains = (outer: Box, inner: Box) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

export const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/** Where a card, or the title of a frame, can be pointed at. */
export function handleOf(box: Box): Box {
  return box.height > CARD.height ? { ...box, width: CARD.width + 2 * FRAME.padding, height: FRAME.head - 4 } : box;
}

export function boundsOf(points: Point[]): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

const ARROW = 9;

/** A curve that passes downwards through each point, and ends with a straight `tail` for its arrowhead. */
export function curveThrough(points: Point[], tail = ARROW): string {
  const steps = points.map(([x, end], index) => {
    const [fromX, fromY] = points[index - 1] ?? [];
    if (fromX === undefined || fromY === undefined) return `M${x},${end}`;
    if (fromX === x) return `V${end}`;
    const y = index === points.length - 1 ? end - tail : end;
    const bend = Math.min(Math.max(Math.abs(y - fromY) / 2, 18), 160);
    return `C${fromX},${fromY + bend} ${x},${y - bend} ${x},${y}V${end}`;
  });
  return steps.join('');
}

/** For a wire that the layout did not route. One that cannot go downwards swings round the right of both ends. */
export function directCurve(from: Box, to: Box): string {
  const bottom = from.y + from.height;
  if (bottom < to.y) {
    return curveThrough([
      [middleX(from), bottom],
      [middleX(to), to.y],
    ]);
  }
  const [startX, startY] = [from.x + from.width, from.y + Math.min(from.height, CARD.height) / 2];
  const [endX, endY] = [to.x + to.width, to.y + Math.min(to.height, CARD.height) / 2];
  const swing = Math.max(startX, endX) + 70;
  return `M${startX},${startY}C${swing},${startY} ${swing},${endY} ${endX},${endY}`;
}

/**
 * Where a key leads from a card or frame. Left and right go in reading order, so they reach everything; up and down
 * go to the nearest of those `linked` to it, or else the nearest of all.
 */
export function stepFrom(boxes: Layout['boxes'], id: string, key: string, linked: Set<string>): string | undefined {
  const stops = [...boxes].sort(([, a], [, b]) => a.y - b.y || a.x - b.x);
  const index = stops.findIndex(([stop]) => stop === id);
  const here = boxes.get(id);
  if (!here) return undefined;
  const nearest = (sign: number) => {
    const ahead = stops.filter(([, box]) => (box.y - here.y) * sign > 0);
    const related = ahead.filter(([stop]) => linked.has(stop));
    const distance = (box: Box) => 4 * Math.abs(box.y - here.y) + Math.abs(middleX(box) - middleX(here));
    return (related.length > 0 ? related : ahead).sort(([, a], [, b]) => distance(a) - distance(b))[0];
  };
  const moves: Record<string, () => [string, Box] | undefined> = {
    ArrowLeft: () => stops[index - 1],
    ArrowRight: () => stops[index + 1],
    ArrowUp: () => nearest(-1),
    ArrowDown: () => nearest(1),
    Home: () => stops[0],
    End: () => stops.at(-1),
  };
  return moves[key]?.()?.[0];
}
