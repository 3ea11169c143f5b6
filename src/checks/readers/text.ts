import type { Tally } from '../report';

/** The named groups of a match. A group that took no part is missing. */
export type Groups = Partial<Record<string, string>>;

export function matchesOf(text: string, pattern: RegExp): Groups[] {
  return Array.from(text.matchAll(pattern), (match) => match.groups ?? {});
}

/** Each heading, with the text from it to the next heading or to `end`. */
export function sectionsOf(text: string, heading: RegExp, end: RegExp): (Groups & { body: string })[] {
  const headings = [...text.matchAll(heading)];
  return headings.map((match, index) => {
    const rest = text.slice(match.index + match[0].length, headings[index + 1]?.index);
    const ending = rest.search(end);
    return { ...match.groups, body: ending < 0 ? rest : rest.slice(0, ending) };
  });
}

/** The sum of the numbers that stand before these words, as in "1 failed, 3 passed". */
export function amountOf(summary: string, words: string): number {
  const amounts = summary.matchAll(new RegExp(`(?<!\\d)(\\d+) (?:${words})\\b`, 'g'));
  return [...amounts].reduce((sum, [, amount]) => sum + Number(amount), 0);
}

/** The number that follows a word, as in "failures=1" or "Skipped: 2". */
export function amountAfter(summary: string, word: string): number {
  return Number(new RegExp(`${word}[:= ]+(\\d+)`).exec(summary)?.[1] ?? 0);
}

/** The totals of a summary that words them in the most common way. */
export function tallyIn(summary: string): Tally {
  return {
    passed: amountOf(summary, 'passed|passing|pass|xpassed'),
    failed: amountOf(summary, 'failed|failing|fail|errors?'),
    skipped: amountOf(summary, 'skipped|skip|pending|todo|ignored|xfailed'),
  };
}

/** The totals of a summary that says how many tests there were, and not how many passed. */
export function tallyOutOf(total: number, failed: number, skipped: number): Tally {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
