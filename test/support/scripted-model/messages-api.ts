// Anthropic's Messages API, as Claude Code uses it.
import type { Step } from '../scripted-model';

export const messagesApi = { read, stepsFor, answer };

const RESULT_TOOL = 'StructuredOutput';

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textOf = (content) =>
  blocksOf(content)
    .map((block) => block.text ?? '')
    .join('');

function read(body) {
  const blocks = body.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => blocksOf(content));
  const history = blocks.flatMap((block) => {
    if (block.type === 'tool_result') return { id: block.tool_use_id, output: textOf(block.content) };
    // Claude Code adds reminders of its own, as if from the user.
    return /^\s*(<[\w-]+>|\[[\w -]+\])/.test(block.text) ? [] : { prompt: block.text.trimEnd() };
  });
  const tools = (body.tools ?? []).map((tool) => tool.name);
  return { history, tools, effort: body.output_config?.effort, conversation: body.metadata?.user_id };
}

function stepsFor(step: Step): Step[] {
  if ('run' in step) return [{ tool: 'Bash', args: { command: step.run } }];
  if ('say' in step && typeof step.say !== 'string') return [{ tool: RESULT_TOOL, args: step.say }];
  if (!('write' in step)) return [step];
  // A file that exists must be read before it is written.
  return Object.entries(step.write).flatMap(([file_path, content]) => [
    { tool: 'Read', args: { file_path } },
    { tool: 'Write', args: { file_path, content } },
  ]);
}

/** Claude Code holds a result against its schema, so what a script leaves out is filled in as empty. */
function completed(value, schema) {
  const choices = schema.anyOf ?? [schema];
  const canBeNull = choices.some(({ type }) => [type].flat().includes('null'));
  if (value === null || (value === undefined && canBeNull)) return null;
  const [{ type, properties, items, enum: names }] = choices;
  if (type === 'array') return (value ?? []).map((item) => completed(item, items));
  if (type !== 'object') return value ?? names?.[0] ?? { string: '', boolean: false }[type] ?? 0;
  return Object.fromEntries(
    Object.entries(properties ?? {}).map(([key, each]) => [key, completed(value?.[key], each)]),
  );
}

function answer(send, { step, body, id, usage: { input, cached, output } }) {
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
  const resultSchema = body.tools?.find(({ name }) => name === RESULT_TOOL)?.input_schema;
  const [content_block, delta] =
    'tool' in step
      ? [
          { type: 'tool_use', id, name: step.tool, input: {} },
          {
            type: 'input_json_delta',
            partial_json: JSON.stringify(step.tool === RESULT_TOOL ? completed(step.args, resultSchema) : step.args),
          },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: step.say },
        ];
  const message = {
    id: `message_${crypto.randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    usage,
  };
  send('message_start', { message });
  send('content_block_start', { index: 0, content_block });
  send('content_block_delta', { index: 0, delta });
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason: 'tool' in step ? 'tool_use' : 'end_turn' }, usage });
  send('message_stop', {});
}
