import { ownWorkflow } from '../actions/refusals';
import { viewOf } from '../actions/look/observe';
import type { Engine } from '../runner/engine';
import type { WorkflowView } from '../view/workflow-view';
import { withProgress } from './progress';
import { statusText } from './render';
import type { Terminal } from './terminal';

/** How most commands end: with the workflow as it now stands. */
export async function showStatus(
  terminal: Terminal,
  id: string,
  succeeded: (view: WorkflowView) => boolean = () => true,
): Promise<void> {
  const view = await viewOf(terminal.engine, id);
  terminal.answer(view, statusText, succeeded(view));
}

/** Does work that may start agents or proofs, with progress shown and Ctrl-C as Stop. */
export async function inForeground<Result>(
  terminal: Terminal,
  id: string,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  ownWorkflow(terminal.engine, id);
  terminal.stopOnSignal();
  return withProgress(terminal.engine, id, work);
}

export const isDone = ({ units }: WorkflowView, id: string) =>
  units.some(({ unit, status }) => unit === id && status === 'done');
