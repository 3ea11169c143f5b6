import type { Detail } from './details';

const ID = String.raw`(?:[Tt]ask-|[A-Z]{1,10}[-_]?)?\d+(?:\.\d+)*[A-Za-z]?(?:-(?!T\d)[A-Z]{2,20}(?!-?\d))?(?![A-Za-z\d])`;
const RANGE = String.raw`(${ID})(?: ?(?:[-–—]|\.\.|through|to) ?(${ID}))?`;
/** What may stand between two ids, such as a remark in brackets on the first. */
const BETWEEN = String.raw`(?: ?\([^()]{0,80}\))?(?:[\s,&+/*_#\x60[\]]|and\b|(?:[Tt]ask|[Ss]tep)s?\b(?!-)){0,12}`;
const NEXT_RANGE = new RegExp(BETWEEN + RANGE, 'gy');

const IN_TITLE = /\b(?:depends(?: on)?|blocked by):?(?=[\s*_]{1,6}(?:tasks? |steps? |T(?:ASK)?-?\d|\d+\.\d))/gi;
const LABEL = /^(?:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by)$/i;
const UNLABELLED = /^_?(?:depends(?: on)?|blocked by)\b/gi;

/** The first and last id of each range in "depends on T001, T003-T005", or in `_Depends: 1.2_` below the task. */
export function rangesAwaited(title: string, details: Detail[]): [first: string, last: string][] {
  const after = (line: string, phrase: RegExp) =>
    Array.from(line.matchAll(phrase), ({ 0: words, index }) => line.slice(index + words.length));
  const below = details.flatMap(({ labels: [label = ''], value }) =>
    LABEL.test(label) ? value : after(value, UNLABELLED),
  );
  return [...after(title, IN_TITLE), ...below].flatMap((list) =>
    Array.from(list.matchAll(NEXT_RANGE), ([, first = '', last = first]): [string, string] => [first, last]),
  );
}
