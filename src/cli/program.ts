// The whole command line.
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { BatonError, InputError, messageOf } from '../workflow/errors';
import { editCommands } from './commands/edit';
import { handOverCommands } from './commands/hand-over';
import { inlineCommands } from './commands/inline';
import { internalCommands } from './commands/internal';
import { readCommands } from './commands/read';
import { runCommands } from './commands/run';
import { setupCommands } from './commands/setup';
import { EXIT, say, tell } from './output';

const program = new Command('baton')
  .description('Hand a graph of small units to coding agents, and land only what passes its tests.')
  .version(version)
  .option('--json', 'print one JSON value on stdout, and progress on stderr')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', '\nExit codes: 0 done, 1 stopped short, 2 bad input.')
  .exitOverride();

for (const addCommands of [
  runCommands,
  readCommands,
  handOverCommands,
  editCommands,
  inlineCommands,
  setupCommands,
  internalCommands,
]) {
  addCommands(program);
}

export async function main(): Promise<void> {
  // Left to guess, Commander notices Electron and takes the script's path for the command.
  await program.parseAsync(process.argv, { from: 'node' }).catch(report);
}

function report(error: unknown): void {
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  // A failed system call, such as on a full disk, is the user's to mend too. Anything else is a bug.
  const isExpected = error instanceof BatonError || (error instanceof Error && 'syscall' in error);
  if (!isUsage) tell(isExpected || !(error instanceof Error) ? messageOf(error) : String(error.stack));
  if (program.opts().json) say(JSON.stringify({ error: messageOf(error) }));
  process.exitCode = isUsage || error instanceof InputError ? EXIT.badInput : EXIT.stoppedShort;
}
