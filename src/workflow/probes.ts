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

/** "emptied the function `total`". Briefs and views both say this, so it is worded here. */
export function whatWasBroken({ breakage, subject }: Pick<UntestedLine, 'breakage' | 'subject'>): string {
  switch (breakage) {
    case 'emptied':
      return subject === '' ? 'emptied this function' : `emptied the function \`${subject}\``;
    case 'negated':
      return `negated the condition \`${subject}\``;
    case 'dropped':
      return `dropped the statement \`${subject}\``;
    case 'operator':
      return `changed the operator in \`${subject}\``;
    case 'value':
      return `changed the value \`${subject}\``;
    case 'taken_back':
      return `took back the change at \`${subject}\``;
    case 'left_out':
      return `left out the new lines at \`${subject}\``;
  }
}

/** "src/cart.js:12: negated the condition `total > 0`" */
export const untestedText = (untested: UntestedLine) => `${untested.path}:${untested.line}: ${whatWasBroken(untested)}`;
