// A Responses API on loopback that the real Codex and Copilot programs talk to, in place of a model.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { scratch } from './scratch';

export type Step =
  /** A shell command. */
  | { run: string }
  /** Whole files, written by the host's own edit tool. Each ends in a newline. */
  | { write: Record<string, string> }
  /** Any other tool of the host. Codex keeps an MCP server's tools in a namespace. */
  | { tool: string; namespace?: string; args: object }
  /** The final message. An object is sent as JSON. */
  | { say: string | object }
  /** An HTTP failure, for this request and each retry of it. */
  | { status: number; error?: object; headers?: Record<string, string> }
  /** No answer, ever. */
  | { hang: true };

/** One agent run. */
export interface Call {
  host: 'codex' | 'copilot';
  prompt: string;
  model: string;
  effort?: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** What each tool step has returned so far. */
  outputs: string[];
}

export const TOKENS_PER_REQUEST = { input: 100, output: 20 };

const modules = path.resolve(__dirname, '../../node_modules');
/** Copilot unpacks 235 MB on its first start, so all tests share one cache. */
const cache = path.join(modules, '.cache', 'scripted-model');

export async function startScriptedModel(script: (call: Call) => Step[] | Promise<Step[]>) {
  const calls: Call[] = [];
  const requests = [];
  const runs = new Map();

  async function answer(request, response) {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    const host = request.url.split('/')[1];
    // Later requests name their run in the ids of its tool calls. A retried first request is the same as before.
    const results = body.input.filter((item) => item.type?.endsWith('_call_output'));
    const opening = `${body.prompt_cache_key} ${JSON.stringify(body.input)}`;
    const key = results[0]?.call_id.split('_')[1] ?? opening;
    if (!runs.has(key)) {
      const tools = (body.tools ?? []).map((tool) => tool.name ?? tool.type);
      const call = {
        host,
        prompt: promptOf(body),
        model: body.model,
        effort: body.reasoning?.effort,
        tools,
        outputs: [],
      };
      const run = { call, id: String(calls.push(call)), steps: Promise.resolve(call).then(script) };
      runs.set(key, run).set(run.id, run);
    }
    const { call, id, steps } = runs.get(key);
    call.outputs = results.map((item) => textOf(item.output));
    const step = (await steps).flatMap((each) => forTools(each, call.tools))[results.length] ?? { say: 'Done.' };
    const copilotCwd = /Current working directory: (.*?)\\n/.exec(JSON.stringify(body))?.[1];
    if ('hang' in step) return undefined;
    if ('status' in step) return refuse(response, step);
    return stream(response, body.model, itemOf(step, call, `call_${id}_${results.length}`, copilotCwd));
  }

  const server = http.createServer((request, response) => {
    answer(request, response).catch((error) => refuse(response, { status: 400, error: { message: error.stack } }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    env: environment(`http://127.0.0.1:${server.address().port}`),
    calls,
    requests,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** A whole environment, which takes no account or setting from the machine. */
function environment(url: string): Record<string, string> {
  const home = scratch({
    'codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/codex/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
  });
  fs.mkdirSync(path.join(home, 'tmp'));
  const system = ['SystemRoot', 'ComSpec', 'PATHEXT', 'LANG'].filter((name) => process.env[name]);
  return {
    ...Object.fromEntries(system.map((name) => [name, process.env[name]])),
    PATH: [path.join(modules, '.bin'), path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    HOME: home,
    USERPROFILE: home,
    // Codex sets up its sandbox helpers only when its home is outside the temporary folder.
    TMPDIR: path.join(home, 'tmp'),
    npm_config_update_notifier: 'false',
    CODEX_HOME: path.join(home, 'codex'),
    COPILOT_HOME: path.join(home, 'copilot'),
    COPILOT_CACHE_HOME: cache,
    COPILOT_PKG_CACHE_HOME: cache,
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/copilot/v1`,
    COPILOT_PROVIDER_WIRE_API: 'responses',
    COPILOT_MODEL: 'gpt-5.4',
  };
}

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''));
/** Copilot puts the date before the prompt. */
const promptOf = (body) =>
  textOf(body.input.findLast((item) => item.role === 'user').content).replace(/^<current_datetime>.*\n\n/, '');

/** Copilot gives Claude models no patch tool, only one that creates a new file in an existing folder. */
function forTools(step: Step, tools: string[]): Step[] {
  if (!('write' in step) || !tools.includes('create')) return [step];
  return Object.entries(step.write).flatMap(([file, text]) => [
    { run: `mkdir -p '${path.dirname(file)}' && rm -f '${file}'` },
    { tool: 'create', args: { path: file, file_text: text } },
  ]);
}

/** The tools on offer depend on the host and the model's name. */
function itemOf(step: Step, { host, tools }: Call, id: string, copilotCwd?: string) {
  const call = (name, args) => ({ type: 'function_call', id, call_id: id, name, arguments: JSON.stringify(args) });
  const custom = (name, input) => ({ type: 'custom_tool_call', id, call_id: id, name, input });
  const inCode = (name, args) => custom('exec', `text(await tools.${name}(${JSON.stringify(args)}))`);
  const usesCode = host === 'codex' && !tools.includes('exec_command');
  if ('tool' in step) return { ...call(step.tool, step.args), namespace: step.namespace };
  if ('run' in step) {
    if (host === 'codex') return (usesCode ? inCode : call)('exec_command', { cmd: step.run, yield_time_ms: 30_000 });
    const shell = tools.includes('powershell') ? 'powershell' : 'bash';
    return call(shell, { command: step.run, description: 'Run a command', initial_wait: 30 });
  }
  if ('write' in step) return (usesCode ? inCode : custom)('apply_patch', patchOf(step.write, copilotCwd));
  const text = typeof step.say === 'string' ? step.say : JSON.stringify(step.say);
  return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] };
}

/** Codex adds a file over an old one; Copilot must delete that first. */
function patchOf(files: Record<string, string>, copilotCwd?: string): string {
  const added = Object.entries(files).map(([name, content]) => {
    const deletion = copilotCwd && fs.existsSync(path.resolve(copilotCwd, name)) ? `*** Delete File: ${name}\n` : '';
    return `${deletion}*** Add File: ${name}\n+${content.replace(/\n$/, '').replaceAll('\n', '\n+')}\n`;
  });
  return `*** Begin Patch\n${added.join('')}*** End Patch\n`;
}

function refuse(response, { status, error = { message: http.STATUS_CODES[status] }, headers = {} }) {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0', ...headers });
  response.end(JSON.stringify({ error }));
}

function stream(response, model: string, item) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const { input, output } = TOKENS_PER_REQUEST;
  const head = { id: `response_${item.id}`, object: 'response', model };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('response.created', { response: { ...head, status: 'in_progress', output: [] } });
  send('response.output_item.added', { output_index: 0, item: item.content ? { ...item, content: [] } : item });
  for (const part of item.content ?? []) {
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    send('response.content_part.added', { ...place, part: { ...part, text: '' } });
    send('response.output_text.delta', { ...place, delta: part.text });
  }
  send('response.output_item.done', { output_index: 0, item });
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  send('response.completed', { response: { ...head, status: 'completed', output: [item], usage } });
  response.end();
}
