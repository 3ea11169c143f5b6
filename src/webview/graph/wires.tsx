import { isOnLineage, type Lineage, type Link } from '../../view/graph/links';
import type { Edge } from '../../view/graph/order';
import { edgeKey, type Wire } from '../../view/graph/outline';
import { printable } from '../../view/escape';
import { boundsOf, curveThrough, directCurve, grown, middleX, type Box, type Layout, type Point } from './geometry';
import { cardFor, type Drawing } from './use-shape';

export interface Stroke extends Wire {
  key: string;
  path: string;
  bounds: Box;
  label?: { link: Link; at: Point };
}

/** The room that a label needs to itself. */
const LABEL = { width: 150, height: 18 };
/** A unit with more links than this is better told by the cards that are lit. */
const MOST_SHORTCUTS = 24;

function strokeOf(wire: Wire, { boxes, routes }: Layout): Stroke[] {
  const key = edgeKey(wire);
  const [from, to, route] = [boxes.get(wire.from), boxes.get(wire.to), routes.get(key)];
  if (!from || !to) return [];
  const corners = [from, to].flatMap(({ x, y, width, height }): Point[] => [
    [x, y],
    [x + width, y + height],
  ]);
  const path = route ? curveThrough(route) : directCurve(from, to);
  const [lastX = middleX(to), lastY = to.y] = route?.at(-2) ?? [];
  const [link] = wire.links;
  const isLabelled = route && link?.label && wire.links.every(({ label }) => label === link.label);
  const label = isLabelled ? { link, at: [(lastX + middleX(to)) / 2, (lastY + to.y) / 2 - 4] as Point } : undefined;
  return [{ ...wire, key, path, label, bounds: grown(boundsOf(route ?? corners), LABEL.width) }];
}

/** Of labels that would touch, or that say the same of one card, the first is kept. */
export function strokesOf({ outline, layout }: Drawing): Stroke[] {
  const strokes = outline.wires.flatMap((wire) => strokeOf(wire, layout));
  const said = new Set<string>();
  const takenInRow = new Map<number, number[]>();
  for (const stroke of strokes) {
    if (!stroke.label) continue;
    const { link, at } = stroke.label;
    const [saying, row] = [`${stroke.to}\n${link.label}`, Math.round(at[1] / LABEL.height)];
    const taken = takenInRow.get(row) ?? [];
    if (said.has(saying) || taken.some((x) => Math.abs(x - at[0]) < LABEL.width)) stroke.label = undefined;
    else {
      said.add(saying);
      takenInRow.set(row, [...taken, at[0]]);
    }
  }
  return strokes;
}

/** The selected unit's own links that no wire shows from card to card: the implied ones, and those that cross a frame. */
export function shortcutsOf(drawing: Drawing, strokes: Stroke[], unit: string | undefined): Stroke[] {
  const own = drawing.links.filter(({ from, to }) => from === unit || to === unit);
  if (own.length === 0 || own.length > MOST_SHORTCUTS) return [];
  const drawn = new Set(strokes.map(({ key }) => key));
  return own.flatMap((link) => {
    const ends: Edge = { from: cardFor(drawing, link.from), to: cardFor(drawing, link.to) };
    if (ends.from === ends.to || drawn.has(edgeKey(ends))) return [];
    drawn.add(edgeKey(ends));
    return strokeOf({ ...ends, links: [link] }, drawing.layout);
  });
}

interface WiresProps {
  strokes: Stroke[];
  shortcuts: Stroke[];
  lineage?: Lineage;
  /** Each unit on the critical path, with the next one. */
  critical: Map<string, string | undefined>;
}

export function Wires({ strokes, shortcuts, lineage, critical }: WiresProps) {
  const isLit = ({ links }: Stroke) => lineage && links.some((link) => isOnLineage(link, lineage));
  const draw = (stroke: Stroke, kind: string | undefined = stroke.links[0]?.kind) => (
    <path
      key={stroke.key}
      class="wire"
      d={stroke.path}
      data-from={stroke.from}
      data-to={stroke.to}
      data-kind={kind}
      data-lit={isLit(stroke)}
      data-critical={stroke.links.some(({ from, to }) => critical.get(from) === to) || undefined}
    />
  );
  // What is lit is drawn last, and so on top.
  return (
    <>
      <marker
        id="arrow"
        viewBox="0 0 8 8"
        refX="8"
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0,0L8,4L0,8Z" fill="context-stroke" />
      </marker>
      <g>{strokes.filter((stroke) => !isLit(stroke)).map((stroke) => draw(stroke))}</g>
      <g>{strokes.filter(isLit).map((stroke) => draw(stroke))}</g>
      <g>{shortcuts.map((stroke) => draw(stroke, 'shortcut'))}</g>
    </>
  );
}

export function WireLabels({ strokes }: { strokes: Stroke[] }) {
  const labels = strokes.map(({ key, label }) => {
    if (!label) return undefined;
    const { link, at } = label;
    const style = { left: `${at[0]}px`, top: `${at[1]}px` };
    return (
      <span
        key={key}
        class="wire-label"
        style={style}
        data-kind={link.kind}
        title={link.reason && printable(link.reason)}
      >
        {link.label}
      </span>
    );
  });
  return <div aria-hidden="true">{labels}</div>;
}
