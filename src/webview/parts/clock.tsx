import { useEffect, useState } from 'preact/hooks';
import { duration } from '../../view/labels';
import { costSoFar } from '../../view/timeline';
import type { UnitView } from '../../view/unit-view';

/** The time, renewed each second while `ticking`. */
export function useNow(ticking = true): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!ticking) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

/** The work on a unit so far, over all its attempts. */
export function WorkTime({ cost, working_since }: Pick<UnitView, 'cost' | 'working_since'>) {
  const { ms } = costSoFar(cost, working_since, useNow(working_since !== undefined));
  return ms > 0 ? <span class="elapsed">{duration(ms)}</span> : null;
}

export function Elapsed({ since }: { since: number }) {
  const seconds = Math.max(0, Math.floor((useNow() - since) / 1000));
  return <span class="elapsed">{seconds < 10 ? `${seconds} s` : duration(seconds * 1000)}</span>;
}
