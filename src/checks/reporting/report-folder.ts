import fs from 'node:fs';
import path from 'node:path';
import { namesIn, readText } from '../../store/files';
import { orElse } from '../../workflow/errors';
import type { Readings } from '../read-output';
import { readJestJson } from '../readers/jest-json';
import { readJunit } from '../readers/junit';
import { combined, type Reading } from '../report';
import mochaListener from './mocha-listener.inline.cjs';
import preload from './preload.inline.cjs';

const READERS = { jest: readJestJson, vitest: readJestJson, mocha: readJestJson, pytest: readJunit };

/** A private folder in which one run's tools leave their reports. */
export class ReportFolder {
  readonly path: string;

  constructor(parent: string) {
    fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
    this.path = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'run-')));
    fs.writeFileSync(this.file('baton-preload.cjs'), preload);
    fs.writeFileSync(this.file('mocha-listener.cjs'), mochaListener);
  }

  /** The environment, with what asks each tool to write its report here. */
  asking(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const adding = (name: string, options: string[]) => [env[name], ...options].filter(Boolean).join(' ');
    // Both tools read double quotes, with a backslash as the escape.
    const quoted = (name: string) => JSON.stringify(this.file(name));
    return {
      ...env,
      NODE_OPTIONS: adding('NODE_OPTIONS', [`--require ${quoted('baton-preload.cjs')}`]),
      PYTEST_ADDOPTS: adding('PYTEST_ADDOPTS', [
        `--junitxml=${quoted('pytest-report.xml')}`,
        // This family of the format names each test's file.
        '-o junit_family=xunit1',
        // An old failure must not stop the run, and so hide a new one.
        '--continue-on-collection-errors --maxfail=0',
      ]),
    };
  }

  read(): Readings {
    const names = namesIn(this.path);
    const readings = Object.entries(READERS).flatMap(([tool, read]) => {
      const files = names.filter((name) => name.startsWith(`${tool}-`) && /\.(json|xml)$/.test(name));
      const reading = readReports(
        files.map((name) => this.file(name)),
        read,
      );
      return reading ? [[tool, reading] as const] : [];
    });
    return Object.fromEntries(readings);
  }

  remove(): void {
    fs.rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  private file(name: string): string {
    return path.join(this.path, name);
  }
}

/** Nothing if there is no report, or if one was cut off. The tool's output then has to do. */
export function readReports(files: string[], read: (text: string) => Reading): Reading | undefined {
  const regular = files.filter((file) => fs.lstatSync(file).isFile());
  if (regular.length === 0) return undefined;
  return orElse(() => combined(regular.map((file) => read(readText(file) ?? ''))), undefined);
}
