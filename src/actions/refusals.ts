// The reasons for which many actions refuse. Each front end may word those with a class in its own way.
import { shellMisreading } from '../process/shell';
import type { Engine } from '../runner/engine';
import { lockHolder } from '../store/lock';
import type { ApprovalView } from '../view/approval-view';
import { InputError, Refusal } from '../workflow/errors';
import type { Workflow } from '../workflow/state';
import { listed } from '../workflow/words';

export class NotBatonsWorkflow extends Refusal {
  constructor(readonly id: string) {
    super(`${id} is an Agent Coordinator workflow, which Baton only reads. Run it to continue it as a Baton workflow.`);
  }
}

/** Nobody could be asked for an approval that is needed. */
export class NotApproved extends Refusal {
  constructor(
    readonly id: string,
    /** Who was to do the work. */
    readonly workers: 'caller' | 'agents',
    readonly approved: 'nothing' | 'less',
  ) {
    super(`Nothing was run: workflow ${id} needs approval. Add --yes, or use a terminal.`);
  }
}

export class Declined extends Refusal {
  constructor(readonly answer: 'no' | 'later') {
    super('Not approved, so nothing was run.');
  }
}

export class NoUsableAgent extends Refusal {
  constructor(readonly view: ApprovalView) {
    const [other] = view.other_hosts;
    const way = other
      ? `To give the work to another host: --agent ${other}`
      : `With no agent program, use --agent-command, or work inline: baton claim ${view.id}`;
    super([...view.problems, way].join('\n'));
  }
}

/** A workflow that Baton may change. */
export function ownWorkflow({ catalog }: Engine, id: string): Workflow {
  const workflow = catalog.workflow(id);
  if (workflow.source === 'baton') return workflow;
  throw new NotBatonsWorkflow(id);
}

export function refuseIfAborted(workflow: Workflow): void {
  if (workflow.phase === 'aborted') throw new Refusal(`Workflow ${workflow.id} was aborted.`);
}

export function alreadyRunning({ store }: Engine, id: string): Refusal {
  const pid = lockHolder(store.lease(id))?.pid ?? 'unknown';
  return new Refusal(`Workflow ${id} is already running, in process ${pid}. To end that: baton stop ${id}`);
}

/** Agents and proofs run with `BATON_WORKFLOW` set. */
export function refuseFromInsideRun({ env }: Engine): void {
  if (!env.BATON_WORKFLOW) return;
  throw new Refusal(
    `This is inside a run of Baton workflow ${env.BATON_WORKFLOW}, from which nothing can be approved, started or changed.`,
  );
}

/** Refuses, before anything is approved or spent, commands whose exit code would mean nothing on this platform. */
export function refuseMisreadCommands(commands: { command: string; units: string[] }[]): void {
  const problems = commands.flatMap(({ command, units }) => {
    const misreading = shellMisreading(command);
    const what = units.length > 0 ? `A command of ${listed(units)}` : 'A check';
    return misreading ? [`${what} cannot be run: ${command.trim()}\n${misreading}`] : [];
  });
  if (problems.length > 0) throw new InputError(problems.join('\n\n'));
}
