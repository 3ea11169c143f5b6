#!/usr/bin/env node
import '../process/plain-files';
import { answerQuickly } from './quick';

// A reader that has seen enough, such as `head`, is no reason to stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

async function start(args: string[]): Promise<void> {
  if (await answerQuickly(args)) {
    // Left to end by itself, Node first waits for its compiler and collector, which adds a tenth to a large answer.
    process.stdout.write('', () => process.exit());
    return;
  }
  // Baton's one lazy boundary. Either bundle takes longer to load than a quick answer does, and only one has the MCP SDK.
  const servesMcp = args.filter((arg) => arg !== '--json' && arg !== '--').join(' ') === 'mcp';
  const { main } = await (servesMcp ? import('../mcp/main') : import('./program'));
  await main();
}

void start(process.argv.slice(2));
