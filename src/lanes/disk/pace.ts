import { setImmediate as nextTurn } from 'node:timers/promises';
import pMap from 'p-map';

const SLICE_MS = 8;
const JOBS_AT_ONCE = 8;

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

/** Runs a few jobs at a time, so that their flushes overlap. It throws only once no job is left running. */
export function mapConcurrently<T, R>(items: readonly T[], job: (item: T) => Promise<R>): Promise<R[]> {
  return pMap(items, job, { concurrency: JOBS_AT_ONCE, stopOnError: false }).catch((failure: AggregateError) => {
    throw failure.errors[0];
  });
}
