// A server on loopback that the real agent programs talk to, in place of a model.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { messagesApi } from './scripted-model/messages-api';
import { responsesApi } from './scripted-model/responses-api';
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
  host: 'codex' | 'copilot' | 'claude';
  prompt: string;
  /** The prompts that came before it in the same conversation. */
  earlier: string[];
  model: string;
  effort?: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** What each tool step has returned so far. */
  outputs: string[];
}

export const TOKENS_PER_REQUEST = { input: 100, cached: 40, output: 20, credits: 0.25 };

/** The unit that a brief is for. */
export const unitIn = (prompt: string) => /^Unit: (.*)/m.exec(prompt)?.[1];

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
    const api = host === 'claude' ? messagesApi : responsesApi;
    const { history, ...asked } = api.read(body);
    const prompts = history.filter((entry) => 'prompt' in entry);
    const results = history.slice(history.indexOf(prompts.at(-1)) + 1);
    // Later requests name their run in the ids of its tool calls. A retried first request is the same as before.
    const key = results[0]?.id.split('_')[1] ?? `${asked.conversation} ${JSON.stringify(history)}`;
    if (!runs.has(key)) {
      const earlier = prompts.map(({ prompt }) => prompt);
      const call = {
        host,
        prompt: earlier.pop(),
        earlier,
        model: body.model,
        effort: asked.effort,
        tools: asked.tools,
        outputs: [],
      };
      const run = { call, id: String(calls.push(call)), steps: Promise.resolve(call).then(script) };
      runs.set(key, run).set(run.id, run);
    }
    const { call, id, steps } = runs.get(key);
    call.outputs = results.map(({ output }) => output);
    const step = (await steps).flatMap((each) => api.stepsFor(each, call.tools))[results.length] ?? { say: 'Done.' };
    if ('hang' in step) return undefined;
    if ('status' in step) return refuse(response, step);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    api.answer(send, { step, call, body, id: `call_${id}_${results.length}`, usage: TOKENS_PER_REQUEST });
    return response.end();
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
    // npm's launcher for it is made by an install script, and those do not run here.
    BATON_CLAUDE_PATH: path.join(modules, `@anthropic-ai/claude-code-${process.platform}-${process.arch}`, 'claude'),
    CLAUDE_CONFIG_DIR: path.join(home, 'claude'),
    ANTHROPIC_BASE_URL: `${url}/claude`,
    ANTHROPIC_API_KEY: 'placeholder',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
    // `npm run check:hosts` gives the paths of other versions.
    ...JSON.parse(process.env.BATON_TEST_PROGRAMS ?? '{}'),
  };
}

function refuse(response, { status, error = { message: http.STATUS_CODES[status] }, headers = {} }) {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0', ...headers });
  response.end(JSON.stringify({ type: 'error', error }));
}
