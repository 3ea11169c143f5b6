import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

/** Synchronous file calls cost a fraction of asynchronous ones, so long jobs use them, in slices. */
export class Pace {
  private sliceEnd = performance.now() + SLICE_MS;

  constructor(readonly signal?: AbortSignal) {
    signal?.throwIfAborted();
  }

  get isDue(): boolean {
    return performance.now() > this.sliceEnd;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

/** Maps a few items at a time, so that their flushes overlap. After a failure, no job is left running. */
export async function mapOverlapping<T, R>(items: readonly T[], job: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      results[index] = await job(item);
    }
  };
  await Promise.all(Array.from({ length: 8 }, () => worker().catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
