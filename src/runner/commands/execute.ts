import type { Workspace } from '../../lanes/workspace';
import { runCommand } from '../../process/command';
import { Refusal } from '../../workflow/errors';
import type { RecordedRun } from '../../workflow/events';
import type { RunContext } from '../run-context';

export type Execute = (command: string) => Promise<RecordedRun>;

/** The one place where approved commands run, in a lane or the real folder. Their output is kept masked. */
export function executor(run: RunContext, workspace: Workspace): Execute {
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
    // A command that Stop has ended gives no verdict.
    run.throwIfStopped();
    if (output === '' && ran.error === undefined) return ran;
    const { mask } = run;
    return {
      ...ran,
      error: ran.error && mask(ran.error),
      log: output === '' ? undefined : run.content.put(mask(output)),
    };
  };
}
