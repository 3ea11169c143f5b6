import fs from 'node:fs';
import path from 'node:path';
import { isFolder, namesIn } from '../../store/files';
import { ProjectFiles } from '../finding/project-files';
import type { Readings } from '../read-output';
import { readJunit } from '../readers/junit';
import { readReports } from './report-folder';

const BUILDS = [
  { tool: 'maven', sign: /\bBUILD (SUCCESS|FAILURE)\b/, reports: 'target/surefire-reports' },
  { tool: 'gradle', sign: /^BUILD (SUCCESSFUL|FAILED) in /m, reports: 'build/test-results/test' },
];

const MODULE_DEPTH = 4;
/** Some file systems keep times to the second, or to two. */
const CLOCK_SLACK_MS = 2000;

interface Build {
  root: string;
  /** Where what the build wrote to a path of the project can be read. */
  fileOf: (path: string) => string;
  output: string;
  startedAt: number;
}

/** The JUnit reports that Maven or Gradle wrote during a build, each in its module's own folder. */
export function readJavaReports({ root, fileOf, output, startedAt }: Build): Readings {
  const readings = BUILDS.filter(({ sign }) => sign.test(output)).map(({ tool, reports }) => {
    const modules = new ProjectFiles(root)
      .folders(MODULE_DEPTH)
      .filter((name) => isFolder(path.join(root, name, 'src')));
    const files = modules
      .map((name) => fileOf(path.posix.join(name, reports)))
      .flatMap((folder) => namesIn(folder).map((name) => path.join(folder, name)))
      .filter((file) => /^TEST-.*\.xml$/.test(path.basename(file)))
      .filter((file) => fs.lstatSync(file).mtimeMs >= startedAt - CLOCK_SLACK_MS);
    return [tool, readReports(files, readJunit)] as const;
  });
  return Object.fromEntries(readings);
}
