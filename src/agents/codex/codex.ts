// `codex exec --json`, always inside Codex's own sandbox.
import '../../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { workFolderOf } from '../../process/follow';
import { signalBehind } from '../../process/shell';
import type { Usage } from '../../workflow/events';
import { mayRunCommands } from '../common/allowed-commands';
import { startupFault } from '../common/faults';
import { inspectProgram, prepareProgram } from '../common/installed';
import {
  commandLine,
  lastOutputAt,
  nonBlankLines,
  readEvents,
  readFirstEvents,
  shortPath,
  TRANSCRIPT_BYTES,
} from '../common/logs';
import { processAdapter } from '../common/process-host';
import { SANDBOX_NOTE, toolVariables } from '../common/sandboxed-tools';
import type { Fault } from '../host';
import { codexAgentFile } from './agent-file';
import { codexBubblewraps } from './bubblewrap';
import { codexFault } from './faults';
import { configArgs, FIXED_SETTINGS, inspectCodex, permissionArgs } from './setup';

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    id: z.string(),
    command: z.string(),
    exit_code: z.number().nullish(),
  }),
  z.object({
    type: z.literal('file_change'),
    status: z.string(),
    changes: z.array(z.object({ path: z.string(), kind: z.string() })),
  }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

const usageSchema = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number().default(0),
  output_tokens: z.number(),
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('turn.started') }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: usageSchema.optional().catch(undefined),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

export const codex = processAdapter({
  inspect: (_, options) => inspectProgram('codex', options, inspectCodex),

  agentFile: { extension: '.toml', text: codexAgentFile },

  bubblewraps: codexBubblewraps,

  prepare(request) {
    const { program, report, env, temp } = prepareProgram(request);
    const schemaFile = path.join(request.folder, 'result-schema.json');
    fs.writeFileSync(schemaFile, JSON.stringify(request.resultSchema));
    const settings = [
      ...FIXED_SETTINGS,
      `web_search=${request.webSearch ? 'live' : 'disabled'}`,
      ...(request.effort ? [`model_reasoning_effort=${request.effort}`] : []),
    ];
    const network = request.network ? 'open' : report.privateLoopback ? 'loopback' : 'closed';
    const args = [
      // Without `-C`, a conversation goes on in the folder where it began.
      request.continues ? ['exec', '-C', '.', 'resume'] : 'exec',
      // An `allow` in the user's rules would run its command outside the sandbox.
      ['--json', '--skip-git-repo-check', '--ignore-rules', '--output-schema', schemaFile],
      report.args ?? [],
      configArgs(settings),
      permissionArgs(request.access === 'write', network),
      request.model ? [`--model=${request.model}`] : [],
      request.continues?.id ?? [],
      '-',
    ].flat();
    const commandsEnv = { ...env, ...toolVariables(temp, env) };
    const note = network !== 'open' && mayRunCommands(request) ? SANDBOX_NOTE : undefined;
    return { invocation: { program, args }, env: commandsEnv, conversation: request.continues?.id, note };
  },

  transcript(folder, exitCode) {
    const events = readEvents(folder, TRANSCRIPT_BYTES, eventSchema);
    const items = events.flatMap((event) =>
      event.type === 'item.completed' || event.type === 'item.started' ? event.item : [],
    );
    const said = {
      message: items.findLast((item) => item.type === 'agent_message')?.text ?? '',
      answered: items.some((item) => item.type !== 'error'),
      conversation: readFirstEvents(folder, eventSchema).find((event) => event.type === 'thread.started')?.thread_id,
      usage: {},
    };
    const last = events.findLast((event) => event.type === 'turn.completed' || event.type === 'turn.failed');
    if (last?.type === 'turn.failed')
      return { ...said, finished: true, fault: codexFault(last.error.message, lastOutputAt(folder)) };
    if (last) return { ...said, finished: true, usage: last.usage ? usageOf(last.usage) : {} };
    // On SIGTERM or SIGINT it exits with 1 and no final event.
    if (events.length > 0)
      return { ...said, aborted: exitCode === 0 || exitCode === 1 || signalBehind(exitCode) !== undefined };
    return { ...said, fault: earlyFault(folder, exitCode) };
  },

  activity(folder, maxBytes) {
    const events = readEvents(folder, maxBytes, eventSchema);
    const cwd = workFolderOf(folder);
    const ended = new Set(
      events.flatMap((event) => (event.type === 'item.completed' && 'id' in event.item ? event.item.id : [])),
    );
    return events.flatMap((event) => {
      if (event.type === 'error') return `error: ${event.message}`;
      if (event.type === 'item.completed') return describe(event.item, cwd);
      return event.type === 'item.started' && 'id' in event.item && !ended.has(event.item.id)
        ? describe(event.item, cwd)
        : [];
    });
  },
});

function earlyFault(folder: string, exitCode: number | null): Fault | undefined {
  const fault = startupFault(folder, exitCode);
  return fault && /thread\/resume|no rollout found/.test(fault.message)
    ? { ...fault, kind: 'conversation_gone' }
    : fault;
}

function usageOf(usage: z.infer<typeof usageSchema>): Usage {
  return {
    inputTokens: usage.input_tokens,
    cachedTokens: usage.cached_input_tokens,
    outputTokens: usage.output_tokens,
  };
}

function describe(item: z.infer<typeof itemSchema>, cwd: string | undefined): string[] {
  if (item.type === 'agent_message') return nonBlankLines(item.text);
  if (item.type === 'error') return [`warning: ${item.message}`];
  if (item.type === 'web_search') return [`searched the web for ${item.query}`];
  if (item.type === 'command_execution') {
    return [commandLine(item.command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2'), item.exit_code)];
  }
  return item.changes.map((change) => {
    const verb = item.status === 'failed' ? 'could not edit' : change.kind === 'delete' ? 'deleted' : 'edited';
    return `${verb} ${shortPath(change.path, cwd)}`;
  });
}
