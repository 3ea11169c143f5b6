import { testsIn } from '../../checks/read-output';
import { withFullReport } from '../../checks/reporting/flags';
import type { Workspace } from '../../lanes/workspace';
import type { ProofRun, RecordedRun } from '../../workflow/events';
import type { Proof, UnitSpec } from '../../workflow/plan';
import type { RunContext } from '../run-context';
import { executor, runSetup, type Execute, type ExecuteOptions } from './execute';

/** The totals of a longer output are not read, since part of them would mislead. */
const MOST_OUTPUT_BYTES = 16 << 20;

/** Runs a proof's commands, and notes how many tests their runners report. */
export function proofExecutor(run: RunContext, workspace: Workspace, options: ExecuteOptions = {}): Execute {
  return async (command) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const onOutput = (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MOST_OUTPUT_BYTES) chunks.push(chunk);
    };
    // Unless it is asked for more, Go prints "ok" even when it has skipped every test.
    const runAs = /\bgo test\b/.test(command) ? withFullReport(command) : command;
    const ran = await executor(run, workspace, { ...options, onOutput, runAs })(command);
    const tests = bytes > 0 && bytes <= MOST_OUTPUT_BYTES && testsIn(Buffer.concat(chunks).toString());
    return tests ? { ...ran, tests: { passed: tests.passed, failed: tests.failed, skipped: tests.skipped } } : ran;
  };
}

/**
 * A proof holds when `positive` exits 0 and does not report that no test passed, and `negative`, if given, runs and
 * exits non-zero.
 */
export async function checkProof(proof: Proof | undefined, execute: Execute): Promise<ProofRun> {
  if (!proof?.positive) return { verdict: 'holds' };
  const positive = await execute(proof.positive);
  if (positive.error !== undefined) return { verdict: 'error', positive };
  if (positive.exitCode !== 0 || positive.tests?.passed === 0) return { verdict: 'fails', positive };
  if (proof.negative === undefined) return { verdict: 'holds', positive };

  const negative = await execute(proof.negative);
  if (negative.error !== undefined) return { verdict: 'error', positive, negative };
  return { verdict: negative.exitCode === 0 ? 'fails' : 'holds', positive, negative };
}

/** A proof that failed while others ran is tried once more alone: before the work too, where failing is what counts. */
export async function prove(
  run: RunContext,
  proof: Proof | undefined,
  workspace: Workspace,
  options?: ExecuteOptions,
): Promise<ProofRun> {
  const check = () => checkProof(proof, proofExecutor(run, workspace, options));
  const { value, crowded } = await run.turns.shared(check);
  // Sealed lanes share no ports or files, so there the others can only have made it slow.
  const isIsolated =
    workspace.isSealed && !run.workflow.approval?.request.options.network && run.settings.sandbox_writable.length === 0;
  const mayBeTheirFault = value.verdict === 'error' || (value.verdict === 'fails' && !isIsolated);
  return crowded && mayBeTheirFault ? run.turns.alone(check) : value;
}

export const proofLimitMs = ({ workflow }: RunContext) => workflow.plan.limits.proof_s * 1000;

// A timer may fire a moment early by the clock that times the command.
const TIMER_SLACK_MS = 50;

/** The command of a proof that was ended for taking this long, if one was. */
export function timedOutIn(proof: ProofRun | undefined, limitMs: number): RecordedRun | undefined {
  const last = proof?.negative ?? proof?.positive;
  return last?.exitCode === null && last.ms >= limitMs - TIMER_SLACK_MS ? last : undefined;
}

export async function setUpAndProve(
  run: RunContext,
  spec: UnitSpec,
  workspace: Workspace,
  options?: ExecuteOptions,
): Promise<ProofRun> {
  const setup = spec.setup === undefined ? undefined : await runSetup(run, workspace, spec.setup);
  if (setup && setup.exitCode !== 0) return { verdict: 'error', setup };
  return { ...(await prove(run, spec.proof, workspace, options)), setup };
}
