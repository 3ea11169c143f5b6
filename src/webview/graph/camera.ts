import { select, type Selection } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import { keep, recall } from '../bridge';
import { contains, grown, middleX, type Box } from './geometry';

const MARGIN = 24;
const ZOOMS: [number, number] = [0.005, 2];
/** The least zoom at which a card's text can be read, and so the least at which all of it is drawn. */
const READABLE = 0.55;
/** The least at which its name can. */
const LEGIBLE = 0.35;
const COMFORTABLE = 0.8;
const REST_MS = 150;

export const isReadable = (zoom: number) => zoom >= READABLE;

interface Position {
  x: number;
  y: number;
  k: number;
  /** The user has moved it, so a new shape or width does not. */
  chosen: boolean;
}

/** The part of the graph worth drawing: what is in view, and a margin that a pan takes a while to cross. */
export interface Sight {
  area: Box;
  zoom: number;
}

/** Pans and zooms by one transform on `world`, so that a frame of a drag draws nothing anew. */
export class Camera {
  chosen: boolean;
  private readonly behaviour = zoom<HTMLElement, unknown>().scaleExtent(ZOOMS).clickDistance(4);
  private readonly surface: Selection<HTMLElement, unknown, null, undefined>;
  private sight?: Sight;
  private rest?: number;

  constructor(
    private readonly canvas: HTMLElement,
    private readonly world: HTMLElement,
    private readonly onSight: (sight: Sight) => void,
  ) {
    this.behaviour
      // As in an editor, the wheel scrolls. A pinch arrives as the wheel with Ctrl.
      .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : event.button !== 2))
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-30, Math.min(30, deltaY)) / 100)
      .on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => this.moved(Boolean(event.sourceEvent)));
    this.surface = select(canvas).call(this.behaviour).on('dblclick.zoom', null);
    canvas.addEventListener('wheel', (event) => this.scroll(event), { passive: false });
    const was = recall<Position>('camera');
    this.chosen = was?.chosen ?? false;
    if (was) this.moveTo(was.x, was.y, was.k);
  }

  dispose(): void {
    clearTimeout(this.rest);
    this.save();
  }

  /** Says whether the position is now the user's own. */
  choose(chosen = true): this {
    this.chosen = chosen;
    return this;
  }

  /** Shows the whole graph if it can then be read, and else the place where the work is. */
  start(whole: Box, focus: Box): void {
    if (this.zoomToFit(whole) >= READABLE + 0.05) return this.fit(whole);
    const k = COMFORTABLE;
    const along = (room: number, size: number, middle: number) =>
      size * k <= room - 2 * MARGIN
        ? (room - size * k) / 2
        : Math.min(MARGIN, Math.max(room - MARGIN - size * k, room / 2 - middle * k));
    const { clientWidth, clientHeight } = this.canvas;
    this.moveTo(along(clientWidth, whole.width, middleX(focus)), along(clientHeight, whole.height, focus.y), k);
  }

  fit(whole: Box): void {
    this.centre(whole, this.zoomToFit(whole));
  }

  /** Brings a card into view, and near enough to read. */
  reveal(card: Box): void {
    const { k } = zoomTransform(this.canvas);
    if (k >= LEGIBLE && contains(this.inView(), card)) return;
    this.chosen = true;
    const wanted = grown(card, MARGIN);
    const view = this.inView();
    const beyond = (start: number, size: number, from: number, room: number) =>
      Math.min(start - from, Math.max(0, start + size - from - room));
    const dx = beyond(wanted.x, wanted.width, view.x, view.width);
    const dy = beyond(wanted.y, wanted.height, view.y, view.height);
    const isNear = Math.abs(dx) < view.width / 2 && Math.abs(dy) < view.height / 2;
    if (k >= LEGIBLE && isNear) this.follow(dx, dy);
    else this.centre(card, k >= LEGIBLE ? k : COMFORTABLE);
  }

  /** Moves by a distance in the graph. */
  follow(dx: number, dy: number): void {
    this.behaviour.translateBy(this.surface, -dx, -dy);
  }

  zoomBy(factor: number): void {
    this.chosen = true;
    this.behaviour.scaleBy(this.surface, factor);
  }

  /** After the canvas has changed size. */
  look(): void {
    const view = this.inView();
    const { k } = zoomTransform(this.canvas);
    const { area, zoom: was = 0 } = this.sight ?? {};
    if (area && contains(area, view) && k / was < 1.5 && isReadable(k) === isReadable(was)) return;
    this.sight = { area: grown(view, Math.max(view.width, view.height) / 3), zoom: k };
    this.onSight(this.sight);
  }

  private inView(): Box {
    const { x, y, k } = zoomTransform(this.canvas);
    return { x: -x / k, y: -y / k, width: this.canvas.clientWidth / k, height: this.canvas.clientHeight / k };
  }

  private zoomToFit({ width, height }: Box): number {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.max(ZOOMS[0], Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height));
  }

  private centre(box: Box, k: number): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.moveTo(clientWidth / 2 - middleX(box) * k, clientHeight / 2 - (box.y + box.height / 2) * k, k);
  }

  private moveTo(x: number, y: number, k: number): void {
    this.behaviour.transform(this.surface, zoomIdentity.translate(x, y).scale(k));
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return;
    const { deltaX, deltaY, shiftKey } = event;
    const { k } = zoomTransform(this.canvas);
    this.chosen = true;
    if (shiftKey && deltaX === 0) this.follow(deltaY / k, 0);
    else this.follow(deltaX / k, deltaY / k);
  }

  private moved(byHand: boolean): void {
    const { x, y, k } = zoomTransform(this.canvas);
    this.chosen ||= byHand;
    this.world.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${k})`;
    // While it is set, the browser moves a picture of the graph; once it is not, it draws the text sharp again.
    this.world.style.willChange = 'transform';
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.world.style.willChange = '';
      this.save();
    }, REST_MS);
    this.look();
  }

  private save(): void {
    const { x, y, k } = zoomTransform(this.canvas);
    keep('camera', { x, y, k, chosen: this.chosen } satisfies Position);
  }
}
