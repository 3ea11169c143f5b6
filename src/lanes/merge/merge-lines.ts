// diff3 libraries call edits of neighbouring lines a conflict, as Git does, and set no time limit. Baton promises that
// other lines merge, and can afford to: it proves the merged result.
import { diffArrays } from 'diff';

const DIFF_TIMEOUT_MS = 1000;

export type Side = 'yours' | 'agents';
/** What both sides started from, and what each made of it. */
export type Versions<T> = Record<'base' | Side, T>;
export type Region = { kind: 'merged'; lines: string[] } | { kind: 'conflict'; yours: string[]; agents: string[] };

/** Replaces the base's lines from `start` up to `end`. */
interface Edit {
  side: Side;
  start: number;
  end: number;
  lines: string[];
}

/** Edits that must be settled together, with the stretch of the base that they cover. */
interface Group {
  start: number;
  end: number;
  edits: Record<Side, Edit[]>;
}

/** Each line includes its line end. */
export function mergeLines({ base, yours, agents }: Versions<string[]>): Region[] {
  const edits = [...editsBetween(base, yours, 'yours'), ...editsBetween(base, agents, 'agents')];
  const regions: Region[][] = [];
  let position = 0;
  for (const group of groupColliding(edits)) {
    regions.push([merged(base.slice(position, group.start))], settle(base, group));
    position = group.end;
  }
  return [...regions.flat(), merged(base.slice(position))];
}

const merged = (lines: string[]): Region => ({ kind: 'merged', lines });

function editsBetween(base: string[], version: string[], side: Side): Edit[] {
  const parts = diffArrays(base, version, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return [{ side, start: 0, end: base.length, lines: version }];
  const edits: Edit[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      let edit = edits.at(-1);
      if (edit?.end !== line) {
        edit = { side, start: line, end: line, lines: [] };
        edits.push(edit);
      }
      if (added) edit.lines = edit.lines.concat(value);
      else edit.end += value.length;
    }
    if (!added) line += value.length;
  }
  return edits;
}

function groupColliding(edits: Edit[]): Group[] {
  const groups: Group[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    let group = groups.at(-1);
    const rival = group?.edits[edit.side === 'yours' ? 'agents' : 'yours'].at(-1);
    if (!group || !rival || !collide(rival, edit)) {
      group = { start: edit.start, end: edit.end, edits: { yours: [], agents: [] } };
      groups.push(group);
    }
    group.edits[edit.side].push(edit);
    group.end = Math.max(group.end, edit.end);
  }
  return groups;
}

function collide(first: Edit, second: Edit): boolean {
  if (first.end !== second.start) return first.end > second.start;
  const insertAtOnePlace = first.start === second.end;
  const wouldJoinTwoLines = first.lines.at(-1)?.endsWith('\n') === false;
  const added = new Set(first.lines);
  const addTheSameLine = second.lines.some((line) => added.has(line));
  return insertAtOnePlace || wouldJoinTwoLines || addTheSameLine;
}

function settle(base: string[], group: Group): Region[] {
  const yours = applyEdits(base, group, 'yours');
  const agents = applyEdits(base, group, 'agents');
  if (group.edits.agents.length === 0 || yours.join('') === agents.join('')) return [merged(yours)];
  if (group.edits.yours.length === 0) return [merged(agents)];
  return settleLineByLine({ base: base.slice(group.start, group.end), yours, agents }) ?? trimConflict(yours, agents);
}

function applyEdits(base: string[], { start, end, edits }: Group, side: Side): string[] {
  const pieces: string[][] = [];
  let position = start;
  for (const edit of edits[side]) {
    pieces.push(base.slice(position, edit.start), edit.lines);
    position = edit.end;
  }
  return [...pieces, base.slice(position, end)].flat();
}

/** Where both sides only rewrote lines where they stand, just the lines that both rewrote conflict. */
function settleLineByLine({ base, yours, agents }: Versions<string[]>): Region[] | undefined {
  const positions = new Map(base.map((line, index) => [line, index]));
  const keepsPositions = (lines: string[]) =>
    lines.length === base.length && lines.every((line, index) => line === base[index] || !positions.has(line));
  if (!keepsPositions(yours) || !keepsPositions(agents)) return undefined;

  const regions: Region[] = [];
  for (const [index, original] of base.entries()) {
    const [yourLine = '', agentsLine = ''] = [yours[index], agents[index]];
    const previous = regions.at(-1);
    if (yourLine === original) regions.push(merged([agentsLine]));
    else if (agentsLine === original || agentsLine === yourLine) regions.push(merged([yourLine]));
    else if (previous?.kind === 'conflict') {
      previous.yours.push(yourLine);
      previous.agents.push(agentsLine);
    } else regions.push({ kind: 'conflict', yours: [yourLine], agents: [agentsLine] });
  }
  return regions.some(({ kind }) => kind === 'conflict') ? regions : undefined;
}

/** Takes the lines that both sides start or end with out of a conflict. */
function trimConflict(yours: string[], agents: string[]): Region[] {
  const shortest = Math.min(yours.length, agents.length);
  let head = 0;
  while (head < shortest && yours[head] === agents[head]) head++;
  let tail = 0;
  while (head + tail < shortest && yours.at(-1 - tail) === agents.at(-1 - tail)) tail++;
  const middleOf = (lines: string[]) => lines.slice(head, lines.length - tail);
  return [
    merged(yours.slice(0, head)),
    { kind: 'conflict', yours: middleOf(yours), agents: middleOf(agents) },
    merged(yours.slice(yours.length - tail)),
  ];
}
