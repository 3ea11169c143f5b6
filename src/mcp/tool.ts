import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import '../workflow/zod';
import * as z from 'zod';
import type { Engine } from '../runner/engine';
import { InputError } from '../workflow/errors';

/** One thing that an agent may ask for, over MCP or from the skill's script. */
export interface Tool {
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodObject;
  /** Checks the input, and answers in text. */
  call(engine: Engine, input: unknown): Promise<string>;
}

export function tool<Shape extends z.ZodRawShape>(
  about: Pick<Tool, 'title' | 'description' | 'annotations'>,
  shape: Shape,
  perform: (engine: Engine, input: z.output<z.ZodObject<Shape>>) => Promise<object | string>,
): Tool {
  // An option that only the user has must be refused, not dropped as if it had been taken.
  const input = z.strictObject(shape);
  return {
    ...about,
    input,
    async call(engine, given) {
      const { data, error } = input.safeParse(given);
      if (error) throw new InputError(z.prettifyError(error));
      const answer = await perform(engine, data);
      return typeof answer === 'string' ? answer : JSON.stringify(answer);
    },
  };
}

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

/** Changes only Baton's own record. */
export const RECORDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** Starts commands or agents that the user has approved, and that may do whatever the user can. */
export const RUNS: ToolAnnotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
