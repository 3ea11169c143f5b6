// The agents' way in: a stdio MCP server, and the same tools for the skill's script. The current folder is the project.
import '../process/plain-files';
// Before the SDK, since it builds schemas as it loads.
import '../workflow/zod';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createEngine } from '../runner/engine';
import { InputError, Refusal } from '../workflow/errors';
import { failureText } from './failure';
import { createServer } from './server';
import { callByWords } from './shell';

const SIGNALS = ['SIGINT', 'SIGTERM'];

/** Serves the tools on stdio. */
export async function main(): Promise<void> {
  // Some clients end all descendants of an MCP server when it exits, detached ones too.
  const server = createServer(createEngine({ env: process.env, dist: __dirname, process: 'ends_descendants' }));
  // Closing cancels the open calls, which end their proofs; the process then runs out. Background runs go on.
  const close = () => void server.close();
  process.stdin.once('end', close);
  process.stdout.on('error', close);
  for (const signal of SIGNALS) process.once(signal, close);
  await server.connect(new StdioServerTransport());
}

export async function callFromShell(words: string[]): Promise<void> {
  const stop = new AbortController();
  for (const signal of SIGNALS) process.once(signal, () => stop.abort(new Refusal('It was stopped.')));
  const engine = createEngine({
    env: process.env,
    dist: __dirname,
    process: 'ends_descendants',
    signal: stop.signal,
    notify: console.error,
  });
  try {
    console.log(await callByWords(engine, words));
  } catch (error) {
    console.error(failureText(engine, error));
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}

if (require.main === module) void main();
