import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { lineageOf, type Lineage } from '../../view/graph/links';
import { unitLook } from '../../view/labels';
import type { WorkflowView } from '../../view/workflow-view';
import { Block } from './block';
import { isReadable, type Sight } from './camera';
import type { Light } from './card';
import { FoldCard, tallyOf } from './fold-card';
import { overlaps, type Box } from './geometry';
import { UnitCard } from './unit-card';
import type { Drawing } from './use-shape';
import { shortcutsOf, strokesOf, WireLabels, Wires } from './wires';

/** A graph of no more cards than this is always drawn whole. */
const ALWAYS_DRAWN = 60;
/** With more cards than this in sight, none can be read, and each is only a shape. */
const MOST_CARDS = 250;

/** An outermost frame that is this many pixels wide on the screen has a name that can be read, at any zoom. */
const NARROWEST_NAMED = 40;

interface SceneProps {
  view: WorkflowView;
  drawing: Drawing;
  sight: Sight;
  selected?: string;
  /** The card that Tab stops at. */
  stop: string;
  matches?: Set<string>;
}

function lightOf(units: string[], lineage: Lineage | undefined): Light | undefined {
  if (!lineage) return undefined;
  if (units.includes(lineage.unit)) return 'selected';
  if (units.some((id) => lineage.before.has(id))) return 'before';
  return units.some((id) => lineage.after.has(id)) ? 'after' : 'unrelated';
}

/** Everything on the canvas that is in sight. */
export function Scene({ view, drawing, sight, selected, stop, matches }: SceneProps) {
  const { tree, layout, links, isOpen } = drawing;
  const byId = useMemo(() => new Map(view.units.map((unit) => [unit.unit, unit])), [view.units]);
  const critical = useMemo(
    () => new Map(view.critical_path.map((id, index, path) => [id, path[index + 1]])),
    [view.critical_path],
  );
  const lineage = useMemo(() => (selected === undefined ? undefined : lineageOf(links, selected)), [links, selected]);
  const strokes = useMemo(() => strokesOf(drawing), [drawing]);
  const shortcuts = useMemo(() => shortcutsOf(drawing, strokes, selected), [strokes, selected]);

  const inSight = (box: Box) => layout.boxes.size <= ALWAYS_DRAWN || overlaps(box, sight.area);
  const visible = [...layout.boxes].filter(([id, box]) => id === stop || inSight(box));
  const visibleStrokes = strokes.filter(({ bounds }) => inSight(bounds));
  const detail = isReadable(sight.zoom) ? 'full' : visible.length <= MOST_CARDS ? 'names' : 'blocks';

  const isSelectionFound = selected !== undefined && matches?.has(selected);

  const frames: VNode[] = [];
  const blocks: VNode[] = [];
  const cards: VNode[] = [];
  for (const [id, box] of visible) {
    const fold = tree.folds.get(id);
    const open = fold !== undefined && isOpen(fold);
    const ids = fold?.units ?? [id];
    const units = ids.flatMap((each) => byId.get(each) ?? []);
    const [unit] = units;
    if (!unit) continue;
    const light = open ? undefined : lightOf(ids, lineage);
    const isMatch = matches && ids.some((each) => matches.has(each));
    // A search does not dim what the unit that it found comes after, nor what follows it.
    const isContext = !isMatch && isSelectionFound && (light === 'before' || light === 'after');
    const marks = {
      light,
      matches: isContext ? undefined : isMatch,
      critical: critical.size > 1 && ids.some((each) => critical.has(each)),
      isStop: id === stop,
    };
    if (open) frames.push(<rect key={id} class="frame" {...box} rx={8} />);
    if (detail === 'blocks' && !open) {
      const look = (fold && tallyOf(units)[0]?.look) ?? unitLook(unit);
      blocks.push(<Block key={id} id={id} name={fold?.label ?? id} box={box} look={look} {...marks} />);
    }
    const isLandmark = open && tree.around.get(id)?.length === 0 && box.width * sight.zoom >= NARROWEST_NAMED;
    if (detail === 'blocks' && id !== stop && !isLandmark) continue;
    if (fold)
      cards.push(
        <FoldCard key={id} box={box} fold={fold} units={units} open={open} isLandmark={isLandmark} {...marks} />,
      );
    else cards.push(<UnitCard key={id} box={box} unit={unit} {...marks} />);
  }

  return (
    <div class="scene" data-detail={detail} style={{ '--zoom': sight.zoom }}>
      <svg width={layout.width} height={layout.height} aria-hidden="true">
        <g>{frames}</g>
        <Wires strokes={visibleStrokes} shortcuts={shortcuts} lineage={lineage} critical={critical} />
        <g>{blocks}</g>
      </svg>
      {detail === 'full' && <WireLabels strokes={visibleStrokes} />}
      <div>{cards}</div>
    </div>
  );
}
