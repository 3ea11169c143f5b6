// The reasons for which many actions refuse.
import { shellMisreading } from '../process/shell';
import type { Engine } from '../runner/engine';
import { lockHolder } from '../store/lock';
import { InputError, Refusal } from '../workflow/errors';
import type { Workflow } from '../workflow/state';
import { listed } from '../workflow/words';

/** A workflow that Baton may change. */
export function ownWorkflow({ catalog }: Engine, id: string): Workflow {
  const workflow = catalog.workflow(id);
  if (workflow.source === 'baton') return workflow;
  throw new Refusal(
    `${id} is an Agent Coordinator workflow, which Baton only reads. Run it to continue it as a Baton workflow.`,
  );
}

export function refuseIfAborted(workflow: Workflow): void {
  if (workflow.status === 'aborted') throw new Refusal(`Workflow ${workflow.id} was aborted.`);
}

export function requireApproval(workflow: Workflow): void {
  if (workflow.approval) return;
  throw new Refusal(
    `Workflow ${workflow.id} has not been approved. The user can do that in VS Code, or with: baton approve ${workflow.id}`,
  );
}

export function alreadyRunning({ store }: Engine, id: string): Refusal {
  return new Refusal(
    `Workflow ${id} is already running, in process ${lockHolder(store.lease(id))?.pid ?? 'unknown'}. To end that: baton stop ${id}`,
  );
}

/** Agents and proofs run with `BATON_WORKFLOW` set. */
export function refuseFromInsideRun({ env }: Engine): void {
  if (env.BATON_WORKFLOW) {
    throw new Refusal(
      `This is inside a run of Baton workflow ${env.BATON_WORKFLOW}, from which nothing can be approved, started or changed.`,
    );
  }
}

/** Refuses, before anything is approved or spent, commands whose exit code would mean nothing on this platform. */
export function refuseMisreadCommands(commands: { command: string; units: string[] }[]): void {
  const problems = commands.flatMap(({ command, units }) => {
    const misreading = shellMisreading(command);
    return misreading ? [`A command of ${listed(units)} cannot be run: ${command.trim()}\n${misreading}`] : [];
  });
  if (problems.length > 0) throw new InputError(problems.join('\n\n'));
}
