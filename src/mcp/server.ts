import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { version } from '../../package.json';
import type { Engine } from '../runner/engine';
import { failureText } from './failure';
import { TOOLS } from './tools';

const INSTRUCTIONS = `Baton coordinates a coding task as a graph of small units, and counts a unit as done only when it has run the unit's proof itself.
Call add_plan, then ask the user to approve the draft and wait: no tool approves, and you must not do it for them from a shell.
Then either do the work yourself (next, claim, edit, finish, until the workflow is completed), or hand it to Baton's own agents (run, then status with wait_s).
Pass whatever an answer has in needs_user and ask_user on to the user.`;

// A proof may take minutes, and a client that hears of progress can keep waiting.
const HEARTBEAT_MS = 10_000;

export function createServer(engine: Engine): McpServer {
  const server = new McpServer({ name: 'baton', title: 'Baton', version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { title, description, annotations, input: inputSchema } = tool;
    server.registerTool(name, { title, description, annotations, inputSchema }, async (input, request) => {
      const progressToken = request._meta?.progressToken;
      let progress = 0;
      const notify = (message?: string) => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message };
        request.sendNotification({ method: 'notifications/progress', params }).catch(() => {});
      };
      const heartbeat = setInterval(notify, HEARTBEAT_MS);
      try {
        const text = await tool.call({ ...engine, signal: request.signal, notify }, input);
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        return { content: [{ type: 'text', text: failureText(engine, error) }], isError: true };
      } finally {
        clearInterval(heartbeat);
      }
    });
  }
  return server;
}
