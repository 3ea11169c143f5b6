import type { Command } from 'commander';
import { actions } from '../../actions';
import { isRunnerAlive } from '../../store/lease';
import { commitSentences } from '../../view/commits';
import { count, listed } from '../../workflow/words';
import { columns, tell } from '../output';
import { inForeground, showStatus } from '../status';
import { agentInput, handle, withAgentFlags, type AgentFlags, type Terminal } from '../terminal';
import { runAndShow, showAnswers } from './run';

interface CommitFlags {
  each?: boolean;
  branch?: string;
  message?: string;
}

export function handOverCommands(program: Command): void {
  program.commandsGroup('Follow up and hand over:');

  withAgentFlags(program.command('follow-up <id> <text>'))
    .description('ask for more in the same workflow, also a completed one')
    .option('--unit <unit>', "go straight to this unit's agent, with no planning")
    .option('-y, --yes', 'approve what is added, and run it')
    .action(handle(followUp));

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

async function followUp(
  terminal: Terminal,
  id: string,
  text: string,
  flags: AgentFlags & { unit?: string; yes?: boolean },
) {
  const { catalog } = terminal.engine;
  const known = new Set(catalog.workflow(id).units.keys());
  const input = { id, text, unit: flags.unit, ...agentInput(flags) };
  const { units, job, errors } = await inForeground(terminal, id, (engine) => actions.followUp(engine, input));
  for (const error of errors) tell(error);

  const workflow = catalog.workflow(id);
  const added = job === null ? units : [...workflow.units.keys()].filter((unit) => !known.has(unit));
  if (added.length > 0 && (flags.yes || (await terminal.confirm(`Run ${listed(added)} now?`)))) {
    // A runner that is at work takes them on, and this command need not wait for it.
    const background = isRunnerAlive(terminal.engine, workflow);
    const start = { id, units: added, background, ...agentInput(flags) };
    if (!background) return runAndShow(terminal, id, (engine) => actions.runAdded(engine, start), units);
    await actions.runAdded(terminal.engine, start);
  } else if (added.length > 0) {
    tell(`To run ${listed(added)}: baton run ${id}`);
  }
  await showStatus(terminal, id, () => errors.length === 0);
  if (job !== null) await showAnswers(terminal, id, [job]);
}
