import '../workflow/zod';
import * as z from 'zod';
import { AGENT_PROGRAMS } from '../agents/catalog';
import type { Engine } from '../runner/engine';
import type { WorkflowEvent } from '../workflow/events';
import { idSchema } from '../workflow/plan-schema';
import type { Workflow } from '../workflow/state';
import type { Ask } from './approval/ask';
import { ownWorkflow, refuseIfAborted } from './refusals';

/** What an action needs besides its input. `index.ts` sees to each, the same way for every front end. */
export interface Needs<Input> {
  /** It starts, approves or changes something, so a run's own agents and proofs may not call it. */
  outsideRun?: true;
  /** What the user must have approved first. It may refuse, or find that nothing is to be approved. */
  approval?: (engine: Engine, input: Input) => Ask | undefined;
  /** Why it cannot always share its caller's process: it would hold that up, or it starts what must outlive it. */
  ownProcess?: 'blocks' | 'starts_runner';
  /** It may clear what held a run up, which then goes on: with the approved request, or with the input's unit too. */
  goOn?: 'with_request' | 'with_unit';
}

/** Something that a user can ask for. Front ends call it through `index.ts`, and build their own forms from `input`. */
export interface Action<Schema extends z.ZodObject, Output> {
  input: Schema;
  needs: Needs<z.output<Schema>>;
  perform(engine: Engine, input: z.output<Schema>): Output | Promise<Output>;
}

export function action<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  perform: (engine: Engine, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
  needs: Needs<z.output<z.ZodObject<Shape>>> = {},
): Action<z.ZodObject<Shape>, Output> {
  return { input: z.object(shape), needs, perform };
}

/** The needs of an action that only records a change, which may be what a run was waiting for. */
export const SETTLES = { outsideRun: true, goOn: 'with_request' } as const;

/** The needs of an action that changes something, and may take long since it runs commands or reads many files. */
export const SLOW_CHANGE = { outsideRun: true, ownProcess: 'blocks' } as const;

/** Text that the user has typed. */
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

type Guarded = { id: string; expect_revision?: number; mutation_id?: string };

/** Makes one atomic change to a workflow. */
export async function change(
  engine: Engine,
  { id, expect_revision, mutation_id }: Guarded,
  decide: (workflow: Workflow) => WorkflowEvent[],
): Promise<{ id: string; revision: number }> {
  ownWorkflow(engine, id);
  const { revision } = await engine.store
    .journal(id)
    .change(decide, { revision: expect_revision, mutation: mutation_id });
  return { id, revision };
}

/** A change to the plan, which an aborted workflow no longer takes. */
export function edit(engine: Engine, input: Guarded, decide: (workflow: Workflow) => WorkflowEvent[]) {
  return change(engine, input, (workflow) => {
    refuseIfAborted(workflow);
    return decide(workflow);
  });
}
