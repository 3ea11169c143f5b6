import type { Workspace } from '../../lanes/workspace';
import { runCommand } from '../../process/command';
import { Refusal } from '../../workflow/errors';
import type { ProofRun, RecordedRun } from '../../workflow/events';
import type { Proof } from '../../workflow/plan';
import { clip, oneLine } from '../../workflow/words';
import type { RunContext } from '../run-context';

export type Execute = (command: string) => Promise<RecordedRun>;

/** Runs approved commands in a lane or the real folder, and keeps their output masked. */
export function executor(run: RunContext, workspace: Pick<Workspace, 'path' | 'env'>): Execute {
  return async (command) => {
    const { plan, approval } = run.workflow;
    if (!approval?.commands.has(command)) throw new Refusal(`This command has not been approved: ${command}`);
    const { output, ...ran } = await runCommand(command, {
      cwd: workspace.path,
      env: workspace.env(run.env),
      timeoutMs: plan.limits.proof_s * 1000,
      tag: run.engine.store.processTag(run.id, run.commandOwner),
      signal: run.signal,
    });
    if (output === '' && ran.error === undefined) return ran;
    const { mask } = run;
    return {
      ...ran,
      error: ran.error && mask(ran.error),
      log: output === '' ? undefined : run.content.put(mask(output)),
    };
  };
}

/** "`npm test` exited with 1." */
export function outcomeOf({ command, exitCode, error }: RecordedRun): string {
  const ending = error === undefined ? `exited with ${exitCode}` : `gave no verdict: ${error}`;
  return `\`${clip(oneLine(command), 120)}\` ${ending.replace(/\.$/, '')}.`;
}

/** A proof holds when `positive` exits 0 and `negative`, if given, runs and exits non-zero. */
export async function checkProof(proof: Proof | undefined, execute: Execute): Promise<ProofRun> {
  if (!proof?.positive) return { verdict: 'holds' };
  const positive = await execute(proof.positive);
  if (positive.error !== undefined || positive.exitCode !== 0) {
    return {
      verdict: positive.error === undefined ? 'fails' : 'error',
      reason: `The proof ${outcomeOf(positive)}`,
      positive,
    };
  }
  const negative = proof.negative === undefined ? undefined : await execute(proof.negative);
  if (negative && (negative.error !== undefined || negative.exitCode === 0)) {
    const reason = `The negative proof ${outcomeOf(negative)}${negative.error === undefined ? ' It must fail.' : ''}`;
    return { verdict: negative.error === undefined ? 'fails' : 'error', reason, positive, negative };
  }
  return { verdict: 'holds', positive, negative };
}

/** A proof that failed while others ran is tried once more alone: before the work too, where failing is what counts. */
export async function prove(run: RunContext, proof: Proof | undefined, workspace: Workspace): Promise<ProofRun> {
  const check = () => checkProof(proof, executor(run, workspace));
  const { value, crowded } = await run.proofGate.shared(check);
  return value.verdict !== 'holds' && crowded ? run.proofGate.alone(check) : value;
}
