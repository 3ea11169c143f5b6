// Commands that were written for a POSIX shell, and that cmd.exe runs without complaint but with another meaning.

/** A text in double quotes, which is passed over, or one that starts a word or a value with a single quote. */
const QUOTED = /"(?:\\"|[^"])*"|(?<=^|[\s=])'([^']*)'/g;
/** These read single quotes themselves. */
const READS_SINGLE_QUOTES = /(?:^|[&|(]\s*)(?:powershell|pwsh|for)(?:\.exe)?\s/i;

/** Says what cmd.exe would make of this command, and how to write it instead. Nothing, if it reads as it is meant. */
export function cmdMisreading(typed: string): string | undefined {
  const command = typed.trim();
  const onOneLine = joinLines(command);
  const mended = READS_SINGLE_QUOTES.test(onOneLine) ? onOneLine : withDoubleQuotes(onOneLine);
  const causes = [
    ...(onOneLine === command ? [] : ['drops everything after a line break']),
    ...(mended === onOneLine ? [] : ['does not take single quotes as quotes']),
  ];
  if (causes.length === 0) return undefined;
  return `Windows runs commands with cmd.exe, which ${causes.join(' and ')}. Write it like this: ${mended}`;
}

/** Lines of their own become a chain. A line break after a backslash or an operator, or within quotes, becomes a space. */
function joinLines(command: string): string {
  const lineBreaks = /\s*[\r\n]\s*/g;
  return command
    .replace(QUOTED, (quoted) => quoted.replace(lineBreaks, ' '))
    .replace(/\s*\\\r?\n\s*|(?<=[&|])\s*[\r\n]\s*/g, ' ')
    .replace(lineBreaks, ' && ');
}

/** The two kinds of quote change places, which keeps the meaning of a line of JavaScript or Python. */
function withDoubleQuotes(command: string): string {
  return command.replace(QUOTED, (quoted, inner?: string) =>
    inner === undefined ? quoted : `"${inner.replaceAll('"', "'")}"`,
  );
}
