import { clip } from '../../workflow/words';

const MOST_LINES = 24;
const LONGEST_LINE = 240;
/** Stack frames in the runtime and in libraries, tests that pass, and a package manager's own account of the failure. */
const NOISE =
  /\bnode:[\w/]+:\d|^\s*at .*(node_modules|<anonymous>\)$|java\.base|org\.junit)|^\s*(async |new )?Promise|^(npm (ERR!|error|notice)|> \S+@)|^\s*[✔✓] /;

/** The few lines of a tool's account that say what went wrong. */
export function failingLines(text: string | undefined): string | undefined {
  const lines = (text ?? '').split('\n').filter((line) => line.trim() !== '' && !NOISE.test(line));
  if (lines.length === 0) return undefined;
  // Some tools put the cause first, and others last.
  const half = MOST_LINES / 2;
  const kept = lines.length > MOST_LINES + 1 ? [...lines.slice(0, half), '…', ...lines.slice(-half)] : lines;
  const indent = Math.min(...kept.filter((line) => line !== '…').map((line) => line.search(/\S/)));
  return kept.map((line) => clip(line === '…' ? line : line.slice(indent).trimEnd(), LONGEST_LINE)).join('\n');
}
