import path from 'node:path';
import { pathKey } from '../process/environment';
import type { CheckStatus } from '../workflow/checks';
import type { CommandRun } from '../workflow/events';
import { ProjectFiles } from './finding/project-files';
import { isJudging, onlyLints, onlyLooks, runsTests } from './programs';
import { plainOutput, readOutput, type Readings, type Tool } from './read-output';
import { combined, hasFailures, merged, withTexts, type Reading, type Report } from './report';
import { withFullReport } from './reporting/flags';
import { readJavaReports } from './reporting/java-reports';
import { ReportFolder } from './reporting/report-folder';
import { scriptsIn, stepsOf } from './scripts';

type Ending = Pick<CommandRun, 'exitCode' | 'error' | 'ms'>;

export interface Execution {
  env: NodeJS.ProcessEnv;
  /** A folder outside the project that the command must be able to write to. */
  writable: string;
  onOutput: (chunk: Buffer) => void;
}

/** Where a check runs. */
export interface CheckSite {
  /** The project's files, as Baton reads them. */
  path: string;
  /** The same folder, as a command sees it. */
  seenAt: string;
  /** Where what a command wrote to a path of the project can be read. */
  fileOf: (path: string) => string;
  env: NodeJS.ProcessEnv;
  /** A folder of Baton's own, for the tools' reports. */
  reports: string;
  execute(command: string, execution: Execution): Promise<Ending>;
}

/** A command that failed without naming a test or a line. */
export interface Unexplained {
  command: string;
  output: string;
}

export interface CheckRun extends Ending {
  command: string;
  status: Exclude<CheckStatus, 'pending'>;
  /** All that it printed, with paths from the project's root. */
  output: string;
  report: Report;
  unexplained: Unexplained[];
  /** A build tool has left out work that it had done before, so a test that is not named may well pass. */
  isFromCache: boolean;
  /** False if it is known only to check types or lint. */
  mayRunTests: boolean;
}

/** Past this, the rest of a command's output is not read. */
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;
const CACHE_SIGNS =
  /^> Task \S*[tT]est (UP-TO-DATE|FROM-CACHE)$|cache hit, suppressing|Ran \d+ scripts? and skipped [1-9]|^make.*(is up to date|Nothing to be done)/m;
/** A step such as `cd` or `export`, on which later steps depend, so that they cannot be run by themselves. */
const CHANGES_THE_SHELL = /^(cd|pushd|export|set|source|\.|test|\[|if|for)\s|^\w+=\S*$|\|\||;|^\(/;

/** Runs one check and reads what its tools report. */
export async function runCheck(command: string, site: CheckSite): Promise<CheckRun> {
  const steps = stepsOf(command, scriptsIn(new ProjectFiles(site.path).read('package.json')));
  const whole = { ...(await runAndRead(command, site, site.env)), mayRunTests: !steps.every(onlyLints) };
  if (whole.exitCode === 0 || whole.exitCode === null) return whole;

  // In `eslint . && mocha`, an old lint error, or the lack of ESLint, would hide every test.
  const programs = path.join(site.seenAt, 'node_modules', '.bin');
  const pathName = pathKey(site.env);
  const env = { ...site.env, [pathName]: `${programs}${path.delimiter}${site.env[pathName]}` };
  for (const step of stepsLeftOut(steps, whole.report)) {
    const part = await runAndRead(step, site, env);
    whole.report = merged(whole.report, part.report);
    whole.unexplained.push(...part.unexplained);
    whole.ms += part.ms;
  }
  // If the first step could not run but the tests did, there is still a result to compare.
  return whole.report.tally ? { ...whole, status: 'fails', error: undefined } : whole;
}

/** The test, type and lint steps that a failed chain may not have reached. */
function stepsLeftOut(steps: string[], report: Report): string[] {
  if (steps.some((step) => CHANGES_THE_SHELL.test(step))) return [];
  const lastKnownToRun = report.tally ? Math.max(0, steps.findIndex(runsTests)) : 0;
  return steps.slice(lastKnownToRun + 1).filter((step) => isJudging(step) && onlyLooks([step]));
}

async function runAndRead(
  command: string,
  site: CheckSite,
  env: NodeJS.ProcessEnv,
): Promise<Omit<CheckRun, 'mayRunTests'>> {
  const folder = new ReportFolder(site.reports);
  try {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const onOutput = (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MOST_OUTPUT_BYTES) chunks.push(chunk);
    };
    const startedAt = Date.now();
    const execution = { env: folder.asking(env), writable: folder.path, onOutput };
    const { exitCode, error, ms } = await site.execute(withFullReport(command), execution);
    const printed = Buffer.concat(chunks).toString();
    const plain = plainOutput(printed);

    const fromFiles = { ...folder.read(), ...readJavaReports({ ...site, root: site.path, output: plain, startedAt }) };
    const relative = (text: string) => withoutRoot(text, site.seenAt);
    const report = withTexts(reportOf(fromFiles, readOutput(printed)), relative);
    const output = relative(plain);
    const status = error !== undefined ? 'error' : exitCode === 0 ? 'passes' : 'fails';
    const unexplained = status !== 'passes' && !hasFailures(report) ? [{ command, output }] : [];
    return { command, status, exitCode, error, ms, output, report, unexplained, isFromCache: CACHE_SIGNS.test(plain) };
  } finally {
    folder.remove();
  }
}

/** A tool's report file names every test, and takes the place of what it printed. */
function reportOf(fromFiles: Readings, printed: Readings): Report {
  const readings = Object.entries(printed).map(([tool, reading]): Reading => {
    const report = fromFiles[tool as Tool];
    if (!report) return reading;
    // No report file says that the code did not compile.
    return report.unloaded?.length ? report : { ...report, unloaded: reading.unloaded };
  });
  return combined(readings);
}

/** Two runs may be in different lanes, and must name the same file alike. */
function withoutRoot(text: string, root: string): string {
  const forward = root.replaceAll('\\', '/');
  return text.replaceAll(`file://${forward}/`, '').replaceAll(`${forward}/`, '').replaceAll(`${root}\\`, '');
}
