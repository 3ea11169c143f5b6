// The events of `claude --output-format stream-json` that Baton reads.
import '../../workflow/zod';
import * as z from 'zod';

const toolUseSchema = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});

const toolResultSchema = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: z.boolean().optional(),
  content: z.string().catch(''),
});

const blockSchema = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  toolUseSchema,
  toolResultSchema,
  z.object({}).transform(() => ({ type: 'other' as const })),
]);

const messageSchema = z.object({ content: z.array(blockSchema) });

/** `subtype` says `success` even when the run failed, so only `is_error` is read. */
const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: z.number(),
        outputTokens: z.number(),
        cacheReadInputTokens: z.number(),
        cacheCreationInputTokens: z.number(),
      }),
    )
    .catch({}),
});

export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant'), message: messageSchema, error: z.string().optional() }),
  z.object({ type: z.literal('user'), message: messageSchema }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({ type: z.literal('system'), subtype: z.string(), content: z.string().optional().catch(undefined) }),
  resultSchema,
]);

export type ClaudeEvent = z.infer<typeof eventSchema>;
export type Result = z.infer<typeof resultSchema>;
export type ToolUse = z.infer<typeof toolUseSchema>;
export type ToolResult = z.infer<typeof toolResultSchema>;
