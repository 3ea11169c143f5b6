// Tells from a command's output that code did not compile or load, in the words of the tools themselves.
import { stripVTControlCharacters } from 'node:util';

const SIGNS = [
  // Compilers and type checkers
  /\berror TS\d+|\bTSError\b/g,
  /^error: could not compile /gm,
  /\[(build|setup) failed\]|^# \S+.*\r?\n\S+\.go:\d+:\d+: /gm,
  /^\S+:\d+(:\d+)?: (fatal )?error: (?!.*XCT)/gm,
  /COMPILATION ERROR|Compilation (failed|error)|\berror (C|CS|FS|LNK)\d+|undefined reference to|CompileError/g,
  // Interpreters
  /\((SyntaxError|LoadError)\)|An error occurred while loading|Parse error: |: [Ss]yntax error/g,
  // A module that throws while it is imported
  /Object\.<anonymous> \(.*\)\r?\n(.*(Module|Object)\..*\r?\n){1,6}(.*(wrapModuleLoad|TracingChannel).*\r?\n)*.*Module\.require /g,
  /Test suite failed to run|Failed Suites \d|Exception during run/g,
  /in <module>\r?\n\s+(from|import) |ERROR collecting |Failed to import test module|ImportError while loading conftest/g,
  /ExceptionInInitializerError|^\S+\.init(\.\d+)?\(\)\r?$/gm,
];

/** Node names no importer in the stack of an ES module, so this is a sign only for a file that the proof imports. */
const ES_MODULE_TOP = /(file:\/\/\S+):\d+:\d+\r?\n.*ModuleJob\.run/g;

function signsIn(output: string, isImported: (url: string) => boolean): number[] {
  const text = stripVTControlCharacters(output);
  const modules = Array.from(text.matchAll(ES_MODULE_TOP)).filter(([, url]) => isImported(url ?? ''));
  return [...SIGNS.map((sign) => text.match(sign)?.length ?? 0), modules.length];
}

/**
 * Whether the output of a probe shows a failure to compile or load. A test may print such words on purpose, so they
 * count only beyond those in the `usual` output. `imported` are the files of code that the proof does not start itself.
 */
export function failsToLoad(output: string, usual: string, imported: string[]): boolean {
  const isImported = (url: string) => imported.some((path) => url.endsWith(`/${encodeURI(path)}`));
  const expected = signsIn(usual, isImported);
  return signsIn(output, isImported).some((found, at) => found > (expected[at] ?? 0));
}
