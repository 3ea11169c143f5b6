import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import path from 'node:path';
import { dist } from '../support/project';

/** The SDK's own client, on a server in the project's folder. */
export async function connect(project, [script, ...args] = ['mcp.js']) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: project.node ?? process.execPath,
    args: [path.join(dist, script), ...args],
    cwd: project.repo,
    env: project.env,
  });
  await client.connect(transport);

  async function send(name, input, expectsError, options) {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, undefined, options);
    assert.equal(isError, expectsError, content[0].text);
    return content[0].text;
  }
  return {
    client,
    pid: transport.pid,
    text: (name, input = {}, options?) => send(name, input, false, options),
    call: async (name, input = {}, options?) => JSON.parse(await send(name, input, false, options)),
    refusal: (name, input = {}) => send(name, input, true, undefined),
  };
}
