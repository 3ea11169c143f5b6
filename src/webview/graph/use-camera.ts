import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Camera, type Sight } from './camera';
import type { Box, Layout } from './geometry';

interface Bearings {
  layout?: Layout;
  /** The card to start at, in a graph too large to show whole. */
  start?: string;
  /** The card that keeps its place on the screen when the shape changes. */
  anchor?: string;
}

export const wholeOf = ({ width, height }: Layout): Box => ({ x: 0, y: 0, width, height });

/** A camera that keeps the graph in view until the user moves it, and after that keeps their place. */
export function useCamera(bearings: Bearings) {
  const canvas = useRef<HTMLDivElement>(null);
  const world = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(undefined);
  const [sight, setSight] = useState<Sight>();
  const now = useRef(bearings);
  now.current = bearings;

  const restart = () => {
    const { layout, start = '' } = now.current;
    if (layout && camera.current?.chosen === false)
      camera.current.start(wholeOf(layout), layout.boxes.get(start) ?? wholeOf(layout));
  };

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element || !world.current) return undefined;
    const made = (camera.current = new Camera(element, world.current, setSight));
    let width = element.clientWidth;
    // The height changes whenever something needs the user, and that must move nothing.
    const observer = new ResizeObserver(() => {
      if (element.clientWidth === 0) return;
      if (element.clientWidth !== width) restart();
      width = element.clientWidth;
      made.look();
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.dispose();
    };
  }, []);

  const before = useRef<Layout>(undefined);
  useLayoutEffect(() => {
    const { layout, anchor = '' } = bearings;
    const [was, is] = [before.current?.boxes.get(anchor), layout?.boxes.get(anchor)];
    if (was && is && camera.current?.chosen) camera.current.follow(is.x - was.x, is.y - was.y);
    else restart();
    before.current = layout;
  }, [bearings.layout]);

  return { canvas, world, camera, sight };
}
