// Claude Code in print mode.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { workFolderOf } from '../../process/follow';
import { signalBehind } from '../../process/shell';
import type { Usage } from '../../workflow/events';
import { httpFault, startupFault } from '../common/faults';
import { inspectProgram, prepareProgram } from '../common/installed';
import { commandLine, nonBlankLines, readEvents, shortPath, TRANSCRIPT_BYTES } from '../common/logs';
import { processAdapter } from '../common/process-host';
import { SANDBOX_NOTE, toolVariables } from '../common/sandboxed-tools';
import type { Fault } from '../host';
import { eventSchema, type ClaudeEvent, type Result, type ToolResult, type ToolUse } from './events';
import { notePlaceholders, removePlaceholders } from './placeholders';
import { inspectClaude, permissionsFor } from './setup';
import { projectDenials, readUserSettings } from './user-settings';

export const claude = processAdapter({
  inspect: (_, options) => inspectProgram('claude', options, inspectClaude),

  prepare(request) {
    const { folder, continues } = request;
    const files = request.seal?.lane ?? request.cwd;
    // The user's variables may hold a key, so they go into the environment and never into a file.
    const { env: usersEnv, permissions: usersRules, ...usersSettings } = readUserSettings(request.env);
    const { program, env, temp } = prepareProgram({ ...request, env: { ...request.env, ...usersEnv } });
    const { tools, allow, sandbox } = permissionsFor(request, temp);
    const deny = [...usersRules.deny, ...projectDenials(files)];
    const settingsFile = path.join(folder, 'settings.json');
    fs.writeFileSync(settingsFile, JSON.stringify({ ...usersSettings, permissions: { allow, deny }, sandbox }));
    if (sandbox) {
      notePlaceholders(folder, files);
      Object.assign(env, toolVariables(temp, env));
    }

    const conversation = continues?.id ?? randomUUID();
    const args = [
      ['--print', '--output-format=stream-json', '--verbose', `--json-schema=${JSON.stringify(request.resultSchema)}`],
      ['--restricted', '--strict-mcp-config', '--permission-mode=dontAsk', `--settings=${settingsFile}`],
      `--tools=${tools.join(',')}`,
      // In restricted mode, this and the variable below are what loads the project's CLAUDE.md.
      '--add-dir=.',
      usesAgentsFile(files) ? '--append-system-prompt-file=AGENTS.md' : [],
      continues ? `--resume=${conversation}` : [`--session-id=${conversation}`, `--name=${request.name}`],
      request.model ? [`--model=${request.model}`] : [],
      request.effort ? [`--effort=${request.effort}`] : [],
    ].flat();
    const own = { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1', CLAUDE_CODE_TMPDIR: temp };
    return { invocation: { program, args }, env: { ...env, ...own }, conversation, note: sandbox && SANDBOX_NOTE };
  },

  cleanUp: removePlaceholders,

  transcript(folder, exitCode) {
    const events = readEvents(folder, TRANSCRIPT_BYTES, eventSchema);
    // A failure comes as an assistant's message too.
    const answers = events.filter((event) => event.type === 'assistant').filter((event) => !event.error);
    const texts = answers.flatMap(({ message }) => message.content).filter((block) => block.type === 'text');
    const said = { message: texts.at(-1)?.text ?? '', answered: answers.length > 0 };
    const result = events.findLast((event) => event.type === 'result');
    if (!result) {
      const aborted = exitCode === 0 || signalBehind(exitCode) !== undefined;
      return {
        ...said,
        usage: {},
        aborted,
        fault: aborted || said.answered ? undefined : startupFault(folder, exitCode),
      };
    }
    const message = result.structured_output ? JSON.stringify(result.structured_output) : said.message;
    const fault = result.is_error ? faultOf(result, events) : undefined;
    return { ...said, message, usage: usageOf(result), finished: true, fault };
  },

  activity(folder, maxBytes) {
    const events = readEvents(folder, maxBytes, eventSchema);
    const cwd = workFolderOf(folder);
    const blocks = events.flatMap((event) => (event.type === 'user' ? event.message.content : []));
    const results = new Map(
      blocks.filter((block) => block.type === 'tool_result').map((block) => [block.tool_use_id, block]),
    );
    return events.flatMap((event) => {
      if (event.type === 'system') return event.content ? `warning: ${event.content}` : [];
      if (event.type !== 'assistant') return [];
      return event.message.content.flatMap((block) => {
        if (block.type === 'text') return nonBlankLines(event.error ? `error: ${block.text}` : block.text);
        return block.type === 'tool_use' ? describe(block, results.get(block.id), cwd) : [];
      });
    });
  },
});

/** Claude Code takes `AGENTS.md` where there is no `CLAUDE.md`, but not in restricted mode. */
const usesAgentsFile = (cwd: string) =>
  fs.existsSync(path.join(cwd, 'AGENTS.md')) && !fs.existsSync(path.join(cwd, 'CLAUDE.md'));

const FAULT_KINDS: Record<string, Fault['kind']> = {
  authentication_failed: 'signed_out',
  billing_error: 'refused',
  model_not_found: 'model_rejected',
  rate_limit: 'rate_limit',
  server_error: 'unavailable',
};

function faultOf(result: Result, events: ClaudeEvent[]): Fault {
  const message = result.result ?? result.errors?.join('\n') ?? 'Claude Code failed and gave no reason.';
  if (message.startsWith('No conversation found')) return { kind: 'conversation_gone', message };
  if (message.startsWith('Sandbox required')) return { kind: 'refused', message };
  const limit = events.findLast((event) => event.type === 'rate_limit_event')?.rate_limit_info;
  const kind = FAULT_KINDS[events.findLast((event) => event.type === 'assistant')?.error ?? ''];
  if (kind === 'rate_limit' && limit?.status === 'rejected' && limit.resetsAt) {
    return { kind, message, retryAt: limit.resetsAt * 1000 };
  }
  return kind ? { kind, message } : httpFault(result.api_error_status ?? undefined, message);
}

function usageOf({ modelUsage, total_cost_usd: dollars }: Result): Usage {
  const models = Object.values(modelUsage);
  if (models.length === 0) return {};
  const total = (figure: keyof (typeof models)[number]) => models.reduce((sum, model) => sum + model[figure], 0);
  const cachedTokens = total('cacheReadInputTokens');
  return {
    inputTokens: total('inputTokens') + total('cacheCreationInputTokens') + cachedTokens,
    cachedTokens,
    outputTokens: total('outputTokens'),
    ...(dollars !== undefined && { dollars }),
  };
}

function describe({ name, input }: ToolUse, result: ToolResult | undefined, cwd: string | undefined): string {
  if (name === 'StructuredOutput') return JSON.stringify(input);
  const { command, file_path: file, pattern, query, url } = input;
  const denied = result?.is_error && result.content.startsWith('Permission to use') ? ' (denied)' : '';
  if (typeof command === 'string') return commandLine(command, result && exitCodeOf(result)) + denied;
  if (typeof file !== 'string')
    return `${name} ${[pattern, query, url].find((each) => typeof each === 'string') ?? ''}`.trim();
  const verb = name === 'Read' ? 'read' : !result ? 'editing' : result.is_error ? 'could not edit' : 'edited';
  return `${verb} ${shortPath(file, cwd)}${denied}`;
}

function exitCodeOf({ is_error, content }: ToolResult): number | undefined {
  if (!is_error) return 0;
  const code = /^Exit code (\d+)/.exec(content)?.[1];
  return code === undefined ? undefined : Number(code);
}
