import { InputError } from '../workflow/errors';

/** A problem and its place. Lines and columns count from 1, and the end is the position after the last character. */
export interface Diagnostic {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  message: string;
}

/** A file that cannot become a plan. */
export class PlanError extends InputError {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`).join('\n'));
  }
}

export interface Source {
  file: string;
  text: string;
}

/** Offsets into a source's text. */
export type Span = readonly [start: number, end: number];

export interface PlacedProblem {
  span: Span;
  message: string;
}

/** Lines are counted only here, so reading a sound file never pays for them. */
export function planError({ file, text }: Source, problems: PlacedProblem[]): PlanError {
  let [line, lineStart] = [1, 0];
  const positions = new Map<number, [line: number, column: number]>();
  for (const offset of problems.flatMap(({ span }) => span).sort((a, b) => a - b)) {
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < offset; end = text.indexOf('\n', lineStart)) {
      [line, lineStart] = [line + 1, end + 1];
    }
    positions.set(offset, [line, offset - lineStart + 1]);
  }
  const diagnostics = problems
    .toSorted((a, b) => a.span[0] - b.span[0])
    .map(({ span, message }) => {
      const [[line, column] = [1, 1], [endLine, endColumn] = [1, 1]] = span.map((offset) => positions.get(offset));
      return { file, line, column, endLine, endColumn, message };
    });
  return new PlanError(diagnostics);
}

/** One problem, at the start of the file unless it has a place. */
export function errorAt(source: Source, message: string, span: Span = [0, 0]): PlanError {
  return planError(source, [{ span, message }]);
}

/** The line on which a span starts, counted from 1. */
export const lineOf = (source: Source, span: Span) => errorAt(source, '', span).diagnostics[0]?.line ?? 1;

/** The file is sound, and holds nothing that Baton takes for tasks. A planner could still make a plan from it. */
export const NO_TASKS =
  'This is not a plan that Baton can read, and it lists no tasks. To have the planner make a plan from it, use baton plan --from.';
