import { createRequire } from 'node:module';
import { Option, type Command } from 'commander';
import type { HostReport } from '../../agents/inspect';
import type * as Mcp from '../../mcp/main';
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

  program
    .command('mcp')
    .description('serve the MCP tools on stdio, for the project in the current folder')
    // A bundle of its own, so that no other command pays for loading the SDK.
    .action(() => (createRequire(__filename)('./mcp.js') as typeof Mcp).serve());

  const skill = program.command('skill').description('install or uninstall the $baton skill for Codex and Copilot');

  skill
    .command('install')
    .description('put the skill in ~/.agents/skills/baton, or update it')
    .action(
      handle(async (terminal) =>
        terminal.answer(
          await (await actions()).installSkill(terminal.engine, {}),
          ({ path, version, replaced }) =>
            `Installed the Baton skill ${version} in ${path}${replaced ? `, in place of ${replaced}` : ''}.\nIn a new Codex or Copilot session, ask: $baton what you want`,
        ),
      ),
    );

  skill
    .command('uninstall')
    .description('remove the skill; workflows stay')
    .action(
      handle(async (terminal) =>
        terminal.answer(await (await actions()).uninstallSkill(terminal.engine, {}), ({ path, version, removed }) =>
          removed ? `Removed the Baton skill ${version} from ${path}.` : `There is no skill in ${path}.`,
        ),
      ),
    );

  program
    .command('export-agents')
    .description('write the five roles as Codex and Copilot agent files')
    .option('--repo <dir>', "the project's folder (default: the current one)")
    .addOption(
      new Option('--copilot-folder <folder>', "where Copilot's files go").choices([
        '.github/agents',
        '.copilot/agents',
      ]),
    )
    .action(
      handle(async (terminal, flags: { repo?: string; copilotFolder?: '.github/agents' | '.copilot/agents' }) => {
        const input = { repo: flags.repo ?? '.', copilot_folder: flags.copilotFolder };
        terminal.answer(await (await actions()).exportAgentFiles(terminal.engine, input), ({ written, skipped }) =>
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
    `${version} at ${program}; ${signIn}; ${sandbox ? 'sandbox works' : 'no sandbox'}; ${count(models.length, 'model')}`
  );
}
