import { useLayoutEffect, useState } from 'preact/hooks';
import type { WorkflowView } from '../../view/workflow-view';
import { keep, recall } from '../bridge';
import { hasLostFocus } from '../parts/focus';
import { usePanel } from '../state';
import { handleOf } from './geometry';
import { useCamera, wholeOf } from './use-camera';
import { cardFor, type Drawing, type Shaping } from './use-shape';

const ZOOM_STEP = 1.25;

interface Surroundings {
  view: WorkflowView;
  selected?: string;
  shaping: Shaping;
  drawn?: Drawing;
  /** A new layout is on its way. */
  pending: boolean;
}

/** What to do for a card once it has been laid out. */
interface Arrival {
  reveal?: boolean;
  focus?: boolean;
}

/** Where the work is: what runs, else what needs the user, else what is next. */
function frontOf({ units, needs, ready }: WorkflowView): string | undefined {
  const running = units.find(({ status }) => status === 'running' || status === 'verifying');
  return running?.unit ?? needs.find(({ unit }) => unit)?.unit ?? ready[0];
}

/** Where the user is in the graph: the selection, the keyboard's place, and the camera that follows them. */
export function useNavigation({ view, selected, shaping, drawn, pending }: Surroundings) {
  const { go } = usePanel();
  /** On a unit, this is the selection too. */
  const [cursor, setCursor] = useState(selected);
  const [arrival, setArrival] = useState<Arrival | undefined>();

  const cardOf = (id: string | undefined) => {
    const card = drawn && id !== undefined ? cardFor(drawn, id) : undefined;
    return card !== undefined && drawn?.layout.boxes.has(card) ? card : undefined;
  };
  const start = cardOf(selected ?? frontOf(view)) ?? drawn?.layout.boxes.keys().next().value;
  const here = cardOf(cursor) ?? start;
  const { canvas, world, camera, sight } = useCamera({ layout: drawn?.layout, start, anchor: here });

  const reveal = (id: string | undefined) => {
    const box = drawn?.layout.boxes.get(id ?? '');
    if (box) camera.current?.reveal(handleOf(box));
  };
  const select = (unit: string | undefined) => {
    keep('visited', unit);
    if (unit !== selected) go({ unit });
  };
  const visit = (id: string, then: Arrival) => {
    shaping.uncover(id);
    setCursor(id);
    setArrival(then);
    if (!shaping.shape.tree.folds.has(id)) select(id);
  };

  // A selection made in the tree or on another page. After a reload, the view stays where the user left it.
  useLayoutEffect(() => {
    const focus = hasLostFocus();
    if (selected !== undefined && selected !== recall('visited')) visit(selected, { reveal: true, focus });
    else if (focus) setArrival({ focus });
  }, [selected]);

  useLayoutEffect(() => {
    if (!arrival || pending || !sight) return;
    if (arrival.reveal) reveal(here);
    if (arrival.focus) canvas.current?.querySelector<HTMLElement>('[data-item][tabindex="0"]')?.focus();
    setArrival(undefined);
  }, [arrival, pending, sight]);

  return {
    canvas,
    world,
    sight,
    here,
    reveal,
    select,
    visit,
    refocus: () => setArrival({ reveal: true, focus: true }),
    /** The fold keeps its place on the screen, and the rest makes room. */
    toggle: (fold: string) => {
      camera.current?.choose();
      shaping.toggle(fold);
      setCursor(fold);
      setArrival({ focus: true });
    },
    zoomIn: () => camera.current?.zoomBy(ZOOM_STEP),
    zoomOut: () => camera.current?.zoomBy(1 / ZOOM_STEP),
    fit: () => drawn && camera.current?.choose().fit(wholeOf(drawn.layout)),
    /** The next layout is shown as a new graph would be. */
    startAfresh: () => camera.current?.choose(false),
  };
}

export type Navigation = ReturnType<typeof useNavigation>;
