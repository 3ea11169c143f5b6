// Which of the project's commands a workflow is checked by.
import * as z from 'zod';
import { forgetChecks, projectChecks, rememberChecks } from '../../checks/remembered';
import type { Engine } from '../../runner/engine';
import { requireFolder } from '../../runner/run-context';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { Draft } from '../../workflow/plan';
import { checksSchema } from '../../workflow/plan-schema';
import type { Workflow } from '../../workflow/state';
import { SETTLES, action, edit, guards, onWorkflow } from '../action';
import { ownWorkflow } from '../refusals';

export const checksInput = checksSchema.optional().describe("In place of the plan's checks");

/** The checks of a new workflow: the user's, else the plan's, else the project's usual ones. */
export async function checksOfNew(engine: Engine, repo: string, draft: Draft, chosen?: string[]): Promise<string[]> {
  if (!chosen) return draft.checks ?? projectChecks(engine.store, repo, engine.env);
  await remember(engine, repo, chosen);
  return chosen;
}

/** Going without checks is never remembered, or later work would land unchecked without anyone having asked. */
async function remember({ store, env }: Engine, repo: string, chosen: string[]): Promise<void> {
  if (chosen.length > 0) await rememberChecks(store, repo, env, chosen);
}

export function checksChange({ checks, open }: Workflow, commands: string[]): WorkflowEvent[] {
  if (checks.map(({ command }) => command).join('\0') === commands.join('\0')) return [];
  // Their gates would meet a command that nobody has approved yet.
  if ([...open].some(({ isJob }) => !isJob))
    throw new Refusal('Units are at work. Stop the workflow or finish them, then change its checks.');
  return [{ type: 'checks_set', commands }];
}

/** Sets a workflow's checks. With `find`, forgets the user's choice for the project and takes what Baton finds. */
export const setChecks = action(
  { ...onWorkflow, ...guards, checks: z.union([z.literal('find'), checksSchema]) },
  async (engine, input) => {
    const workflow = ownWorkflow(engine, input.id);
    requireFolder(workflow);
    const { store, env } = engine;
    if (input.checks === 'find') forgetChecks(store, workflow.repo);
    const commands = input.checks === 'find' ? await projectChecks(store, workflow.repo, env) : input.checks;
    const changed = await edit(engine, input, (latest) => checksChange(latest, commands));
    if (input.checks !== 'find') await remember(engine, workflow.repo, commands);
    return changed;
  },
  SETTLES,
);
