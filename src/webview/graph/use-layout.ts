import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Level, Outline } from '../../view/graph/outline';
import type { Layout } from './geometry';

// Started with the page, so that it is up by the time the first workflow arrives.
const worker = fetch(document.body.dataset.layoutWorker ?? '')
  .then((response) => response.blob())
  .then((script) => new Worker(URL.createObjectURL(script)));

let queue: Promise<unknown> = Promise.resolve();
/** Coming back from another page finds the graph at once. */
let latest: { key: string; layout: Layout } | undefined;

/** One layout runs at a time, and one that is no longer wanted when its turn comes is skipped. */
function request(top: Level, signal: AbortSignal): Promise<Layout> {
  const answer = queue.then(async () => {
    const thread = await worker;
    signal.throwIfAborted();
    return new Promise<Layout>((resolve, reject) => {
      thread.onmessage = ({ data }: MessageEvent<Layout>) => resolve(data);
      thread.onerror = ({ message }) => reject(new Error(message));
      thread.postMessage(top);
    });
  });
  queue = answer.catch(() => {});
  return answer;
}

/** Lays `shape` out off the main thread. Until that is done, `drawn` stays the shape before it. */
export function useLayout<Shape extends { outline: Outline }>(shape: Shape) {
  const { top } = shape.outline;
  const key = useMemo(() => JSON.stringify(top), [top]);
  const [done, setDone] = useState(latest);
  const [error, setError] = useState<string>();
  const drawn = useRef<Shape & { layout: Layout }>(undefined);
  const isCurrent = done?.key === key;
  drawn.current = useMemo(() => (isCurrent ? { ...shape, layout: done.layout } : drawn.current), [shape, done, key]);

  useLayoutEffect(() => {
    setError(undefined);
    if (isCurrent) return undefined;
    const wanted = new AbortController();
    request(top, wanted.signal).then(
      (layout) => wanted.signal.aborted || setDone((latest = { key, layout })),
      (cause: unknown) => wanted.signal.aborted || setError(String(cause)),
    );
    return () => wanted.abort();
  }, [key]);

  return { drawn: drawn.current, pending: !isCurrent, error };
}
