// `codex exec --json`, always inside Codex's own sandbox.
import '../../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { workFolderOf } from '../../process/follow';
import { stdoutFile } from '../../process/launch';
import { rateLimit, startupFault } from '../faults';
import type { Fault } from '../host';
import { inspectProgram } from '../installed';
import { commandLine, linesOf, readEvents, shortPath, TRANSCRIPT_BYTES } from '../logs';
import { processAdapter } from '../process-host';
import { prepareProgram } from '../program';
import { codexAgentFile } from './agent-file';
import { inspectCodex, permissionArgs, PROFILE } from './setup';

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

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turn.started') }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional().catch(undefined),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

export const codex = processAdapter({
  inspect: (_, options) => inspectProgram('codex', options, { versionArgs: ['--version'], capabilities: inspectCodex }),

  agentFile: { extension: '.toml', text: codexAgentFile },

  prepare(request) {
    const { program, report, env } = prepareProgram(request);
    const schemaFile = path.join(request.folder, 'result-schema.json');
    fs.writeFileSync(schemaFile, JSON.stringify(request.resultSchema));
    const settings = [
      'approval_policy=never',
      'agents.enabled=false',
      // A login shell would replace the PATH that points into the lane.
      'allow_login_shell=false',
      `default_permissions=${PROFILE}`,
      `web_search=${request.webSearch ? 'live' : 'disabled'}`,
      ...(request.effort ? [`model_reasoning_effort=${request.effort}`] : []),
    ];
    const network = request.network ? 'open' : report.privateLoopback ? 'loopback' : 'closed';
    const args = [
      // An `allow` in the user's rules would run its command outside the sandbox.
      ['exec', '--json', '--skip-git-repo-check', '--ignore-rules', '--output-schema', schemaFile],
      report.args ?? [],
      settings.flatMap((setting) => ['-c', setting]),
      permissionArgs(request.access === 'write', network),
      request.model ? [`--model=${request.model}`] : [],
      '-',
    ].flat();
    return { invocation: { program, args }, env };
  },

  transcript(folder, exitCode) {
    const events = readEvents(folder, TRANSCRIPT_BYTES, eventSchema);
    const items = events.flatMap((event) => (event.type === 'item.completed' ? event.item : []));
    const message = items.findLast((item) => item.type === 'agent_message')?.text ?? '';
    const last = events.findLast((event) => event.type === 'turn.completed' || event.type === 'turn.failed');
    if (last?.type === 'turn.failed') {
      return { message, usage: {}, finished: true, fault: faultOf(last.error.message, folder) };
    }
    if (last) {
      const usage = last.usage ? { inputTokens: last.usage.input_tokens, outputTokens: last.usage.output_tokens } : {};
      return { message, usage, finished: true };
    }
    // On SIGTERM or SIGINT it exits with 1 and no final event.
    if (events.length > 0) return { message, usage: {}, aborted: exitCode !== null };
    return { message, usage: {}, fault: startupFault(folder, exitCode) };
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

/** Codex gives a failure as text only. */
function faultOf(message: string, folder: string): Fault {
  if (/status:? 429|(usage|rate) limit|quota exceeded|out of credits|spend cap/i.test(message)) {
    return rateLimit(message, fs.statSync(stdoutFile(folder)).mtimeMs);
  }
  const signedOut = /status:? 401|(sign|log) in again|token could not be refreshed/i.test(message);
  return { kind: signedOut ? 'signed_out' : 'error', message };
}

function describe(item: z.infer<typeof itemSchema>, cwd: string | undefined): string[] {
  if (item.type === 'agent_message') return linesOf(item.text);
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
