import type { Command } from 'commander';
import type { HostReport } from '../../agents/inspect';
import { HOST_LABELS } from '../../playbook/routing';
import { count } from '../../workflow/words';
import { columns } from '../output';
import { actions, handle } from '../terminal';

export function setupCommands(program: Command): void {
  program.commandsGroup('Set up:');

  program
    .command('doctor')
    .description('show what is installed, signed in and on disk')
    .action(
      handle(async (terminal) => {
        const found = await (await actions()).doctor(terminal.engine, {});
        const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
        terminal.answer(found, () =>
          columns([
            ['Node', found.node],
            ...found.hosts.map((report) => [HOST_LABELS[report.host], hostText(report)]),
            [
              'Store',
              `${found.store}: ${count(found.workflows, 'workflow')} in ${megabytes(found.bytes.workflows)}, lanes in ${megabytes(found.bytes.lanes)}`,
            ],
            ...found.unreadable.map(({ error }) => ['Unreadable', error]),
          ]),
        );
      }),
    );
}

function hostText({ problem, version, program, signedIn, sandbox, models }: HostReport): string {
  const signIn = signedIn === 'unknown' ? 'sign-in is checked at the first call' : 'signed in';
  return (
    problem ??
    `${version} at ${program}; ${signIn}; ${sandbox ? 'sandbox works' : 'no sandbox'}; ${count(models.length, 'model')}`
  );
}
