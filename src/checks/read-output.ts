import { stripVTControlCharacters } from 'node:util';
import { readCargo } from './readers/cargo';
import { readDiagnostics } from './readers/diagnostics';
import { readGo, readGoEvents, withoutGoEvents } from './readers/go';
import { readGradle, readMaven } from './readers/java';
import { readAva, readBun, readJasmine, readJest, readMocha, readUvu, readVitest } from './readers/javascript';
import { readNodeSpec } from './readers/node-test';
import { readPytest, readUnittest } from './readers/python';
import { readTap } from './readers/tap';
import { combined, type Reading, type Tally, type TestResult } from './report';

/** One command may run several tools, so every reader sees all of its output, and takes what is its own. */
const READERS = {
  tap: readTap,
  node: readNodeSpec,
  mocha: readMocha,
  jest: readJest,
  vitest: readVitest,
  ava: readAva,
  bun: readBun,
  jasmine: readJasmine,
  uvu: readUvu,
  pytest: readPytest,
  unittest: readUnittest,
  go: readGo,
  cargo: readCargo,
  maven: readMaven,
  gradle: readGradle,
  diagnostics: readDiagnostics,
};

export type Tool = keyof typeof READERS;
export type Readings = Partial<Record<Tool, Reading>>;

/** No tool's result is longer, and a minified bundle in a stack trace would slow every pattern down. */
const LONG_LINE = /^(.{1000}).+$/gm;

/** A command's output as a person would read it, without colours. */
export function plainOutput(output: string): string {
  const text = stripVTControlCharacters(withoutGoEvents(output))
    .replace(/\r+\n?/g, '\n')
    .replace(LONG_LINE, '$1');
  // In a workspace, pnpm and turbo start each line with the package and the script that printed it.
  return text.replace(
    /^(?:[\w@./-]+ (?:test|lint|check|type)[\w:-]*|[\w@/-]+:(?:test|lint|check|type)[\w:-]*): /gm,
    '',
  );
}

/** What each tool has printed. */
export function readOutput(output: string): Readings {
  const text = plainOutput(output);
  const readings: Readings = Object.fromEntries(Object.entries(READERS).map(([tool, read]) => [tool, read(text)]));
  return { ...readings, go: readGoEvents(output) ?? readings.go };
}

/**
 * How many tests passed, failed and were skipped, by a command's whole output, with those that it names.
 * Nothing if no known runner has given its totals.
 */
export function testsIn(output: string): (Tally & { tests: TestResult[] }) | undefined {
  const { tally, tests } = combined(Object.values(readOutput(output)));
  return tally && { ...tally, tests };
}
