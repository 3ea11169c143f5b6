import { groupedBy } from '../workflow/grouping';
import type { Probe, ProbeGroup } from './probe';

const MOST_PROBES = 12;

/**
 * Chooses the probes to run, in the order to run them. Files take turns, and so do the functions of a file, so that
 * when time runs out the probes so far are still spread over the whole patch.
 */
export function spread(groups: ProbeGroup[]): Probe[] {
  const mostChangedFirst = groups.toSorted((a, b) => b.changedLines - a.changedLines);
  const byFile = groupedBy(mostChangedFirst, ({ path }) => path);
  const inTurn = interleave([...byFile.values()]);
  const probesOf = (chosen: ProbeGroup[]) => interleave(chosen.map(({ probes }) => middleFirst(probes)));
  const deciding = inTurn.filter(({ place }) => place !== 'outside_functions');
  const others = inTurn.filter(({ place }) => place === 'outside_functions');
  return [...probesOf(deciding), ...probesOf(others)].slice(0, MOST_PROBES);
}

/** The first of each list, then the second of each, and so on, as far as could be needed. */
function interleave<Item>(lists: Item[][]): Item[] {
  return Array.from({ length: MOST_PROBES }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

/** The first probe, then the one halfway, then those at the quarters, so that any few cover a long function. */
function middleFirst(probes: Probe[]): Probe[] {
  const ordered = new Set<Probe>();
  for (let parts = 1; ordered.size < Math.min(probes.length, MOST_PROBES); parts *= 2) {
    for (let part = 0; part < parts; part++) {
      const probe = probes[Math.floor((part * probes.length) / parts)];
      if (probe) ordered.add(probe);
    }
  }
  return [...ordered];
}
