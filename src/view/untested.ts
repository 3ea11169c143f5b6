// What probes found, for people who read the code.
import { lineStart, whatWasBroken, type ProbeResults, type UntestedLine } from '../workflow/probes';
import { count, listed } from '../workflow/words';
import type { UnitView } from './unit-view';

export type ProbeCounts = Pick<ProbeResults, 'tried' | 'caught'>;

/** "9 of 11 probes caught" */
export const probesText = ({ tried, caught }: ProbeCounts) => `${caught} of ${count(tried, 'probe')} caught`;

/** A weak unit's patch lands like any other, and nobody should take that for a pass. */
export function weakLandingsText(units: UnitView[]): string | undefined {
  const weak = units
    .filter(({ status, proof, files_changed }) => status === 'done' && proof === 'weak' && files_changed.length > 0)
    .map(({ unit }) => unit);
  if (weak.length === 0) return undefined;
  const [subject, object] = weak.length === 1 ? ['it works', 'its change'] : ['they work', 'their changes'];
  return `${count(weak.length, 'unit')} landed with a weak proof (${listed(weak)}). Baton has not shown that ${subject}, so read ${object}.`;
}

/** What stands beside a line. A line may have been broken in more than one way. */
export const markText = (ways: UntestedLine[]) =>
  `Untested: Baton ${ways.map(whatWasBroken).join(' and ')}, and the proof still passed`;

export interface NumberedLine {
  number: number;
  text: string;
}

/**
 * The untested lines of one file, by their numbers among `lines`. One that has moved is found at the nearest line with
 * its text, and one that has been rewritten is left out.
 */
export function locate(untested: UntestedLine[], lines: NumberedLine[]): Map<number, UntestedLine[]> {
  const located = new Map<number, UntestedLine[]>();
  const starts = lines.map(({ number, text }) => ({ number, text: lineStart(text) }));
  for (const mark of untested) {
    const distance = ({ number }: NumberedLine) => Math.abs(number - mark.line);
    const [nearest] = starts.filter(({ text }) => text === mark.text).sort((a, b) => distance(a) - distance(b));
    if (nearest) located.set(nearest.number, [...(located.get(nearest.number) ?? []), mark]);
  }
  return located;
}

/**
 * Marks the untested lines of a diff in Git's format. `in_headers` puts the marks after each hunk's `@@`, where Git
 * ignores them, so that the diff still applies.
 */
export function markDiff(diff: string, untested: UntestedLine[], where: 'on_lines' | 'in_headers'): string {
  if (untested.length === 0) return diff;
  const rows = diff.split('\n');
  for (const [path, lines] of newLinesOf(rows)) {
    const located = locate(
      untested.filter((mark) => mark.path === path),
      lines,
    );
    for (const { number, row, header } of lines) {
      const ways = located.get(number);
      if (!ways) continue;
      if (where === 'on_lines') rows[row] = `${rows[row]?.trimEnd()}  ◂ ${markText(ways)}`;
      else rows[header] += ` Line ${number}. ${markText(ways)}.`;
    }
  }
  return rows.join('\n');
}

/** Each file's lines as they are after the diff, with the rows of the diff that show them and head their hunks. */
function newLinesOf(rows: string[]) {
  const files = new Map<string, (NumberedLine & { row: number; header: number })[]>();
  let path = '';
  let hunk: { header: number; next: number } | undefined;
  for (const [row, text] of rows.entries()) {
    const start = /^@@ \S+ \+(\d+)/.exec(text)?.[1];
    if (text.startsWith('diff --git ')) hunk = undefined;
    else if (start !== undefined) hunk = { header: row, next: Number(start) };
    else if (!hunk && text.startsWith('+++ ')) files.set((path = text.slice('+++ b/'.length).trimEnd()), []);
    else if (hunk && /^[ +]/.test(text))
      files.get(path)?.push({ number: hunk.next++, text: text.slice(1), row, header: hunk.header });
  }
  return files;
}
