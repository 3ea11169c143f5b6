#!/usr/bin/env node
import '../process/plain-files';
import { answerQuickly } from './quick';

// A reader that has seen enough, such as `head`, is no reason to stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

void answerQuickly(process.argv.slice(2)).then(async (answered) => {
  // Baton's one lazy import. Loading the rest takes longer than those answers do.
  if (!answered) await (await import('./program')).main();
});
