import type { Command } from 'commander';
import { actions } from '../../actions';
import { commitSentences } from '../../view/commits';
import { count } from '../../workflow/words';
import { columns } from '../output';
import { handle } from '../terminal';

interface CommitFlags {
  each?: boolean;
  branch?: string;
  message?: string;
}

export function handOverCommands(program: Command): void {
  program.commandsGroup('Follow up and hand over:');

  program
    .command('commit <id>')
    .description("commit the workflow's changes, and none of your own; pushes nothing")
    .option('--each', 'make one commit for each unit')
    .option('--branch <name>', 'commit on a new branch')
    .option('-m, --message <text>', "use this message instead of Baton's")
    .action(
      handle(async (terminal, id: string, { each, branch, message }: CommitFlags) => {
        terminal.stopOnSignal();
        const made = await actions.commit(terminal.engine, { id, each, branch, message });
        const rows = made.commits.map(({ hash, subject, files }) => [
          hash.slice(0, 7),
          `${subject} (${count(files.length, 'file')})`,
        ]);
        terminal.answer(made, () => [columns(rows), ...commitSentences(made)].join('\n'));
      }),
    );
}
