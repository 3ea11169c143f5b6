import { distance } from 'fastest-levenshtein';

/** "1 unit", "3 units". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // `toLocaleString` would load the locale data, which costs every command 10 ms.
  const digits = String(Math.round(amount * 100) / 100).replace(/\B(?=(\d{3})+(?!\d))/g, ',');
  return `${digits} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more": a list that stays one short phrase at any size. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Ascending numbers, with each run of them joined: `3`, `7-9`. */
export function rangesOf(numbers: number[]): string[] {
  const ranges: [first: number, last: number][] = [];
  for (const number of numbers) {
    const range = ranges.at(-1);
    if (range?.[1] === number - 1) range[1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** Keeps the end, where a command says why it failed. */
export function clipStart(text: string, most: number): string {
  return text.length > most ? `…${text.slice(1 - most)}` : text;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** ` Did you mean "scope"?`, or nothing when no known word is close. */
export function suggestion(typed: string, known: Iterable<string>): string {
  let best = { word: '', edits: Math.max(3, Math.ceil(typed.length / 2) + 1) };
  for (const word of known) {
    const edits = distance(typed.toLowerCase(), word.toLowerCase());
    if (edits < best.edits) best = { word, edits };
  }
  return best.word ? ` Did you mean "${best.word}"?` : '';
}
