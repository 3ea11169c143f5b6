import { useEffect, useState } from 'preact/hooks';
import { duration } from '../../view/labels';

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

export function Elapsed({ since }: { since: number }) {
  const seconds = Math.max(0, Math.floor((useNow() - since) / 1000));
  return <span class="elapsed">{seconds < 10 ? `${seconds} s` : duration(seconds * 1000)}</span>;
}
