import { printable } from '../view/escape';

export const EXIT = { done: 0, stoppedShort: 1, badInput: 2 };

/** The answer, on stdout. Whatever it quotes cannot act on the terminal. */
export function say(text: string): void {
  process.stdout.write(`${printable(text).replace(/\n$/, '')}\n`);
}

/** Prints a command's one answer, as JSON or in words. */
export function answer<Value>(value: Value, inWords: (value: Value) => string, json: boolean): void {
  const text = json ? JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : 0) : inWords(value);
  if (text !== '') say(text);
}

/** Progress, warnings and errors, on stderr. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Rows as aligned columns. The last cell of a row is never padded. */
export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  return rows
    .map((row) =>
      row
        .map((cell, at) => (at === row.length - 1 ? cell : cell.padEnd(widths[at] ?? 0)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
