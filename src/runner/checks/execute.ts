import path from 'node:path';
import { withTexts } from '../../checks/report';
import { runCheck, type CheckRun, type CheckSite } from '../../checks/run-check';
import type { Workspace } from '../../lanes/workspace';
import { Excerpt } from '../../process/excerpt';
import { executor, testEnv } from '../commands/execute';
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
  const once = async () => masked(run, await runCheck(command, site));
  if (company === 'none') return run.turns.alone(once);
  const { value, crowded } = await run.turns.shared(once);
  return company === 'none_if_it_fails' && crowded && value.status === 'fails' ? run.turns.alone(once) : value;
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
