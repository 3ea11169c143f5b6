// OpenAI's Responses API, as Codex and Copilot use it.
import fs from 'node:fs';
import path from 'node:path';
import type { Call, Step } from '../scripted-model';

export const responsesApi = { read, stepsFor, answer };

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''));

function read(body) {
  const history = body.input.flatMap((item) => {
    if (item.type?.endsWith('_call_output')) return { id: item.call_id, output: textOf(item.output) };
    if (item.role !== 'user') return [];
    // Copilot puts the date before a prompt, and both send their own context as if from the user.
    const prompt = textOf(item.content).replace(/^<current_datetime>.*\n\n/, '');
    return /^(<[\w-]+[ >]|# AGENTS\.md|Warning:)/.test(prompt) ? [] : { prompt };
  });
  const tools = (body.tools ?? []).map((tool) => tool.name ?? tool.type);
  return { history, tools, effort: body.reasoning?.effort, conversation: body.prompt_cache_key };
}

/** Copilot gives Claude models no patch tool, only one that creates a new file in an existing folder. */
function stepsFor(step: Step, tools: string[]): Step[] {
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

function answer(send, { step, call, body, id, usage: { input, cached, output, credits } }) {
  const copilotCwd = /Current working directory: (.*?)\\n/.exec(JSON.stringify(body))?.[1];
  const item = itemOf(step, call, id, copilotCwd);
  const head = { id: `response_${item.id}`, object: 'response', model: body.model };
  send('response.created', { response: { ...head, status: 'in_progress', output: [] } });
  send('response.output_item.added', { output_index: 0, item: item.content ? { ...item, content: [] } : item });
  for (const part of item.content ?? []) {
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    send('response.content_part.added', { ...place, part: { ...part, text: '' } });
    send('response.output_text.delta', { ...place, delta: part.text });
  }
  send('response.output_item.done', { output_index: 0, item });
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  const copilot_usage = { token_details: [], total_nano_aiu: credits * 1e9 };
  send('response.completed', { response: { ...head, status: 'completed', output: [item], usage }, copilot_usage });
}
