import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ContentStore } from '../store/content';
import { kindOfFile, type FileKind } from '../workflow/file-kinds';
import type { FileChange, Patch } from '../workflow/patch';
import { hunkProbes, type Intent } from './hunk-probes';
import { isOtherProgram } from './languages';
import { isGenerated, isShowcase } from './left-alone';
import type { ProbeGroup } from './probe';
import { isInlineTest, linesOf, fileTextOf, sourceOf, type FileText, type Line, type Source } from './source';
import type { Span } from './syntax/node';
import { syntaxProbes } from './syntax-probes';
import { silences, strengthOf, weakened, type TestStrength } from './test-strength';

/** What a patch does to one file. A change of comments or layout changes neither code nor tests. */
export interface FileAnalysis {
  change: FileChange;
  kind: FileKind;
  changesCode: boolean;
  changesTests: boolean;
  /** Set for a file of code in a language whose tests may lie among the code. */
  layout?: { before: Layout; after: Layout };
  strength: { before: TestStrength; after: TestStrength };
  probes: ProbeGroup[];
}

export interface Layout {
  inlineTests: Span[];
  moduleDeclarations: Span[];
}

export interface PatchAnalysis {
  files: FileAnalysis[];
  /** The most that it changes, in this order. */
  changes: 'code' | 'tests' | 'manifests' | 'documentation' | 'comments';
  /** The files whose tests check less than they did, or skip more. */
  weakenedTests: string[];
  /** Whether it skips tests that ran, or takes from the tests and adds nothing. */
  silencesTests: boolean;
}

export interface AnalysisOptions {
  content: ContentStore;
  /** The folder of the parsers' files, which is that of Baton's bundles. */
  wasmFolder: string;
  intent?: Intent;
}

export async function analysePatch(patch: Patch, options: AnalysisOptions): Promise<PatchAnalysis> {
  const files: FileAnalysis[] = [];
  for (const change of patch) {
    files.push(await analyseFile(change, options));
    // Parsing blocks, and a runner must still hear Stop during a patch of thousands of files.
    await nextTurn();
  }
  if (files.some(({ change, probes }) => probes.length > 0 && !isShowcase(change.path))) {
    for (const file of files) if (isShowcase(file.change.path)) file.probes = [];
  }
  const tests = files.filter((file) => file.changesTests).map((file) => ({ path: file.change.path, ...file.strength }));
  return { files, changes: mostChanged(files), weakenedTests: weakened(tests), silencesTests: silences(tests) };
}

function mostChanged(files: FileAnalysis[]): PatchAnalysis['changes'] {
  if (files.some((file) => file.changesCode && file.kind === 'code')) return 'code';
  if (files.some((file) => file.changesTests)) return 'tests';
  if (files.some((file) => file.changesCode && file.kind === 'manifest')) return 'manifests';
  return files.some((file) => file.kind === 'documentation') ? 'documentation' : 'comments';
}

async function analyseFile(change: FileChange, options: AnalysisOptions): Promise<FileAnalysis> {
  const { path } = change;
  const named = kindOfFile(path);
  const [oldText, newText] = [change.before, change.after].map((state) => fileTextOf(state, options.content));
  if (named === 'documentation' || !oldText || !newText) return analyseUnread(change, named);

  const read = (text: FileText) => sourceOf(path, text, options.wasmFolder);
  const [before, after] = [await read(oldText), await read(newText)];
  const kind = isTestSuite(change.before ? before : after) ? 'tests' : named;
  const codeOf = (source: Source) =>
    kind === 'tests' ? [] : linesOf(path, source, (node) => isInlineTest(source, node));
  const testsOf = (source: Source) =>
    kind === 'tests' ? linesOf(path, source) : linesOf(path, source, isBesideTests(source)).filter(isParsed);
  const [oldTests, newTests] = [testsOf(before), testsOf(after)];
  const changesCode = differ(codeOf(before), codeOf(after)) || (kind !== 'tests' && changesFileItself(change, after));

  return {
    change,
    kind,
    changesCode,
    changesTests: differ(oldTests, newTests) || (kind === 'tests' && changesFileItself(change, after)),
    layout: kind === 'code' && after.syntax ? { before: layoutOf(before), after: layoutOf(after) } : undefined,
    strength: { before: strengthOf(oldTests), after: strengthOf(newTests) },
    probes: kind === 'code' && changesCode ? probesFor(path, before, after, options.intent) : [],
  };
}

/** Of a link, a binary file or documentation, only the name is known. */
function analyseUnread(change: FileChange, kind: FileKind): FileAnalysis {
  const strength = (state: FileChange['before']) => ({
    demands: kind === 'tests' && state ? [JSON.stringify(state)] : [],
    skips: 0,
  });
  return {
    change,
    kind,
    changesCode: kind === 'code' || kind === 'manifest',
    changesTests: kind === 'tests',
    strength: { before: strength(change.before), after: strength(change.after) },
    probes: [],
  };
}

const isTestSuite = ({ syntax }: Source) => syntax?.language.isTestSuite?.(syntax.root) ?? false;

const isParsed = (line: Line) => line.tokens.length > 0;

const isBesideTests = (source: Source) => (node: Span) =>
  !source.inlineTests.some((span) => span.start < node.end && node.start < span.end);

/** Where lines break does not matter in a parsed file. Python's indentation is part of a line's content. */
function differ(before: Line[], after: Line[]): boolean {
  const join = (lines: Line[]) => lines.map((line) => line.content + (isParsed(line) ? ' ' : '\n')).join('');
  return join(before) !== join(after);
}

/** A new mode matters, and so does an empty file that comes or goes, as `__init__.py` does. */
function changesFileItself({ before, after }: FileChange, { text }: Source): boolean {
  if (before?.kind === 'file' && after?.kind === 'file') return before.mode !== after.mode;
  return text === '';
}

function layoutOf({ inlineTests, syntax }: Source): Layout {
  const declarations = syntax?.language.moduleDeclarations?.(syntax.root) ?? [];
  return { inlineTests, moduleDeclarations: declarations.map(({ start, end }) => ({ start, end })) };
}

function probesFor(path: string, before: Source, after: Source, intent: Intent = 'changes_behaviour'): ProbeGroup[] {
  if (isGenerated(path, after.text)) return [];
  if (after.syntax) return syntaxProbes(path, before, after, after.syntax.language);
  return isOtherProgram(path) ? hunkProbes(path, before, after, intent) : [];
}
