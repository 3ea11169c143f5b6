// Plan Task ends in Plan Review. If the window is reloaded first, that command is gone, and the plan arrives unseen.
import type * as vscode from 'vscode';
import type { Workflow } from '../workflow/state';
import { count } from '../workflow/words';
import { tell } from './commands/ask';
import { settings } from './engine';
import type { Workflows } from './model/workflows';

const PLANNING = 'workflowsBeingPlanned';

/** Tells of each plan that was being made when this window was last open, once it is there. */
export function announceLatePlans(workflows: Workflows, memory: vscode.Memento): vscode.Disposable {
  const awaited = new Set(memory.get<string[]>(PLANNING));
  return workflows.onDidChange((id) => {
    const workflow = workflows.find(id);
    const isPlanning = workflow !== undefined && workflow.busy && !workflow.state.approval;
    const noted = memory.get<string[]>(PLANNING, []);
    if (isPlanning) {
      if (!noted.includes(id) && workflows.here().includes(workflow)) void memory.update(PLANNING, [...noted, id]);
      return;
    }
    if (noted.includes(id)) void memory.update(PLANNING, noted.toSpliced(noted.indexOf(id), 1));
    if (awaited.delete(id) && workflow && !workflow.state.approval) announce(workflow.state);
  });
}

function announce({ id, plan, units }: Workflow): void {
  if (!settings().get('notifications')) return;
  if (units.size === 0)
    return tell('info', `Planning "${plan.title}" has ended.`, { Show: ['baton.showGraph', { id }] });
  tell('info', `The plan "${plan.title}" is ready, with ${count(units.size, 'unit')}.`, {
    'Review and Approve': ['baton.approve', { id }],
  });
}
