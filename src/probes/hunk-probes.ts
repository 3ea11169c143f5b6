// The probes for a program in a language that Baton does not parse.
import { hunksBetween, type Hunk } from './changed-lines';
import { describerFor, type Probe, type ProbeGroup } from './probe';
import { linesOf, type Line, type Source } from './source';

/** What a patch is meant to do, which decides what can break it. */
export type Intent = 'changes_behaviour' | 'preserves_behaviour';

/** Takes each hunk back. That would not break a refactoring, so there the new lines are left out instead. */
export function hunkProbes(path: string, before: Source, after: Source, intent: Intent): ProbeGroup[] {
  // A new file is one hunk, and without it nothing loads. The same goes for the old text of a deleted one.
  if (before.text === '' || after.text === '') return [];
  const hunks = hunksBetween(linesOf(path, before), linesOf(path, after));
  const describe = describerFor(path, after.text);
  const lineStarts = [0, ...Array.from(after.text.matchAll(/\n/g), ({ index }) => index + 1)];
  const endOf = (line?: Line) => (line ? (lineStarts[line.number] ?? after.text.length) : 0);

  const probeFor = ({ added, removed, previous, next }: Hunk): Probe[] => {
    const takesBack = intent === 'changes_behaviour';
    if (!takesBack && added.length === 0) return [];
    const [first] = added;
    const start = first ? (lineStarts[first.number - 1] ?? 0) : endOf(previous);
    const end = first ? endOf(added.at(-1)) : start;
    const oldText = removed.map(({ content }) => `${content}\n`).join('');
    const line = (first ?? next ?? previous)?.number ?? 1;
    const place = describe(line, takesBack ? 'taken_back' : 'left_out', (first ?? removed[0])?.content ?? '');
    return [{ ...place, edits: [{ start, end, text: takesBack ? oldText : '' }] }];
  };

  const changedLines = hunks.reduce((sum, { added }) => sum + added.length, 0);
  return [{ path, place: 'unparsed', changedLines, probes: hunks.flatMap(probeFor) }];
}
