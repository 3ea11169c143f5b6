import { mergeLines, type Region, type Side, type Versions } from './merge-lines';

export type { Side, Versions };

/** Latin-1 maps each byte to one character and back, so every encoding that extends ASCII merges without loss. */
const ENCODING = 'latin1';

export interface MergedText {
  hasConflicts: boolean;
  /** The merged text, with this side's lines wherever the two conflict. */
  keeping(side: Side): Buffer;
  withMarkers(): Buffer;
}

/** Merges two versions of a text by lines. Undefined if one is binary: it has a NUL, as UTF-16 does too. */
export function mergeText({ base, yours, agents }: Versions<Buffer>): MergedText | undefined {
  if ([base, yours, agents].some((bytes) => bytes.includes(0))) return undefined;

  // Converting a whole file's line ends is one change, and not an edit of every line.
  const ends = [base, yours, agents].map(lineEndOf);
  const convertedTo = ends.includes(undefined) ? undefined : ends.find((end) => end !== ends[0]);
  const linesOf = (bytes: Buffer) => {
    const text = bytes.toString(ENCODING);
    return (convertedTo ? text.replaceAll('\r\n', '\n') : text).match(/[^\n]*\n|[^\n]+/g) ?? [];
  };
  const regions = mergeLines({ base: linesOf(base), yours: linesOf(yours), agents: linesOf(agents) });

  const write = (linesFor: (region: Region) => string[]) => {
    const text = regions.flatMap(linesFor).join('');
    return Buffer.from(convertedTo ? text.replaceAll('\n', convertedTo) : text, ENCODING);
  };
  const markerEnd = convertedTo ? '\n' : (lineEndOf(yours) ?? '\n');
  return {
    hasConflicts: regions.some(({ kind }) => kind === 'conflict'),
    keeping: (side) => write((region) => (region.kind === 'merged' ? region.lines : region[side])),
    withMarkers: () => write((region) => (region.kind === 'merged' ? region.lines : marked(region, markerEnd))),
  };
}

/** The line end that a text uses throughout, if it has one. */
function lineEndOf(bytes: Buffer): string | undefined {
  if (!bytes.includes('\r\n')) return bytes.includes('\n') ? '\n' : undefined;
  return /(?<!\r)\n/.test(bytes.toString(ENCODING)) ? undefined : '\r\n';
}

function marked({ yours, agents }: Record<Side, string[]>, lineEnd: string): string[] {
  const lines = ['<<<<<<< Yours', ...yours, '=======', ...agents, ">>>>>>> The agent's"];
  return lines.map((line) => (line.endsWith('\n') ? line : line + lineEnd));
}
