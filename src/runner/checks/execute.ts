import path from 'node:path';
import { hasFailures, withTexts } from '../../checks/report';
import { runCheck, type CheckRun, type CheckSite } from '../../checks/run-check';
import type { Workspace } from '../../lanes/workspace';
import { Excerpt } from '../../process/excerpt';
import { executor, testEnv } from '../commands/execute';
import { missingIn } from '../commands/missing-program';
import type { RunContext } from '../run-context';

interface Options {
  timeoutMs?: number;
  /** Tests may share ports and temporary files, so a run that decides something is made with no other beside it. */
  company?: 'any' | 'none' | 'none_if_it_fails';
}

/** Runs one of the approved checks. What it gives is masked, and its output cut down. */
export async function runCheckIn(
  run: RunContext,
  workspace: Workspace,
  command: string,
  options: Options = {},
): Promise<CheckRun> {
  const { timeoutMs, company = 'any' } = options;
  const site: CheckSite = {
    path: workspace.path,
    seenAt: workspace.seenAt,
    fileOf: (file) => workspace.fileOf(file),
    env: testEnv(run, workspace),
    reports: path.join(run.engine.store.dataFolder(run.id), 'reports'),
    execute: (runAs, { env, writable, onOutput }) =>
      executor(run, workspace, { runAs, env, writable: [writable], onOutput, timeoutMs })(command),
  };
  const once = async () => masked(run, namingWhatIsMissing(await runCheck(command, site)));
  if (company === 'none') return run.turns.alone(once);
  const { value, crowded } = await run.turns.shared(once);
  return company === 'none_if_it_fails' && crowded && value.status === 'fails' ? run.turns.alone(once) : value;
}

/** A tool that is not installed says nothing about the project, whatever its launcher's exit code. */
function namingWhatIsMissing(ran: CheckRun): CheckRun {
  const hasReported = ran.report.tally !== undefined || hasFailures(ran.report);
  const missing = hasReported ? undefined : missingIn(ran, ran.output);
  if (missing === undefined) return ran;
  return { ...ran, status: 'error', error: `${missing} is missing; install it, or change the checks` };
}

function masked({ mask }: RunContext, ran: CheckRun): CheckRun {
  const shortened = (output: string) => {
    const excerpt = new Excerpt();
    excerpt.add(Buffer.from(output));
    return mask(excerpt.text());
  };
  return {
    ...ran,
    output: shortened(ran.output),
    report: withTexts(ran.report, mask),
    unexplained: ran.unexplained.map(({ command, output }) => ({ command, output: shortened(output) })),
  };
}
