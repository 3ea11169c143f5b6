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

/** Wires into one card meet this far above it, where their label stands. */
const LABELLED_TAIL = 29;
/** How far a wire that is not routed may swing out beside its ends. */
const SWING = 70;
/** A unit with more links than this is better told by the cards that are lit. */
const MOST_SHORTCUTS = 24;

function strokeOf(wire: Wire, { boxes, routes }: Layout, tail?: number): Stroke[] {
  const key = edgeKey(wire);
  const [from, to, route] = [boxes.get(wire.from), boxes.get(wire.to), routes.get(key)];
  if (!from || !to) return [];
  const corners = [from, to].flatMap(({ x, y, width, height }): Point[] => [
    [x, y],
    [x + width, y + height],
  ]);
  const path = route ? curveThrough(route, tail) : directCurve(from, to);
  return [{ ...wire, key, path, bounds: grown(boundsOf(route ?? corners), SWING) }];
}

/** A card has one label for all that leads to it. What the playbook or a judge did comes before what was planned. */
export function strokesOf({ outline, layout }: Drawing): Stroke[] {
  const labelled = new Map<string, { wire: Wire; link: Link }>();
  for (const wire of outline.wires) {
    const [link] = wire.links;
    if (!link?.label || !layout.routes.has(edgeKey(wire))) continue;
    if (wire.links.some(({ label }) => label !== link.label)) continue;
    if (!labelled.has(wire.to) || link.kind !== 'dependency') labelled.set(wire.to, { wire, link });
  }
  return outline.wires.flatMap((wire) => {
    const [chosen, to] = [labelled.get(wire.to), layout.boxes.get(wire.to)];
    const strokes = strokeOf(wire, layout, chosen && LABELLED_TAIL);
    if (chosen?.wire !== wire || !to) return strokes;
    return strokes.map((stroke) => ({ ...stroke, label: { link: chosen.link, at: [middleX(to), to.y - 19] } }));
  });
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
