import os from 'node:os';
import { plainOutput } from '../../checks/read-output';
import type { CommandAccess } from '../../lanes/sandbox/access';
import type { Workspace } from '../../lanes/workspace';
import { runCommand, type CommandOptions } from '../../process/command';
import { Refusal } from '../../workflow/errors';
import type { CommandRun, RecordedRun } from '../../workflow/events';
import { worksInPlace } from '../../workflow/state';
import type { RunContext } from '../run-context';

export type Execute = (command: string) => Promise<RecordedRun>;

/** `network` opens it even if the approval does not. `timeoutMs` shortens the plan's limit. */
export type ExecuteOptions = Partial<Omit<CommandAccess, 'for'> & Pick<CommandOptions, 'timeoutMs' | 'onOutput'>> & {
  /** The same command, with flags that only make its runner report more. */
  runAs?: string;
  /** In place of the workspace's own environment, which it should add to. */
  env?: NodeJS.ProcessEnv;
};

/** Test runners use several cores each, and time out when starved. */
const DEFAULT_MAX_COMMANDS = Math.max(4, Math.floor(os.availableParallelism() / 2));

/** The one place where approved commands run, in a lane or the real folder. Their output is kept masked. */
export function executor(run: RunContext, workspace: Workspace, options: ExecuteOptions = {}): Execute {
  return async (command) => {
    if (!run.workflow.approval?.commands.has(command))
      throw new Refusal(`This command has not been approved: ${command}`);
    const { runAs = command, ...rest } = options;
    const { output: printed, ...ran } = await run.commandSlots.use(
      run.settings.max_commands ?? DEFAULT_MAX_COMMANDS,
      async () => {
        let outcome = await runOnce(run, workspace, runAs, rest);
        while (outcome.exitCode !== 0 && (await workspace.copyBusyFolders(outcome.output, run.signal))) {
          outcome = await runOnce(run, workspace, runAs, rest);
        }
        return { ...outcome, command };
      },
    );
    // A command that Stop has ended gives no verdict.
    run.throwIfStopped();
    const output = runAs === command ? printed : plainOutput(printed);
    if (output === '' && ran.error === undefined) return ran;
    const { mask } = run;
    return {
      ...ran,
      error: ran.error && mask(ran.error),
      log: output === '' ? undefined : run.content.put(mask(output)),
    };
  };
}

/** A setup installs things, so it may reach the network. */
export function runSetup(run: RunContext, workspace: Workspace, command: string): Promise<RecordedRun> {
  return executor(run, workspace, { network: true, env: workspace.env(run.env) })(command);
}

/** Test runners watch for changes unless `CI` is set. A setup goes without: it keeps installers from updating a lock file. */
export const testEnv = (run: RunContext, workspace: Workspace) =>
  workspace.env({ ...run.env, CI: run.env.CI || 'true' });

async function runOnce(
  run: RunContext,
  workspace: Workspace,
  command: string,
  options: ExecuteOptions,
): Promise<CommandRun> {
  const { workflow } = run;
  const { network, writable = [], alongside, env = testEnv(run, workspace), timeoutMs = Infinity, ...rest } = options;
  const access: CommandAccess = {
    for: 'command',
    // Work in place has the network, so the lanes that it is compared with need it too.
    network: network === true || workflow.approval?.request.options.network === true || worksInPlace(workflow),
    writable: [...run.settings.sandbox_writable, ...writable],
    alongside,
  };
  return runCommand(command, {
    ...rest,
    cwd: workspace.path,
    env,
    wrapper: await workspace.wrapper(access, env),
    timeoutMs: Math.min(timeoutMs, workflow.plan.limits.proof_s * 1000),
    tag: run.engine.store.processTag(run.id, run.commandOwner),
    signal: run.signal,
  });
}
