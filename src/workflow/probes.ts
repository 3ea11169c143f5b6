/** One small way of breaking code. */
export type Breakage = 'emptied' | 'negated' | 'dropped' | 'operator' | 'value' | 'taken_back' | 'left_out';

/** A line that was broken without the proof noticing. */
export interface UntestedLine {
  path: string;
  line: number;
  breakage: Breakage;
  /** The name of the function, or the piece of code, that was broken. Empty for a function with no name. */
  subject: string;
  /** The start of the line's text, by which it is found again after later edits. */
  text: string;
}

/** What a proof made of the probes. Those that stopped the code from compiling or loading are not counted. */
export interface ProbeResults {
  tried: number;
  caught: number;
  untested: UntestedLine[];
}

const LINE_START_LENGTH = 120;

export const lineStart = (line: string) => line.trim().slice(0, LINE_START_LENGTH);

/** Briefs and views both use these words, so they stand here. */
export const BREAKAGE_WORDS: Record<Breakage, string> = {
  emptied: 'emptied the function',
  negated: 'negated the condition',
  dropped: 'dropped the statement',
  operator: 'changed the operator',
  value: 'changed the value',
  taken_back: 'took back the change',
  left_out: 'left out the lines',
};

/** "emptied the function `total`" */
export function whatWasBroken({ breakage, subject }: UntestedLine): string {
  if (subject === '') return BREAKAGE_WORDS[breakage];
  return `${BREAKAGE_WORDS[breakage]}${breakage === 'operator' ? ' in' : ''} \`${subject}\``;
}

/** "src/cart.js:12: negated the condition `total > 0`" */
export const untestedText = (untested: UntestedLine) => `${untested.path}:${untested.line}: ${whatWasBroken(untested)}`;
