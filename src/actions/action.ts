import '../workflow/zod';
import * as z from 'zod';
import { AGENT_PROGRAMS } from '../agents/catalog';
import type { Engine } from '../runner/engine';
import { InputError } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import { idSchema } from '../workflow/plan-schema';
import type { Workflow } from '../workflow/state';
import { ownWorkflow } from './refusals';

/** Something that a user can ask for. Calling it checks the input; front ends build their own forms from `input`. */
export interface Action<Input extends z.ZodObject, Output> {
  (engine: Engine, input: z.input<Input>): Promise<Output>;
  input: Input;
}

export function action<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  perform: (engine: Engine, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Action<z.ZodObject<Shape>, Output> {
  const input = z.object(shape);
  const call = async (engine: Engine, given: unknown) => {
    const { data, error } = input.safeParse(given);
    if (error)
      throw new InputError(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
    return perform(engine, data);
  };
  return Object.assign(call, { input });
}

export const words = z.string().trim().min(1, 'must not be empty').max(100_000);

export const onWorkflow = { id: z.string().describe("The workflow's id") };
export const onUnit = { ...onWorkflow, unit: idSchema.describe("The unit's id") };

/** For an action that changes a workflow. */
export const guards = {
  expect_revision: z.int().optional().describe('Refuse the change unless the workflow is still at this revision'),
  mutation_id: z.string().max(200).optional().describe('A change with an id seen before is not applied again'),
};

/** For an action that calls an agent. */
export const agentOptions = {
  agent: z.enum(AGENT_PROGRAMS).optional(),
  agent_command: words.optional(),
  /** Return at once, and leave the work to a detached runner. */
  background: z.boolean().optional(),
};

/** Makes one atomic change to a workflow. */
export async function change(
  engine: Engine,
  { id, expect_revision, mutation_id }: { id: string; expect_revision?: number; mutation_id?: string },
  decide: (workflow: Workflow) => WorkflowEvent[],
): Promise<{ id: string; revision: number }> {
  ownWorkflow(engine, id);
  const { revision } = await engine.store
    .journal(id)
    .change(decide, { revision: expect_revision, mutation: mutation_id });
  return { id, revision };
}
