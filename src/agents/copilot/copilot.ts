// Copilot's command line in prompt mode, which a brief on stdin selects.
import '../../workflow/zod';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod';
import { readTail } from '../../process/excerpt';
import { workFolderOf } from '../../process/follow';
import type { Usage } from '../../workflow/events';
import { httpFault, rateLimit, startupFault } from '../common/faults';
import { inspectProgram, prepareProgram, signedOutProblem } from '../common/installed';
import {
  commandLine,
  lastOutputAt,
  nonBlankLines,
  parseJson,
  readEvents,
  shortPath,
  stderrLines,
  TRANSCRIPT_BYTES,
} from '../common/logs';
import type { Fault } from '../host';
import { processAdapter } from '../common/process-host';
import { copilotAgentFile } from './agent-file';
import { inspectCopilot, permissionArgs } from './setup';

const callSchema = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  arguments: z
    .object({ command: z.string(), path: z.string(), pattern: z.string(), query: z.string() })
    .partial()
    .catch({}),
});

const outcomeSchema = z.object({
  toolCallId: z.string(),
  shellExecution: z.object({ exitCode: z.number().nullish() }).optional(),
  fileEdits: z.array(z.object({ path: z.string(), kind: z.string() })).optional(),
  error: z.object({ message: z.string(), code: z.string().optional() }).optional(),
});

const errorSchema = z.object({ errorType: z.string(), message: z.string(), statusCode: z.number().optional() });

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant.message'), data: z.object({ content: z.string() }) }),
  z.object({ type: z.literal('tool.execution_start'), data: callSchema }),
  z.object({ type: z.literal('tool.execution_complete'), data: outcomeSchema }),
  z.object({ type: z.literal('session.error'), data: errorSchema }),
  z.object({ type: z.literal('abort') }),
  z.object({
    type: z.literal('result'),
    exitCode: z.number(),
    usage: z.object({ premiumRequests: z.number().optional() }).optional(),
  }),
]);

const usageSchema = z.object({
  totalPremiumRequestCost: z.number().optional(),
  totalNanoAiu: z.number().optional(),
  modelMetrics: z.record(
    z.string(),
    z.object({
      usage: z.object({ inputTokens: z.number(), cacheReadTokens: z.number().default(0), outputTokens: z.number() }),
    }),
  ),
});

const NANO = 1e9;

const usageFile = (folder: string) => path.join(folder, 'usage.json');

export const copilot = processAdapter({
  inspect: (_, options) => inspectProgram('copilot', options, inspectCopilot),

  agentFile: { extension: '.agent.md', text: copilotAgentFile },

  prepare(request) {
    const { program, report, env } = prepareProgram(request);
    // Either would approve tools that the rules below do not.
    delete env.COPILOT_ALLOW_ALL;
    delete env.COPILOT_ASSISTED_APPROVAL;
    const conversation = request.continues?.id ?? randomUUID();
    const args = [
      report.args ?? [],
      // Without `-C`, a conversation goes on in the folder where it began.
      request.continues
        ? [`--resume=${conversation}`, '-C', '.']
        : [`--session-id=${conversation}`, `--name=${request.name}`],
      ['--output-format=json', `--usage-output-file=${usageFile(request.folder)}`],
      ['--no-ask-user', '--no-remote-export'],
      // Web search is a tool of the built-in GitHub server, whose other tools stay unavailable.
      request.webSearch ? [] : ['--disable-builtin-mcps'],
      permissionArgs(request),
      request.model ? [`--model=${request.model}`] : [],
      request.effort ? [`--reasoning-effort=${request.effort}`] : [],
    ].flat();
    return { invocation: { program, args }, env, conversation };
  },

  transcript(folder, exitCode) {
    const events = readEvents(folder, TRANSCRIPT_BYTES, eventSchema);
    const messages = events.flatMap((event) => (event.type === 'assistant.message' ? event.data.content : []));
    const result = events.findLast((event) => event.type === 'result');
    const error = events.findLast((event) => event.type === 'session.error');
    // On SIGTERM or SIGINT it exits with 0.
    const aborted =
      events.some((event) => event.type === 'abort') || (!result && (exitCode === 0 || wasKilled(folder)));
    let fault: Fault | undefined;
    if (error && result?.exitCode !== 0) fault = faultOf(error.data, folder);
    else if (!aborted && messages.length === 0) fault = earlyFault(folder, exitCode);
    const usage = usageOf(folder, result?.usage?.premiumRequests);
    return {
      message: messages.findLast(Boolean) ?? '',
      answered: messages.length > 0,
      usage,
      finished: result && !aborted,
      aborted,
      fault,
    };
  },

  activity(folder, maxBytes) {
    const events = readEvents(folder, maxBytes, eventSchema);
    const cwd = workFolderOf(folder);
    const outcomes = new Map(
      events.flatMap((event) =>
        event.type === 'tool.execution_complete' ? [[event.data.toolCallId, event.data] as const] : [],
      ),
    );
    return events.flatMap((event) => {
      if (event.type === 'assistant.message') return nonBlankLines(event.data.content);
      if (event.type === 'session.error') return nonBlankLines(`error: ${event.data.message}`);
      if (event.type === 'abort') return 'interrupted';
      return event.type === 'tool.execution_start'
        ? describe(event.data, outcomes.get(event.data.toolCallId), cwd)
        : [];
    });
  },
});

/** The npm launcher turns a signal into exit code 1. */
function wasKilled(folder: string): boolean {
  return stderrLines(folder).some((line) => line.includes('was terminated by signal'));
}

function faultOf({ errorType, message, statusCode }: z.infer<typeof errorSchema>, folder: string): Fault {
  if (errorType === 'rate_limit' || errorType === 'quota') return rateLimit(message, lastOutputAt(folder));
  if (errorType === 'authentication') return { kind: 'signed_out', message };
  if (errorType === 'authorization' || errorType === 'policy') return { kind: 'refused', message };
  if (errorType === 'context_limit') return { kind: 'error', message };
  const fault = httpFault(statusCode, message, lastOutputAt(folder));
  // A request that failed with no status never got a whole answer.
  return fault.kind === 'error' && errorType === 'query' && !statusCode ? { kind: 'unavailable', message } : fault;
}

function earlyFault(folder: string, exitCode: number | null): Fault | undefined {
  const fault = startupFault(folder, exitCode);
  if (!fault) return undefined;
  if (/No session\b.* matched/.test(fault.message)) return { ...fault, kind: 'conversation_gone' };
  const signedOut = /No authentication information|Authentication token/.test(fault.message);
  return signedOut ? { kind: 'signed_out', message: signedOutProblem('copilot') } : fault;
}

/** Tokens and credits are not in the events. */
function usageOf(folder: string, reportedRequests: number | undefined): Usage {
  const file = parseJson(readTail(usageFile(folder), TRANSCRIPT_BYTES).text, usageSchema);
  const models = Object.values(file?.modelMetrics ?? {}).map(({ usage }) => usage);
  const total = (figure: keyof (typeof models)[number]) => models.reduce((sum, model) => sum + model[figure], 0);
  const premiumRequests = file?.totalPremiumRequestCost ?? reportedRequests;
  // A plan is billed in one of the two, and reports 0 of the other.
  return {
    ...(models.length > 0 && {
      inputTokens: total('inputTokens'),
      cachedTokens: total('cacheReadTokens'),
      outputTokens: total('outputTokens'),
    }),
    ...(premiumRequests ? { premiumRequests } : {}),
    ...(file?.totalNanoAiu ? { credits: file.totalNanoAiu / NANO } : {}),
  };
}

function describe(
  call: z.infer<typeof callSchema>,
  outcome: z.infer<typeof outcomeSchema> | undefined,
  cwd?: string,
): string[] {
  const { command, path: file, pattern, query } = call.arguments;
  const { error, fileEdits = [], shellExecution } = outcome ?? {};
  const edits = fileEdits.map(
    (edit) => `${edit.kind === 'delete' ? 'deleted' : 'edited'} ${shortPath(edit.path, cwd)}`,
  );
  if (edits.length > 0 && !error) return edits;
  const line = command
    ? commandLine(command, shellExecution?.exitCode)
    : `${call.toolName} ${pattern ?? query ?? shortPath(file ?? '', cwd)}`.trim();
  return [...edits, error ? `${line} (${error.code === 'denied' ? 'denied' : error.message})` : line];
}
