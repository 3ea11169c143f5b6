// Between a check's run, with its whole report, and the short result that the journal keeps.
import { tallyOf } from '../../checks/report';
import type { CheckRun } from '../../checks/run-check';
import type { CheckResult, Comparison } from '../../workflow/checks';
import type { RunContext } from '../run-context';
import type { Tree } from './landing-line';

export const MOST_FAILURES = 20;

export function checkResultOf({ content }: RunContext, ran: CheckRun, comparison?: Comparison): CheckResult {
  const { command, status, error, ms, output, report } = ran;
  const { passed, failed } = report.tally ?? tallyOf(report.tests);
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  const failures = comparison?.verdict === 'worse' ? comparison.failures : [];
  return {
    command,
    status,
    error,
    ms,
    log: status === 'passes' || output === '' ? undefined : content.put(output),
    passedTests: passed || undefined,
    failing: status === 'fails' ? failed + errors.length || undefined : undefined,
    comparison: failures.length > 0 ? { verdict: 'worse', failures: failures.slice(0, MOST_FAILURES) } : comparison,
    unlistedFailures: Math.max(0, failures.length - MOST_FAILURES) || undefined,
  };
}

/** A result with its whole report, for another process to compare with. `stamp` is that of the folder that it saw. */
export function keptResultOf(run: RunContext, ran: CheckRun, stamp: string, comparison?: Comparison): CheckResult {
  return {
    ...checkResultOf(run, ran, comparison),
    kept: { report: run.content.put(JSON.stringify(ran)), tree: stamp },
  };
}

export function keptRun({ content }: RunContext, result: CheckResult | undefined): CheckRun | undefined {
  return result?.kept && (JSON.parse(content.getText(result.kept.report)) as CheckRun);
}

/** A check's run on this very tree, by this process or an earlier one. */
export async function knownRun(run: RunContext, tree: Tree, command: string): Promise<CheckRun | undefined> {
  const recent = await run.knownRuns.get(tree, command);
  if (recent) return recent;
  const { before, now } = run.workflow.checks.find((check) => check.command === command) ?? {};
  // Whatever kept it from running may have been mended since.
  const recorded = [now, before].find((result) => result?.kept?.tree === tree && result.status !== 'error');
  return keptRun(run, recorded);
}
