import type { Command } from 'commander';
import { actions } from '../../actions';
import { logText } from '../../view/log';
import { markDiff } from '../../view/untested';
import { columns, tell } from '../output';
import { historyLine, listText, unitText } from '../render';
import { showStatus } from '../status';
import { handle, wholeNumber } from '../terminal';

export function readCommands(program: Command): void {
  program.commandsGroup('Look:');

  program
    .command('list')
    .description('list all workflows')
    .action(handle(async (terminal) => terminal.answer(await actions.list(terminal.engine, {}), listText)));

  program
    .command('status <id>')
    .description('show where each unit stands, and what needs you')
    .action(handle((terminal, id: string) => showStatus(terminal, id)));

  program
    .command('show <id> <unit>')
    .description("show a unit's evidence, attempts, cost and routing")
    .action(
      handle(async (terminal, id: string, unit: string) =>
        terminal.answer(await actions.show(terminal.engine, { id, unit }), unitText),
      ),
    );

  program
    .command('history <id>')
    .description('list every change, by revision')
    .action(
      handle(async (terminal, id: string) => {
        const time = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'medium' });
        const entries = await actions.history(terminal.engine, { id });
        terminal.answer(entries, () =>
          columns(entries.map((entry) => [String(entry.revision), time.format(entry.at), historyLine(entry)])),
        );
      }),
    );

  program
    .command('log <id> <unit>')
    .description("show the end of an agent's output, and of its proof's")
    .option('--attempt <number>', 'an earlier attempt', wholeNumber)
    .option('--brief', 'show the brief that it was sent instead')
    .action(
      handle(async (terminal, id: string, unit: string, flags: { attempt?: number; brief?: boolean }) => {
        const log = await actions.log(terminal.engine, { id, unit, attempt: flags.attempt });
        terminal.answer(log, () => (flags.brief ? log.brief : logText(log)));
      }),
    );

  program
    .command('diff <id> [unit]')
    .description('show what has landed, or the work of a unit that is not done')
    .action(
      handle(async (terminal, id: string, unit: string | undefined) => {
        // A file or a pipe gets it byte for byte, for `git apply`.
        const isExact = !process.stdout.isTTY && !terminal.json;
        const patch = await actions.diff(terminal.engine, { id, unit, binary: isExact });
        if (patch.masked) tell('Secrets in this diff are masked, so applying it would not give the same files.');
        if (isExact) process.stdout.write(markDiff(patch.diff, patch.untested, 'in_headers'));
        else terminal.answer(patch, () => markDiff(patch.diff, patch.untested, 'on_lines'));
      }),
    );

  program
    .command('report <id>')
    .description('print a Markdown report with the graph and the evidence')
    .option('--pr', 'describe the change for a pull request instead')
    .action(
      handle(async (terminal, id: string, { pr }: { pr?: boolean }) =>
        terminal.answer(await actions.report(terminal.engine, { id, pr }), ({ markdown }) => markdown),
      ),
    );
}
