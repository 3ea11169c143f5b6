import type { Diagnostic, Reading } from '../report';
import { matchesOf, sectionsOf, type Groups } from './text';

const FILE = String.raw`(?<file>(?:[A-Za-z]:)?[^\s:"'(][^:"\n]{0,300}?\.\w{1,10})`;

/** Each form has the groups `file` and `message`, and may have `line`, `severity` and `rule`. */
const FORMS = [
  // tsc, plain and with --pretty
  String.raw`^${FILE}(?:\((?<line>\d+),\d+\):|:(?<prettyLine>\d+):\d+ -) (?<severity>error|warning) (?<message>TS\d+: .+)$`,
  // mypy and javac, which give no column
  String.raw`^${FILE}:(?<line>\d+): (?<severity>error|warning): (?<message>.+)$`,
  // The form of gcc, which go, go vet, flake8, pylint, standard and many others share
  String.raw`^(?:vet: | {2})?${FILE}:(?<line>\d+):\d+(?::| -) (?!(?:note|info\w*|error TS\d+|warning TS\d+):)(?:(?<severity>error|warning):? )?(?<message>.+)$`,
  // rustc and clippy
  String.raw`^(?<severity>error|warning)(?:\[(?<rule>\w+)\])?: (?<message>.+)\n +--> ${FILE}:(?<line>\d+):\d+$`,
  // ruff
  String.raw`^(?<message>(?:[A-Z]+\d+|(?!error|warning|note|help)[a-z-]+:) .+)\n +--> ${FILE}:(?<line>\d+):\d+$`,
  // oxlint
  String.raw`^ {2}(?<severity>[x×!⚠]) (?<message>.+)\n(?: {2}[|│] .*\n)* +(?:,-|╭─)\[${FILE}:(?<line>\d+):\d+\]$`,
  // biome
  String.raw`^${FILE}(?::(?<line>\d+):\d+)? (?<rule>[\w/]+) .*━\n\n {2}(?<severity>[×✖!⚠]) (?<message>.+)$`,
  // Maven's compiler
  String.raw`^\[(?<severity>ERROR|WARNING)\] ${FILE}:\[(?<line>\d+),\d+\] (?<message>.+)$`,
  // prettier, black and rustfmt, which name the files that they would change
  String.raw`^(?:\[warn\]|[Ww]ould reformat:?|Diff in) (?!Code style)${FILE}(?::\d+:| at line \d+:)?$`,
].map((form) => new RegExp(form, 'gm'));

const WARNINGS = new Set(['warning', 'WARNING', '!', '⚠']);

/** Reads what compilers, type checkers, linters and formatters complain of. */
export function readDiagnostics(text: string): Reading {
  // Maven repeats its compiler's errors at the end.
  const [once = ''] = text.split(/^\[INFO\] BUILD FAILURE$/m);
  const found = [...FORMS.flatMap((form) => matchesOf(once, form)), ...readStylish(once)];
  return { diagnostics: found.map(diagnosticOf) };
}

function diagnosticOf({
  file = '',
  line,
  prettyLine,
  severity = '',
  rule,
  message = 'is not formatted',
}: Groups): Diagnostic {
  return {
    file: file.replaceAll('\\', '/').replace(/^\.\//, ''),
    line: Number(line ?? prettyLine) || undefined,
    severity: WARNINGS.has(severity) ? 'warning' : 'error',
    message: rule ? `${message} (${rule})` : message,
  };
}

/** ESLint's default format, and those of xo and stylelint: a file's name, then a row for each problem. */
function readStylish(text: string): Groups[] {
  const row = String.raw` +(?:(?<mark>[✖⚠]) +)?(?<line>\d+):\d+ +(?:(?<severity>error|warning|✖|⚠) +)?(?<message>.+?)(?: {2,}(?<rule>[\w@/-]+))? *$`;
  const heading = new RegExp(String.raw`^ {0,2}${FILE}(?::\d+:\d+)?\n(?= +(?:[✖⚠] +)?\d+:\d+ )`, 'gm');
  return sectionsOf(text, heading, /^[✖>] /m).flatMap(({ file, body }) =>
    matchesOf(body, new RegExp(`^${row}`, 'gm')).map((problem) => ({
      ...problem,
      file,
      severity: problem.severity ?? problem.mark,
    })),
  );
}
