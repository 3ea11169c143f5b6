import { Option, type Command } from 'commander';
import { actions } from '../../actions';
import { labelOf, labelsOf, PROGRAMS, WITH_AGENT_FILES, WITH_FOLDER_CHOICE } from '../../agents/catalog';
import type { HostReport } from '../../agents/inspect';
import { sandboxText } from '../../view/sandbox';
import { count } from '../../workflow/words';
import { columns } from '../output';
import { handle } from '../terminal';

export function setupCommands(program: Command): void {
  program.commandsGroup('Set up:');

  program
    .command('doctor')
    .description('show what is installed, signed in and on disk')
    .action(
      handle(async (terminal) => {
        const found = await actions.doctor(terminal.engine, {});
        const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
        terminal.answer(found, () =>
          columns([
            ['Node', found.node],
            ...found.hosts.map((report) => [labelOf(report.host), hostText(report)]),
            ['Lanes', sandboxText(found.sandbox)],
            [
              'Store',
              `${found.store}: ${count(found.workflows, 'workflow')} in ${megabytes(found.bytes.workflows)}, lanes in ${megabytes(found.bytes.lanes)}`,
            ],
            ...found.unreadable.map(({ error }) => ['Unreadable', error]),
          ]),
        );
      }),
    );

  // Listed here for the help. `main.ts` starts the server without loading this program.
  program.command('mcp').description('serve the MCP tools on stdio, for the project in the current folder');

  const skill = program.command('skill').description('install or uninstall the $baton skill for your agent programs');

  skill
    .command('install')
    .description('put the skill in ~/.agents/skills/baton, or update it')
    .action(
      handle(async (terminal) =>
        terminal.answer(
          await actions.installSkill(terminal.engine, {}),
          ({ path, version, replaced }) =>
            `Installed the Baton skill ${version} in ${path}${replaced ? `, in place of ${replaced}` : ''}.\nIn a new session of your agent, ask: $baton what you want`,
        ),
      ),
    );

  skill
    .command('uninstall')
    .description('remove the skill; workflows stay')
    .action(
      handle(async (terminal) =>
        terminal.answer(await actions.uninstallSkill(terminal.engine, {}), ({ path, version, removed }) =>
          removed ? `Removed the Baton skill ${version} from ${path}.` : `There is no skill in ${path}.`,
        ),
      ),
    );

  const folderOptions = WITH_FOLDER_CHOICE.map((host) => ({
    host,
    option: new Option(`--${host}-folder <folder>`, `where ${labelOf(host)}'s files go`).choices(
      PROGRAMS[host].agentFolders,
    ),
  }));
  const exportAgents = program
    .command('export-agents')
    .description(`write the five roles as ${labelsOf(WITH_AGENT_FILES, 'and')} agent files`)
    .option('--repo <dir>', "the project's folder (default: the current one)");
  for (const { option } of folderOptions) exportAgents.addOption(option);
  exportAgents.action(
    handle(async (terminal, flags: Record<string, string | undefined>) => {
      const folders = Object.fromEntries(
        folderOptions.map(({ host, option }) => [host, flags[option.attributeName()]]),
      );
      const input = { repo: flags.repo ?? '.', folders };
      terminal.answer(await actions.exportAgentFiles(terminal.engine, input), ({ written, skipped }) =>
        columns([
          ...written.map((file) => ['Wrote', file]),
          ...skipped.map(({ file, reason }) => ['Skipped', `${file}: ${reason}`]),
        ]),
      );
    }),
  );
}

function hostText({ problem, version, program, signedIn, sandbox, models }: HostReport): string {
  const signIn = signedIn === 'unknown' ? 'sign-in is checked at the first call' : 'signed in';
  return (
    problem ??
    `${version} at ${program}; ${signIn}; ${sandbox ? 'sandbox works' : 'no sandbox'}${models.length > 0 ? `; ${count(models.length, 'model')}` : ''}`
  );
}
