import { lineStart, type Breakage, type UntestedLine } from '../workflow/probes';
import { clip, oneLine } from '../workflow/words';
import type { Edit } from './syntax/edits';

const SUBJECT_LENGTH = 60;

/** One small way of breaking one file of a patch. */
export interface Probe extends UntestedLine {
  edits: Edit[];
  /**
   * Edits that disturb the text as `edits` do, and break nothing. A proof that fails on these too objects to the text,
   * as a linter or a `grep` would, and has noticed nothing about what the code does.
   */
  harmless?: Edit[];
}

/** The probes for one changed function, for a file's changes outside functions, or for a file that is not parsed. */
export interface ProbeGroup {
  path: string;
  place: 'function' | 'outside_functions' | 'unparsed';
  changedLines: number;
  /** Emptying the function comes first. The rest are in the order of their lines. */
  probes: Probe[];
}

/** Gives a function that describes a place in this file. */
export function describerFor(path: string, text: string) {
  const lines = text.split('\n');
  return (line: number, breakage: Breakage, subject: string): UntestedLine => ({
    path,
    line,
    breakage,
    subject: clip(oneLine(subject), SUBJECT_LENGTH),
    text: lineStart(lines[line - 1] ?? ''),
  });
}
